"""`backtrack eval modules`."""

from pathlib import Path
from typing import Annotated

import typer

from backtrack_agent.cli.eval_options import (
    BlindJudgerFlag,
    EpisodesFlag,
    ResultsFlag,
    WorkersFlag,
    results_folder,
    show_report,
)
from backtrack_agent.cli.options import BaseUrlFlag, ConfigFlag, DialectFlag, ModelFlag, agent_config
from backtrack_agent.cli.output import JsonFlag, progress


def eval_modules(
    data: Annotated[Path, typer.Option(metavar="DIR", help="A folder that `backtrack data build` wrote.")],
    split: Annotated[str, typer.Option(metavar="NAME", help="train, validation or test.")] = "test",
    limit: EpisodesFlag = None,
    model: ModelFlag = None,
    base_url: BaseUrlFlag = None,
    dialect: DialectFlag = None,
    config: ConfigFlag = None,
    blind_judger: BlindJudgerFlag = None,
    workers: WorkersFlag = None,
    out: ResultsFlag = None,
    as_json: JsonFlag = False,
) -> None:
    """The generator, the judger and the reflector, each against its baselines, on a built data set."""
    from backtrack_agent.evaluate.modules.report import modules_report
    from backtrack_agent.evaluate.modules.scoring import ModulesRequest, score_modules, split_named
    from backtrack_agent.textfiles import expanded

    settings = agent_config(config, model, base_url, dialect)
    request = ModulesRequest(expanded(data), split_named(split), settings, blind_judger, limit, workers or 1)
    stored, out = request.settings(), results_folder(out, "modules")
    show_report(modules_report(score_modules(request, out, progress=progress), stored), out, as_json)
