"""`backtrack eval tasks`."""

from pathlib import Path
from typing import Annotated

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
            help="test (the default), validation, held-out-templates or held-out-apps; varied-test and so on. "
            "MobileGym has test, train, payment, high_risk, development-apps, held-out-apps and all.",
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
    from backtrack_agent.evaluate.journal import holds_evaluation
    from backtrack_agent.evaluate.live.arms import arm_names, budgeted, chosen_budget
    from backtrack_agent.evaluate.live.ci import junit_suites, shortfall
    from backtrack_agent.evaluate.live.evaluation import Plan, run_tasks
    from backtrack_agent.evaluate.live.report import tasks_report
    from backtrack_agent.evaluate.live.summary import read_comparable, summarize
    from backtrack_agent.evaluate.request import SuiteRequest
    from backtrack_agent.evaluate.suites import open_task_suite
    from backtrack_agent.junit import write_junit

    def may_write_junit() -> bool:
        """The file may lie in --out, which has to stay empty until an evaluation has claimed it."""
        return not (out and junit and junit.resolve().is_relative_to(out.resolve())) or holds_evaluation(out)

    with errors_to_junit(junit, "eval tasks", may_write_junit):
        if min_success is not None and not 0 <= min_success <= 1:
            raise InputError(f"--min-success is {min_success:g}. Give a share from 0 to 1, such as 0.9 for 90%.")
        arms = arm_names(ablation or ())
        if summary:
            chosen = (device, tasks, goals, split, bench, app, language, no_tree, seed, limit, max_actions, workers)
            of_the_agent = (model, base_url, dialect, config, maps, blind_judger, irreversible, snapshots is not None)
            if out is None or any((*chosen, *of_the_agent)):
                raise InputError("--summary reads a folder. Give --out DIR, and besides only --ablation or --against.")
            found = summarize(out, arms if ablation else (), against=against)
        else:
            settings = agent_config(config, model, base_url, dialect, maps=maps)
            settings = agent_command.with_flags(settings, None, irreversible, None, snapshots)
            devices, apps = tuple(device or ["virtual"]), tuple(app or ())
            if len(devices) == 1:
                devices *= workers or 1
            elif workers not in (None, len(devices)):
                raise InputError(f"Each of the {len(devices)} devices is one worker. Leave out --workers.")
            request = SuiteRequest(
                devices,
                seed,
                limit,
                settings,
                tasks=tasks,
                goals=goals,
                split=split,
                bench=bench,
                apps=apps,
                language=language,
                no_tree=no_tree,
            )
            with agent_command.terminated_like_ctrl_c(), request.held:
                suite = open_task_suite(request)
                if suite.consequential:
                    settings = agent_command.for_a_real_device(settings)
                own_budgets = suite.has_budgets and chosen_budget(settings, max_actions) is None
                plan = Plan(suite, budgeted(settings, max_actions), arms, len(devices), blind_judger, own_budgets)
                if against:
                    read_comparable(against, plan.settings())
                out = results_folder(out, "tasks")
                covered = run_tasks(plan, out, progress=progress)
            found = summarize(out, arms, covered, against, suite.notes)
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
