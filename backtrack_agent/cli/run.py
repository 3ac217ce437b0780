"""`backtrack run`."""

from typing import Annotated

import typer

from backtrack_agent.cli import agent_command
from backtrack_agent.cli.options import (
    AblationFlag,
    BaseUrlFlag,
    ConfigFlag,
    DeviceFlag,
    DialectFlag,
    ModelFlag,
    agent_config,
)
from backtrack_agent.cli.output import JsonFlag


def run(
    task: Annotated[str, typer.Argument(metavar="TASK", help="What to do. {{NAME}} is a secret from the environment.")],
    device: DeviceFlag = None,
    model: ModelFlag = None,
    base_url: BaseUrlFlag = None,
    dialect: DialectFlag = None,
    config: ConfigFlag = None,
    ablation: AblationFlag = None,
    max_steps: agent_command.MaxStepsFlag = None,
    irreversible: agent_command.IrreversibleFlag = None,
    app: agent_command.AppFlag = None,
    snapshots: agent_command.SnapshotsFlag = None,
    read_only: agent_command.ReadOnlyFlag = False,
    out: agent_command.OutFlag = None,
    as_json: JsonFlag = False,
) -> None:
    """Carry out a task on a device, checking each action and undoing the wrong ones."""
    with agent_command.terminated_like_ctrl_c():
        from backtrack_agent.agent.agent import secrets_of
        from backtrack_agent.connection import connect

        secrets_of(task)
        settings = agent_config(config, model, base_url, dialect, ablation)
        settings = agent_command.with_flags(settings, max_steps, irreversible, app, snapshots, read_only)
        agent_command.check_out(out)
        with connect(device, task=task, browser=settings.browser) as connected:
            agent = agent_command.agent_at_terminal(connected, settings)
            result = agent_command.to_its_end(lambda: agent.run(task, out))
    agent_command.finish(result, as_json, connected)
