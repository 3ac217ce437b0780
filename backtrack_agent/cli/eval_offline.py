"""`backtrack eval mobile3m`, `auto-ui` and `episodes`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from backtrack_agent.cli.eval_options import (
    AgainstFlag,
    EpisodesFlag,
    ResultsFlag,
    WorkersFlag,
    results_folder,
    show_report,
)
from backtrack_agent.cli.inspect import TasksFlag
from backtrack_agent.cli.options import AblationFlag, BaseUrlFlag, ConfigFlag, DialectFlag, ModelFlag, agent_config
from backtrack_agent.cli.output import JsonFlag, progress
from backtrack_agent.errors import InputError

_SERVED_WORKERS = 4


def _command(benchmark: str, summary: str) -> Callable[..., None]:
    def command(
        data: Annotated[str, typer.Option(metavar="DIR", help="The data set's folder, or one of its files.")],
        predictions: Annotated[
            Path | None, typer.Option(metavar="FILE", help="Score this JSON Lines file; no model is run.")
        ] = None,
        limit: EpisodesFlag = None,
        split: Annotated[
            str | None,
            typer.Option(metavar="NAME", help="train, val, test or all. The default is test, if there is one."),
        ] = None,
        tasks: TasksFlag = None,
        model: ModelFlag = None,
        base_url: BaseUrlFlag = None,
        dialect: DialectFlag = None,
        config: ConfigFlag = None,
        ablation: AblationFlag = None,
        workers: WorkersFlag = None,
        out: ResultsFlag = None,
        against: AgainstFlag = None,
        seed: Annotated[int, typer.Option(metavar="N", help="For the intervals of paired differences.")] = 0,
        as_json: JsonFlag = False,
    ) -> None:
        from backtrack_agent.evaluate.offline.benchmarks import BENCHMARKS
        from backtrack_agent.evaluate.offline.evaluation import OfflineRequest, score_agent, score_predictions
        from backtrack_agent.evaluate.offline.report import offline_report
        from backtrack_agent.evaluate.workers import Shard, all_served, join_the_others

        if tasks and benchmark != "mobile3m":
            raise InputError(f"--tasks is for Mobile3M, and eval {benchmark} has its own goals. Leave it out.")
        request = OfflineRequest(BENCHMARKS[benchmark], data, tasks or (), split, limit, against, seed)
        if predictions is not None:
            if any((model, base_url, dialect, config, ablation, workers)):
                raise InputError("--predictions runs no model. Leave out either it or the flags that set up the agent.")
            show_report(offline_report(score_predictions(request, predictions, out)), out, as_json)
            return
        settings, shard = agent_config(config, model, base_url, dialect, ablation), Shard.of_this_process()
        if shard.count > 1:
            join_the_others(shard, settings, out)
        out, workers = results_folder(out, benchmark), workers or (_SERVED_WORKERS if all_served(settings) else 1)
        if outcome := score_agent(request, settings, out, workers=workers, shard=shard, progress=progress):
            show_report(offline_report(outcome), out, as_json)

    command.__doc__ = summary
    return command


mobile3m = _command("mobile3m", "Step and task accuracy and task success on Mobile3M's page graphs.")
auto_ui = _command("auto-ui", "Step and task accuracy on Android in the Wild: .obj, TFRecords, SeeClick or AITZ.")
episodes = _command("episodes", "The same measures as mobile3m, on Sphinx, DroidTask or your own episodes.")
