"""`backtrack eval mobile3m`, `auto-ui` and `episodes`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from backtrack_agent.cli.inspect import TasksFlag
from backtrack_agent.cli.options import AblationFlag, BaseUrlFlag, ConfigFlag, DialectFlag, ModelFlag, agent_config
from backtrack_agent.cli.output import JsonFlag, print_evaluation, progress
from backtrack_agent.errors import InputError

if TYPE_CHECKING:
    from backtrack_agent.agent.config import AgentConfig
    from backtrack_agent.evaluate.offline.evaluation import Outcome, Request

_SERVED_WORKERS = 4


def _command(benchmark: str, summary: str) -> Callable[..., None]:
    def command(
        data: Annotated[str, typer.Option(metavar="DIR", help="The data set's folder, or one of its files.")],
        predictions: Annotated[
            Path | None, typer.Option(metavar="FILE", help="Score this JSON Lines file; no model is run.")
        ] = None,
        limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only the first N episodes.")] = None,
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
        workers: Annotated[
            int | None,
            typer.Option(metavar="N", min=1, help="Episodes at a time, for a served model. The default is 4."),
        ] = None,
        out: Annotated[Path | None, typer.Option(metavar="DIR", help="For the results. Repeat it to resume.")] = None,
        against: Annotated[
            Path | None, typer.Option(metavar="DIR", help="An earlier --out folder, for paired differences.")
        ] = None,
        seed: Annotated[int, typer.Option(metavar="N", help="For the intervals of paired differences.")] = 0,
        as_json: JsonFlag = False,
    ) -> None:
        from backtrack_agent.evaluate.offline.benchmarks import BENCHMARKS
        from backtrack_agent.evaluate.offline.evaluation import Request, score_predictions

        if tasks and benchmark != "mobile3m":
            raise InputError(f"--tasks is for Mobile3M, and eval {benchmark} has its own goals. Leave it out.")
        request = Request(BENCHMARKS[benchmark], data, tasks or (), split, limit, against, seed)
        if predictions is None:
            outcome, out = _score_agent(request, agent_config(config, model, base_url, dialect, ablation), out, workers)
        elif any((model, base_url, dialect, config, ablation, workers)):
            raise InputError("--predictions runs no model. Leave out either it or the flags that set up the agent.")
        else:
            outcome = score_predictions(request, predictions, out)
        if outcome is not None:
            _show(outcome, out, as_json)

    command.__doc__ = summary
    return command


def _score_agent(
    request: "Request", config: "AgentConfig", out: Path | None, workers: int | None
) -> tuple["Outcome | None", Path]:
    from datetime import datetime

    from backtrack_agent.evaluate.offline.agent_evaluation import score_agent
    from backtrack_agent.evaluate.offline.workers import Shard, all_served, use_own_gpu

    shard, served = Shard.of_this_process(), all_served(config)
    if shard.count > 1 and out is None:
        raise InputError("Several processes need one folder that all of them can reach. Name it with --out.")
    if not served and (workers or 1) > 1:
        raise InputError("--workers is for served models. Run a local model on several GPUs with accelerate launch.")
    if not served and shard.count > 1:
        use_own_gpu(shard)
    out = out or Path("runs") / f"eval-{request.benchmark.name}-{datetime.now():%Y%m%d-%H%M%S}"
    workers = workers or (_SERVED_WORKERS if served else 1)
    return score_agent(request, config, out, workers=workers, shard=shard, progress=progress), out


def _show(outcome: "Outcome", out: Path | None, as_json: bool) -> None:
    from backtrack_agent.evaluate.offline import report

    page = report.write_report(outcome, out) if out else None
    result = {**report.as_json(outcome), "out": out} if as_json else None
    print_evaluation(result, report.tables(outcome), report.notes(outcome), page)


mobile3m = _command("mobile3m", "Step and task accuracy and task success on Mobile3M's page graphs.")
auto_ui = _command("auto-ui", "Step and task accuracy on Android in the Wild: .obj, TFRecords, SeeClick or AITZ.")
episodes = _command("episodes", "The same measures as mobile3m, on Sphinx, DroidTask or your own episodes.")
