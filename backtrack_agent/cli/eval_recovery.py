"""`backtrack eval recovery`."""

from pathlib import Path
from typing import Annotated

import typer

from backtrack_agent.cli.options import BaseUrlFlag, ConfigFlag, DialectFlag, ModelFlag, agent_config
from backtrack_agent.cli.output import JsonFlag, print_json, print_table, progress, say
from backtrack_agent.errors import InputError

_RECORDED = "recorded:"


def eval_recovery(
    device: Annotated[str, typer.Option(metavar="virtual|recorded:DIR", help="Where to measure.")] = "virtual",
    seed: Annotated[int, typer.Option(help="Chooses the tasks and the wrong actions.")] = 0,
    limit: Annotated[int, typer.Option(min=1, help="How many eligible cases.")] = 200,
    snapshots: Annotated[bool, typer.Option("--snapshots", help="Allow snapshots.")] = False,
    faults: Annotated[bool, typer.Option("--faults", help="Add pop-ups, dropped taps, slow pages, crashes.")] = False,
    detect: Annotated[bool, typer.Option("--detect", help="Leave it to the agent to notice the mistake.")] = False,
    model: ModelFlag = None,
    base_url: BaseUrlFlag = None,
    dialect: DialectFlag = None,
    config: ConfigFlag = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Save the JSON, every case, and a page.")] = None,
    json: JsonFlag = False,
) -> None:
    """Inject wrong actions, undo them, and test the result. A model, if one is named, adds its repair."""
    from backtrack_agent.agent.team import build_team
    from backtrack_agent.datasets.recordings import open_recording
    from backtrack_agent.evaluate.recovery.recorded import recorded_cases
    from backtrack_agent.evaluate.recovery.report import RecoveryReport
    from backtrack_agent.evaluate.recovery.virtual import RecoveryBenchmark

    settings = agent_config(config, model, base_url, dialect)
    if snapshots:
        settings = settings.updated({"recovery": {"snapshots": True}})
    uses_model = bool(model or base_url or detect)
    benchmark = None
    if device.startswith(_RECORDED):
        if snapshots or faults or uses_model:
            raise InputError("A recording is measured by its transitions alone. Use the virtual phone for these flags.")
        folder = Path(device.removeprefix(_RECORDED))
        device = f"{_RECORDED}{folder.resolve().name}"
        cases = recorded_cases(open_recording(folder).graph, device, settings, seed, limit)
    elif device == "virtual":
        benchmark = RecoveryBenchmark(seed, settings, faults, build_team(settings) if uses_model else None, detect)
        cases = benchmark.run(limit)
    else:
        raise InputError(f"The benchmark cannot check recoveries on {device!r}. Use virtual or recorded:DIR.")

    report = RecoveryReport(device, seed, settings, benchmark)
    for case in cases:
        report.results.append(case)
        if len(report.results) % 50 == 0:
            progress(f"{len(report.results)} of {limit} cases")
    if not report.results:
        raise InputError(f"{device} holds no action that leads to another page. Give a larger recording.")
    if json:
        print_json(report.as_json())
    else:
        for table in report.tables():
            print_table(table.title, table.columns, table.text_rows())
        for note in report.notes():
            say(note)
    if out:
        progress(f"Saved in {report.save(out)}")
