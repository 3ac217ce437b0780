"""`backtrack eval tasks`."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from backtrack_agent.cli import agent_command
from backtrack_agent.cli.agent_command import IrreversibleFlag, SnapshotsFlag
from backtrack_agent.cli.eval_options import (
    AgainstFlag,
    BlindJudgerFlag,
    ResultsFlag,
    WorkersFlag,
    results_folder,
    show_report,
)
from backtrack_agent.cli.junit_file import JUnitFlag, errors_to_junit
from backtrack_agent.cli.options import BaseUrlFlag, ConfigFlag, DialectFlag, MapFlag, ModelFlag, agent_config
from backtrack_agent.cli.output import JsonFlag, progress, say
from backtrack_agent.errors import InputError

if TYPE_CHECKING:
    from backtrack_agent.evaluate.live.evaluation import Plan
    from backtrack_agent.evaluate.live.summary import Summary
    from backtrack_agent.evaluate.request import SuiteRequest

_FAILURES_SHOWN = 20


def eval_tasks(
    device: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="virtual, recorded:DIR, mobilegym:URL, web:URL or a serial. Repeatable: each is one worker.",
        ),
    ] = None,
    tasks: Annotated[Path | None, typer.Option(metavar="FILE", help="Goals and checks in YAML, or `sample`.")] = None,
    goals: Annotated[Path | None, typer.Option(metavar="FILE", help="What `backtrack data goals` wrote.")] = None,
    split: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="varied-test (the default), varied-validation, varied-held-out-templates or varied-held-out-apps; "
            "without varied-, the plain tasks. MobileGym has test (its default), train, payment, high_risk, "
            "development-apps, held-out-apps and all.",
        ),
    ] = None,
    bench: Annotated[Path | None, typer.Option(metavar="DIR", help="Your checkout of MobileGym.")] = None,
    app: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="With --bench: only this app's tasks. Repeatable.")
    ] = None,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="With --bench: zh (the default) or en.")] = None,
    no_tree: Annotated[bool, typer.Option("--no-tree", help="With --bench: give the agent screenshots only.")] = False,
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
        int | None,
        typer.Option(
            metavar="N", min=1, help="For each run, undoing included. By default 40, or a MobileGym task's own."
        ),
    ] = None,
    model: ModelFlag = None,
    base_url: BaseUrlFlag = None,
    dialect: DialectFlag = None,
    config: ConfigFlag = None,
    maps: MapFlag = None,
    blind_judger: BlindJudgerFlag = None,
    irreversible: IrreversibleFlag = None,
    snapshots: SnapshotsFlag = None,
    workers: WorkersFlag = None,
    out: ResultsFlag = None,
    against: AgainstFlag = None,
    summary: Annotated[bool, typer.Option("--summary", help="Run nothing: report what --out holds so far.")] = False,
    junit: JUnitFlag = None,
    min_success: Annotated[
        float | None, typer.Option(metavar="RATE", help="Exit with 1 if a smaller share succeeds, such as 0.9.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Run whole tasks on a device, and check what was done."""
    from backtrack_agent.evaluate.live.arms import arm_names
    from backtrack_agent.evaluate.live.evaluation import run_tasks
    from backtrack_agent.evaluate.live.summary import summarize
    from backtrack_agent.evaluate.request import SuiteRequest
    from backtrack_agent.evaluate.runner import quiet
    from backtrack_agent.evaluate.suites import check_one_for_each_process
    from backtrack_agent.evaluate.workers import Shard, join_the_others

    with errors_to_junit(junit, "eval tasks", partial(_may_write_junit, junit, out)):
        shard, arms = Shard.of_this_process(), arm_names(ablation or ())
        if min_success is not None and not 0 <= min_success <= 1:
            raise InputError(f"--min-success is {min_success:g}. Give a share from 0 to 1, such as 0.9 for 90%.")
        if summary:
            chosen = (device, tasks, goals, split, bench, app, language, no_tree, seed, limit, max_actions, workers)
            of_the_agent = (model, base_url, dialect, config, maps, blind_judger, irreversible, snapshots is not None)
            if out is None or any((*chosen, *of_the_agent)):
                raise InputError("--summary reads a folder. Give --out DIR, and besides only --ablation or --against.")
            found = None if shard.index else summarize(out, arms if ablation else (), against=against)
        else:
            settings = agent_config(config, model, base_url, dialect, maps=maps)
            request = SuiteRequest(
                _one_for_each_worker(device, workers),
                seed,
                limit,
                agent_command.with_flags(settings, None, irreversible, None, snapshots),
                tasks=tasks,
                goals=goals,
                split=split,
                bench=bench,
                apps=tuple(app or ()),
                language=language,
                no_tree=no_tree,
            )
            if shard.count > 1:
                check_one_for_each_process(request.devices)
                join_the_others(shard, request.config, out)
            with agent_command.terminated_like_ctrl_c(), request.held:
                plan = _plan(request, arms, max_actions, blind_judger, against)
                out = results_folder(out, "tasks")
                covered = run_tasks(plan, out, progress=quiet if shard.index else progress, shard=shard)
            found = None if shard.index else summarize(out, arms, covered, against, plan.suite.notes)
    if found:
        _report(found, out, junit, min_success, as_json)


