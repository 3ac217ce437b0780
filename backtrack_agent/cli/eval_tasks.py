"""`backtrack eval tasks`."""

from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from backtrack_agent.cli import driving
from backtrack_agent.cli.driving import IrreversibleFlag, SnapshotsFlag
from backtrack_agent.cli.options import BaseUrlFlag, BlindJudgerFlag, ConfigFlag, DialectFlag, ModelFlag, agent_config
from backtrack_agent.cli.output import JsonFlag, print_evaluation, progress
from backtrack_agent.errors import InputError

if TYPE_CHECKING:
    from backtrack_agent.evaluate.live.summary import Summary


def eval_tasks(
    device: Annotated[
        list[str] | None,
        typer.Option(metavar="virtual|recorded:DIR|SERIAL", help="Repeatable: each runs one task at a time."),
    ] = None,
    tasks: Annotated[Path | None, typer.Option(metavar="FILE", help="Your own goals and checks, in YAML.")] = None,
    split: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="test (the default), validation, held-out-templates or held-out-apps."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Chooses the tasks.")] = 0,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="The first N tasks. By default 100 virtual ones, else all.")
    ] = None,
    ablation: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Repeatable; the others are compared with the first. all, generator, verifier, judger, reflector, "
            "paper, full, simulated, or rewind-no-device|context|lessons.",
        ),
    ] = None,
    max_actions: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="For each run, undoing included. The default is 40.")
    ] = None,
    model: ModelFlag = None,
    base_url: BaseUrlFlag = None,
    dialect: DialectFlag = None,
    config: ConfigFlag = None,
    blind_judger: BlindJudgerFlag = None,
    irreversible: IrreversibleFlag = None,
    snapshots: SnapshotsFlag = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="For the results. Repeat it to resume.")] = None,
    against: Annotated[
        Path | None, typer.Option(metavar="DIR", help="An earlier --out folder, for paired differences.")
    ] = None,
    summary: Annotated[bool, typer.Option("--summary", help="Run nothing: report what --out holds so far.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Run whole tasks on a device, and check what was done."""
    from backtrack_agent.connection import is_adb_device
    from backtrack_agent.evaluate.live.arms import arm_names, budgeted
    from backtrack_agent.evaluate.live.evaluation import Plan, run_tasks
    from backtrack_agent.evaluate.live.suites import open_suite
    from backtrack_agent.evaluate.live.summary import read_comparable, summarize

    arms = arm_names(ablation or ())
    if summary:
        given = (device, tasks, split, seed, limit, max_actions, model, base_url, dialect, config, irreversible)
        if out is None or any(given) or blind_judger or snapshots is not None:
            raise InputError("--summary reads a folder. Give --out DIR, and besides only --ablation or --against.")
        _show(summarize(out, arms if ablation else (), against=against), out, as_json)
        return

    devices = device or ["virtual"]
    settings = driving.with_flags(agent_config(config, model, base_url, dialect), None, irreversible, None, snapshots)
    out = out or Path("runs") / f"eval-tasks-{datetime.now():%Y%m%d-%H%M%S}"
    with driving.terminated_like_ctrl_c(), ExitStack() as held:
        suite = open_suite(devices, tasks, split, seed, limit, held)
        if any(map(is_adb_device, devices)):
            settings = driving.for_a_real_device(settings)
        plan = Plan(suite, budgeted(settings, max_actions), arms, len(devices), blind_judger)
        if against:
            read_comparable(against, plan.settings())
        run_tasks(plan, out, progress=progress)
    _show(summarize(out, arms, {case.key for case in suite.cases}, against, suite.notes), out, as_json)


def _show(summary: "Summary", out: Path, as_json: bool) -> None:
    from backtrack_agent.evaluate.live import report

    page = report.write_report(summary, out)
    result = {**report.as_json(summary), "out": out} if as_json else None
    print_evaluation(result, report.tables(summary), report.notes(summary), page)
    if not any(arm.tasks for arm in summary.arms.values()):
        raise typer.Exit(3)
