"""`backtrack eval recovery`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from backtrack_agent.cli.agent_command import terminated_like_ctrl_c
from backtrack_agent.cli.eval_options import (
    ResultsFlag,
    WorkersFlag,
    show_report,
)
from backtrack_agent.cli.options import BaseUrlFlag, ConfigFlag, DialectFlag, ModelFlag, agent_config
from backtrack_agent.cli.output import JsonFlag, progress


def eval_recovery(
    device: Annotated[str, typer.Option(metavar="NAME", help="Or recorded:DIR, or mobilegym:URL.")] = "virtual",
    seed: Annotated[int, typer.Option(help="Chooses the tasks and the wrong actions.")] = 0,
    limit: Annotated[int, typer.Option(min=1, help="How many eligible cases.")] = 200,
    split: Annotated[str | None, typer.Option(metavar="NAME", help="Which apps, on a device with splits.")] = None,
    no_tree: Annotated[bool, typer.Option("--no-tree", help="Screenshots only, on a device that offers it.")] = False,
    snapshots: Annotated[bool, typer.Option("--snapshots", help="Allow snapshots.")] = False,
    faults: Annotated[bool, typer.Option("--faults", help="Add pop-ups, dropped taps, slow pages, crashes.")] = False,
    detect: Annotated[bool, typer.Option("--detect", help="Leave it to the agent to notice the mistake.")] = False,
    case: Annotated[list[int] | None, typer.Option(min=0, metavar="N", help="MobileGym: only this case.")] = None,
    cases: Annotated[Path | None, typer.Option(metavar="DIR", help="MobileGym: an earlier --out's cases.")] = None,
    no_baselines: Annotated[bool, typer.Option("--no-baselines", help="MobileGym: only our method.")] = False,
    logs: Annotated[Path | None, typer.Option(metavar="DIR", help="MobileGym: keep logs and pictures here.")] = None,
    model: ModelFlag = None,
    base_url: BaseUrlFlag = None,
    dialect: DialectFlag = None,
    config: ConfigFlag = None,
    workers: WorkersFlag = None,
    out: ResultsFlag = None,
    as_json: JsonFlag = False,
) -> None:
    """Inject wrong actions, undo them, and test the result. A model, if one is named, adds its repair."""
    from backtrack_agent.evaluate.recovery.evaluation import run_recovery
    from backtrack_agent.evaluate.recovery.report import recovery_report, save_cases
    from backtrack_agent.evaluate.request import SuiteRequest
    from backtrack_agent.evaluate.suites import open_recovery_suite
    from backtrack_agent.jsonlines import writing_to

    settings = agent_config(config, model, base_url, dialect)
    if snapshots:
        settings = settings.updated({"recovery": {"snapshots": True}})
    request = SuiteRequest(
        (device,) * (workers or 1),
        seed,
        limit,
        settings,
        split=split,
        no_tree=no_tree,
        snapshots=snapshots,
        faults=faults,
        detect=detect,
        model_named=bool(model or base_url),
        case_numbers=tuple(case or ()),
        cases=cases,
        no_baselines=no_baselines,
        logs=logs,
    )
    with terminated_like_ctrl_c(), request.held:
        suite = open_recovery_suite(request)
        with writing_to("the temporary folder"):
            folder = out or Path(request.held.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        rows = run_recovery(suite, folder, len(request.devices), progress, limit)
    show_report(recovery_report(suite, request, rows), out, as_json)
    if out:
        save_cases(rows, out)
