"""`backtrack demo`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from backtrack_agent.cli import agent_command
from backtrack_agent.cli.options import BaseUrlFlag, ModelFlag, agent_config
from backtrack_agent.cli.output import JsonFlag, print_json, progress, say

if TYPE_CHECKING:
    from backtrack_agent.agent.config import AgentConfig
    from backtrack_agent.agent.result import RunResult
    from backtrack_agent.phone.tasks.instance import Checked, TaskInstance


def demo(
    task: Annotated[str, typer.Option(metavar="NAME", help="One of the virtual phone's tasks.")] = "dark_theme",
    seed: Annotated[int, typer.Option(metavar="N", help="Varies the task's wording and the phone.")] = 0,
    model: ModelFlag = None,
    base_url: BaseUrlFlag = None,
    mistake: Annotated[bool, typer.Option(help="Put in one wrong action, to show it being caught and undone.")] = True,
    out: agent_command.OutFlag = None,
    as_json: JsonFlag = False,
) -> None:
    """Watch a small model drive the virtual phone through uiautomator2. Needs no phone and no GPU."""
    with agent_command.terminated_like_ctrl_c():
        from backtrack_agent.cli import live
        from backtrack_agent.devices.clock import RealClock
        from backtrack_agent.phone.tasks import start_task
        from backtrack_agent.runs.report.writer import write_report

        instance = start_task(task, seed, RealClock())
        config = agent_config("demo", model, base_url)
        agent_command.check_out(out)
        result = _drive(instance, config, mistake, out)
    checked, injected = instance.check(result.answer, result.status == "gave_up"), _injected(result.run_dir)
    report = write_report(result.run_dir)

    write = progress if as_json else say
    live.show_result(result, on_stderr=as_json)
    if mistake:
        write(f"Injected mistake: {_in_words(injected)}.")
    _show_checker(checked, write)
    write(f"Report: {report}")
    if as_json:
        checklist = [{"description": item.description, "done": item.done} for item in checked.checklist]
        verdict = {"success": checked.success, "checklist": checklist, "collateral": checked.collateral}
        print_json({**result.as_json(), "task": instance.goal, **verdict, "injected": injected, "report": str(report)})
    raise typer.Exit(agent_command.FAILURE_CODES.get(result.status, 0))


def _drive(instance: "TaskInstance", config: "AgentConfig", mistake: bool, out: Path | None) -> "RunResult":
    from backtrack_agent.agent.agent import Agent
    from backtrack_agent.agent.generator import ModelGenerator
    from backtrack_agent.agent.team import load_configured
    from backtrack_agent.cli import live
    from backtrack_agent.cli.mistake import OneMistake
    from backtrack_agent.connection import connect_phone
    from backtrack_agent.models.protocol import optional_attributes

    progress("Loading the model.", "dim")
    model = load_configured(config.model)
    if model.ranks and not optional_attributes(model).trained:
        progress(f"{model.name} has no trained adapter here, so it will probably fail the task.", "yellow")
    if mistake:
        progress("The demo will inject one wrong action, and say when. --no-mistake turns that off.", "yellow")
    generator = OneMistake(ModelGenerator(model)) if mistake else None
    with connect_phone(instance.phone) as device:
        agent = Agent(device, model, config, generator=generator, on_event=live.show_event)
        return agent_command.to_its_end(lambda: agent.run(instance.goal, out))


def _injected(run_dir: Path) -> dict[str, str] | None:
    from backtrack_agent.cli.mistake import INJECTED
    from backtrack_agent.runs.log import read_events
    from backtrack_agent.runs.report.outline import AttemptEntry, outline_of

    for entry in outline_of(read_events(run_dir)).entries:
        if isinstance(entry, AttemptEntry) and entry.proposed.thought == INJECTED:
            return {"action": entry.title, "fate": entry.fate}
    return None


def _in_words(injected: dict[str, str] | None) -> str:
    if injected is None:
        return "none, as the run ended before a page offered one"
    action, fate = injected["action"], injected["fate"]
    outcome = {"kept": "the checks let stand", "cut short": "was cut short"}.get(fate, f"was caught and {fate}")
    return f"{action}, which {outcome}"


def _show_checker(checked: "Checked", write: Callable[[str, str | None], None]) -> None:
    outcome, style = ("SUCCESS", "bold green") if checked.success else ("FAILURE", "bold red")
    write(f"The checker, which reads the phone's true state and which the agent never sees: {outcome}", style)
    for item in checked.checklist:
        write(f"  [{'x' if item.done else ' '}] {item.description}", None)
    for change in checked.collateral:
        write(f"  not asked for: {change}", "red")
