"""`backtrack mcp`."""

import os
from importlib.util import find_spec
from typing import Annotated

import typer

from backtrack_agent.cli import agent_command
from backtrack_agent.cli.options import (
    ApiKeyEnvFlag,
    BaseUrlFlag,
    ConfigFlag,
    DeviceFlag,
    DialectFlag,
    MapFlag,
    ModelFlag,
    PromptFlag,
    agent_config,
    secrets_in_environment,
)
from backtrack_agent.errors import missing_extra


def mcp(
    device: DeviceFlag = None,
    irreversible: agent_command.IrreversibleFlag = None,
    app: agent_command.AppFlag = None,
    read_only: agent_command.ReadOnlyFlag = False,
    secret: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A variable to type for {{NAME}} and to mask. Repeatable.")
    ] = None,
    maps: MapFlag = None,
    snapshots: agent_command.SnapshotsFlag = None,
    config: ConfigFlag = None,
    model: ModelFlag = None,
    base_url: BaseUrlFlag = None,
    dialect: DialectFlag = None,
    prompt: PromptFlag = None,
    api_key_env: ApiKeyEnvFlag = None,
    max_steps: agent_command.MaxStepsFlag = None,
    out: agent_command.OutFlag = None,
) -> None:
    """Give another agent checked actions and undo: an MCP server on standard input and output."""
    if find_spec("mcp") is None:
        raise missing_extra("mcp", "The MCP server")
    with agent_command.terminated_like_ctrl_c():
        from backtrack_agent.datasets.app_maps import load_maps
        from backtrack_agent.mcp.lazy_session import ServerSettings
        from backtrack_agent.mcp.server import serve
        from backtrack_agent.session.inputs import checked_secrets
        from backtrack_agent.textfiles import expanded

        # A client starts this with no shell, which would have expanded `~`.
        out, prompt = expanded(out or "runs"), prompt and expanded(prompt)
        config = config and str(expanded(config))
        settings = agent_config(config, model, base_url, dialect, prompt=prompt, api_key_env=api_key_env, maps=maps)
        settings = agent_command.with_flags(settings, max_steps, irreversible, app, snapshots, read_only)
        secrets = checked_secrets(secrets_in_environment(secret or []))
        agent_command.check_out(out)
        named = (os.environ.get("ANDROID_SERIAL") or None) if device is None else device
        serve(ServerSettings(named, settings, secrets, out, load_maps(settings.map.path) if settings.map.path else ()))