def _may_write_junit(junit: Path | None, out: Path | None) -> bool:
    """The file is the first process's. It may lie in --out, which has to stay empty until an evaluation claims it."""
    from backtrack_agent.evaluate.journal import holds_evaluation
    from backtrack_agent.evaluate.workers import Shard

    with suppress(InputError):
        if Shard.of_this_process().index:
            return False
    return not (out and junit and junit.resolve().is_relative_to(out.resolve())) or holds_evaluation(out)


def _one_for_each_worker(named: list[str] | None, workers: int | None) -> tuple[str, ...]:
    devices = tuple(named or ["virtual"])
    if len(devices) == 1:
        return devices * (workers or 1)
    if workers not in (None, len(devices)):
        raise InputError(f"Each of the {len(devices)} devices is one worker. Leave out --workers.")
    return devices


def _plan(
    request: "SuiteRequest", arms: tuple[str, ...], max_actions: int | None, blind: str | None, against: Path | None
) -> "Plan":
    from backtrack_agent.evaluate.live.arms import budgeted, chosen_budget
    from backtrack_agent.evaluate.live.evaluation import Plan
    from backtrack_agent.evaluate.live.summary import read_comparable
    from backtrack_agent.evaluate.suites import open_task_suite

    suite = open_task_suite(request)
    settings = agent_command.for_a_real_device(request.config) if suite.consequential else request.config
    own_budgets = suite.has_budgets and chosen_budget(settings, max_actions) is None
    plan = Plan(suite, budgeted(settings, max_actions), arms, len(request.devices), blind, own_budgets)
    if against:
        read_comparable(against, plan.settings())
    return plan


def _report(found: "Summary", out: Path, junit: Path | None, min_success: float | None, as_json: bool) -> None:
    from backtrack_agent.evaluate.live.ci import junit_suites, shortfall
    from backtrack_agent.evaluate.live.report import tasks_report
    from backtrack_agent.junit import write_junit

    report, write = tasks_report(found), progress if as_json else say
    show_report(report, out, as_json)
    for case in report.failed[:_FAILURES_SHOWN]:
        write(" ".join(f"Failed: {case.name}: {case.what}".split()), "red")
    if (more := len(report.failed) - _FAILURES_SHOWN) > 0:
        write(f"The report names {more:,} more.", "red")
    if junit:
        write_junit(junit, junit_suites(found))
    if not any(arm.tasks for arm in found.arms.values()):
        raise typer.Exit(3)
    if min_success is not None and (reason := shortfall(found, min_success)):
        write(reason, "bold red")
        raise typer.Exit(1)
