"""`backtrack calibrate`: weighing the judger's score with the generator's confidence, on its own actions."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.journal import read_results, read_settings
from backtrack_agent.evaluate.judging import BLIND, CONFIDENCE, JUDGER, UNBLENDED, Verdicts
from backtrack_agent.evaluate.live import evaluation as live
from backtrack_agent.evaluate.live.results import TaskResult
from backtrack_agent.evaluate.live.virtual import VARIED
from backtrack_agent.evaluate.modules import scoring as modules
from backtrack_agent.evaluate.weights import Stamp, same_weights, stamp_of_folder
from backtrack_agent.models.blend import Blend, log_odds
from backtrack_agent.models.local.backbone import WEIGHTS_FILE
from backtrack_agent.models.local.manifest import (
    HEAD_FILE,
    MANIFEST_FILE,
    is_trained_folder,
    read_manifest,
    write_manifest,
)
from backtrack_agent.train.metrics import FEWEST_OF_EACH, best_cut, fit_logistic


def calibrate_folder(model: Path, results: Path, threshold: float | None = None) -> dict[str, float]:
    """Fit a trained folder's blend and threshold to an evaluation of it, and give what they achieve there."""
    if not is_trained_folder(model) or "judger" not in (manifest := read_manifest(model)).adapters:
        raise InputError(f"{model} has no trained judger. Give a folder that `backtrack train` wrote.")
    settings = read_settings(results)
    stamps, own = settings.get("weights"), _by_folder(stamp_of_folder(model))[0]
    if not isinstance(stamps, list) or not any(same_weights(own, measured) for measured in _by_folder(stamps)):
        raise InputError(f"{results} was not measured with the weights in {model}. Evaluate those first.")
    name = UNBLENDED[BLIND if manifest.outcome == "blind" and settings.get("blind judger") else JUDGER]
    cases = [case for case in _own_actions(results, settings) if name in case.scores and CONFIDENCE in case.scores]
    mistakes = sum(not case.right for case in cases)
    if min(mistakes, len(cases) - mistakes) < FEWEST_OF_EACH:
        raise InputError(
            f"{results} has {len(cases)} judged actions of a ranking generator, {mistakes} of them wrong. "
            f"At least {FEWEST_OF_EACH} right and {FEWEST_OF_EACH} wrong ones are needed, so evaluate more."
        )
    inputs = [(case.scores[name], case.scores[CONFIDENCE]) for case in cases]
    labels = [case.right for case in cases]
    (score, confidence), bias = fit_logistic([tuple(map(log_odds, pair)) for pair in inputs], labels)
    blend = Blend(score=score, confidence=confidence, bias=bias)
    blended = sorted(zip((blend.of(*pair) for pair in inputs), labels, strict=True))
    threshold = max(0.0, best_cut(blended)[0]) if threshold is None else threshold
    rejected = [right for chance, right in blended if chance < threshold]
    precision, recall = rejected.count(False) / max(1, len(rejected)), rejected.count(False) / mistakes
    calibration = manifest.calibration.model_copy(update={"blend": blend, "threshold": threshold})
    write_manifest(model, manifest.model_copy(update={"calibration": calibration}))
    achieved = {"error_precision": precision, "error_recall": recall, "cases": len(cases), "mistakes": mistakes}
    return {**{f"blend_{key}": value for key, value in blend}, "threshold": calibration.threshold, **achieved}


def _by_folder(stamps: Sequence[Stamp]) -> list[list[Stamp]]:
    """Each trained folder's adapters. All have to match, as a critic's folder holds copies of the ones under it."""
    folders: list[list[Stamp]] = []
    for stamp in stamps:
        if stamp[0] == MANIFEST_FILE:
            folders.append([])
        elif folders and stamp[0] in (WEIGHTS_FILE, HEAD_FILE):
            folders[-1].append(stamp)
    return folders


def _own_actions(folder: Path, settings: dict[str, object]) -> Iterator[Verdicts]:
    data = settings.get("task list") or settings.get("data")
    if not isinstance(data, dict) or data.get("split") not in ("validation", f"{VARIED}validation"):
        raise InputError(
            f"{folder} is no `eval tasks` or `eval modules` with --split validation or {VARIED}validation. "
            "Give one that is."
        )
    if settings["benchmark"] == live.BENCHMARK:
        runs = (run for run in read_results(folder, TaskResult) if run.arm == "full")
        yield from (decision.verdicts for run in runs for decision in run.decisions if decision.verdicts)
    else:
        yield from (case for step in read_results(folder, modules.ScoredStep) for case in step.judged if case.proposed)
