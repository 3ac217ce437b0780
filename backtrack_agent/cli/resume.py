"""`backtrack resume`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from backtrack_agent.cli import agent_command
from backtrack_agent.cli.options import (
    ApiKeyEnvFlag,
    BaseUrlFlag,
    ConfigFlag,
    DialectFlag,
    MapFlag,
    ModelFlag,
    agent_config,
)
from backtrack_agent.cli.output import JsonFlag, progress

if TYPE_CHECKING:
    from backtrack_agent.agent.config import AgentConfig
    from backtrack_agent.runs.events import Started


def resume(
    run_dir: Annotated[Path, typer.Argument(metavar="RUN_DIR", help="The folder that the run printed.")],
    device: Annotated[str | None, typer.Option(metavar="SERIAL", help="In place of the run's own.")] = None,
    model: ModelFlag = None,
    base_url: BaseUrlFlag = None,
    dialect: DialectFlag = None,
    api_key_env: ApiKeyEnvFlag = None,
    config: ConfigFlag = None,
    maps: MapFlag = None,
    max_steps: agent_command.MaxStepsFlag = None,
    irreversible: agent_command.IrreversibleFlag = None,
    app: agent_command.AppFlag = None,
    snapshots: agent_command.SnapshotsFlag = None,
    read_only: agent_command.ReadOnlyFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Go on with a stopped run. Its device, model and settings come from its log, unless a flag replaces them."""
    with agent_command.terminated_like_ctrl_c():
        from backtrack_agent.agent.agent import secrets_of
        from backtrack_agent.agent.resume import read_unfinished
        from backtrack_agent.connection import connect
        from backtrack_agent.devices.protocol import traits_of

        started, _ = read_unfinished(run_dir)
        secrets_of(started.task)
        logged = _logged_config(started, run_dir)
        settings = agent_config(config, model, base_url, dialect, base=logged, api_key_env=api_key_env, maps=maps)
        # A copy of the default preset spells out no policy, words, apps or map, which must not lift the run's own.
        policy = settings.guard.irreversible or logged.guard.irreversible
        guard = {"irreversible": policy, "words": (*dict.fromkeys(logged.guard.words + settings.guard.words),)}
        kept = {
            "apps": settings.apps or logged.apps,
            "map": (settings if settings.map.path else logged).map.model_dump(),
        }
        settings = settings.updated({"guard": guard, **kept})
        settings = agent_command.with_flags(settings, max_steps, irreversible, app, snapshots, read_only)
        name = started.device if device is None else device
        with connect(name, task=started.task, browser=settings.browser) as connected:
            if not traits_of(connected).persistent:
                progress("Note: this is a fresh device. What the run did before it stopped is not on it.", "yellow")
            if base_url is None and settings.model.base_url and settings.model.base_url == logged.model.base_url:
                # A run folder can come from somebody else.
                progress(f"Using the server that the log names: {settings.model.base_url}")
            progress(f"{'Task':<10}{' '.join(started.task.split())}", "bold")
            agent = agent_command.agent_at_terminal(connected, settings)
            result = agent_command.to_its_end(lambda: agent.resume(run_dir))
    agent_command.finish(result, as_json, connected)


def _logged_config(started: "Started", run_dir: Path) -> "AgentConfig":
    from backtrack_agent.agent.config import AgentConfig

    config = AgentConfig().updated(started.config, f"The settings in the log of {run_dir}")
    if config.model.name is None and config.generator.model is None:
        # The model was a default, or was passed to `Agent` already loaded.
        return config.updated({"model": {"name": started.models.get("generator")}})
    return config
