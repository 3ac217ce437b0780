"""`backtrack run`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from backtrack_agent.cli import agent_command
from backtrack_agent.cli.options import (
    AblationFlag,
    ApiKeyEnvFlag,
    BaseUrlFlag,
    ConfigFlag,
    DeviceFlag,
    DialectFlag,
    MapFlag,
    ModelFlag,
    PromptFlag,
    agent_config,
)
from backtrack_agent.cli.output import JsonFlag


def run(
    task: Annotated[str, typer.Argument(metavar="TASK", help="What to do. {{NAME}} is a secret from the environment.")],
    device: DeviceFlag = None,
    model: ModelFlag = None,
    base_url: BaseUrlFlag = None,
    dialect: DialectFlag = None,
    prompt: PromptFlag = None,
    api_key_env: ApiKeyEnvFlag = None,
    instructions: Annotated[str | None, typer.Option(metavar="TEXT", help="Advice that goes with the task.")] = None,
    schema: Annotated[Path | None, typer.Option(metavar="FILE", help="A JSON Schema that the answer must fit.")] = None,
    maps: MapFlag = None,
    log_prompts: Annotated[bool, typer.Option("--log-prompts", help="Keep the prompts, for the report.")] = False,
    config: ConfigFlag = None,
    ablation: AblationFlag = None,
    max_steps: agent_command.MaxStepsFlag = None,
    irreversible: agent_command.IrreversibleFlag = None,
    app: agent_command.AppFlag = None,
    snapshots: agent_command.SnapshotsFlag = None,
    read_only: agent_command.ReadOnlyFlag = False,
    watch: Annotated[bool, typer.Option("--watch", help="Open the report, and update it as the run goes.")] = False,
    out: agent_command.OutFlag = None,
    as_json: JsonFlag = False,
) -> None:
    """Carry out a task on a device, checking each action and undoing the wrong ones."""
    with agent_command.terminated_like_ctrl_c():
        from backtrack_agent.agent.assignment import assignment
        from backtrack_agent.cli.watch import watched
        from backtrack_agent.connection import connect
        from backtrack_agent.models.answers import read_schema
        from backtrack_agent.textfiles import from_system

        settings = agent_config(
            config, model, base_url, dialect, ablation, prompt=prompt, api_key_env=api_key_env, maps=maps
        )
        instructions = settings.instructions if instructions is None else from_system(instructions, "--instructions")
        settings = settings.updated({"instructions": instructions, "log_prompts": log_prompts or settings.log_prompts})
        wanted = None if schema is None else read_schema(schema)
        assignment(task, instructions, wanted)
        settings = agent_command.with_flags(settings, max_steps, irreversible, app, snapshots, read_only)
        agent_command.check_out(out)
        with connect(device, task=task, browser=settings.browser) as connected:
            agent = agent_command.agent_at_terminal(connected, settings)
            with watched(out) if watch else nullcontext(out) as folder:
                result = agent_command.to_its_end(lambda: agent.run(task, folder, schema=wanted))
    agent_command.finish(result, as_json, connected)
