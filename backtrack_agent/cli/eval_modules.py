"""`backtrack eval modules`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from backtrack_agent.cli.options import BaseUrlFlag, BlindJudgerFlag, ConfigFlag, DialectFlag, ModelFlag, agent_config
from backtrack_agent.cli.output import JsonFlag, print_evaluation, progress


def eval_modules(
    data: Annotated[Path, typer.Option(metavar="DIR", help="A folder that `backtrack data build` wrote.")],
    split: Annotated[str, typer.Option(metavar="NAME", help="train, validation or test.")] = "test",
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only the first N episodes.")] = None,
    model: ModelFlag = None,
    base_url: BaseUrlFlag = None,
    dialect: DialectFlag = None,
    config: ConfigFlag = None,
    blind_judger: BlindJudgerFlag = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="For the results. Repeat it to resume.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """The generator, the judger and the reflector, each against its baselines, on a built data set."""
    from backtrack_agent.evaluate.modules import report
    from backtrack_agent.evaluate.modules.scoring import Request, score_modules, split_named

    settings = agent_config(config, model, base_url, dialect)
    request = Request(data.expanduser(), split_named(split), settings, blind_judger, limit)
    out = out or Path("runs") / f"eval-modules-{datetime.now():%Y%m%d-%H%M%S}"
    sections = report.measure(score_modules(request, out, progress=progress))
    stored = request.settings()
    page = report.write_report(sections, stored, out)
    result = {**report.as_json(sections, stored), "out": out} if as_json else None
    print_evaluation(result, report.tables(sections), report.notes(sections), page)
