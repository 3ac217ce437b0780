"""Figures over the outcomes of examples, and the judger's calibration."""

from collections.abc import Sequence
from itertools import groupby
from statistics import fmean

import torch

from backtrack_agent.evaluate.statistics import auroc
from backtrack_agent.models.blend import probability
from backtrack_agent.models.local.manifest import Calibration
from backtrack_agent.train.losses import ExampleResult

# With fewer of the generator's of_kind mistakes or right actions than this, a threshold would be fitted to noise.
FEWEST_OF_EACH = 15


def summarize(outcomes: Sequence[ExampleResult]) -> dict[str, float]:
    """The mean loss, and for each kind of example its loss and accuracy."""
    figures = {"loss": fmean(outcome.loss for outcome in outcomes)} if outcomes else {}
    for name in sorted({outcome.name for outcome in outcomes}):
        of_kind = [outcome for outcome in outcomes if outcome.name == name]
        figures |= {f"{name}_cases": len(of_kind), f"{name}_loss": fmean(outcome.loss for outcome in of_kind)}
        if of_kind[0].right is not None:
            figures[f"{name}_accuracy"] = fmean(bool(outcome.right) for outcome in of_kind)
    judged = [outcome for outcome in outcomes if outcome.name == "judger"]
    optional = {
        "judger_auroc": auroc([(outcome.logit, outcome.helped) for outcome in judged]),
        "word_overlap_auroc": auroc([(outcome.overlap, outcome.helped) for outcome in judged]),
        "next_best_accuracy": _next_best(outcomes),
    }
    return figures | {name: value for name, value in optional.items() if value is not None}


def _next_best(outcomes: Sequence[ExampleResult]) -> float | None:
    """The reflector's baseline: how often the generator's best candidate that is still on offer is right."""
    rankings = {outcome.step: outcome.ranking for outcome in outcomes if outcome.name == "generator"}
    hits = []
    for outcome in outcomes:
        if outcome.name == "reflector" and outcome.step in rankings:
            offered = dict(outcome.ranking)
            hits.append(next((right for text, right in rankings[outcome.step] if text in offered), False))
    return fmean(hits) if hits else None


def calibrate(outcomes: Sequence[ExampleResult]) -> tuple[Calibration, dict[str, float]]:
    """Platt scaling, and the threshold with the best F1 for catching mistakes, with what it achieves.

    Where there are enough, only the generator's own actions are used, since those are what a run judges. Otherwise
    the sampled mistakes are weighted to be as rare as the generator's, or the threshold would raise false alarms.
    """
    judged = [outcome for outcome in outcomes if outcome.name == "judger"]
    predicted = [outcome for outcome in judged if outcome.predicted]
    on_predicted = all(
        sum(outcome.helped == label for outcome in predicted) >= FEWEST_OF_EACH for label in (True, False)
    )
    cases = sorted((outcome.logit, outcome.helped) for outcome in (predicted if on_predicted else judged))
    if len({helped for _, helped in cases}) < 2:
        return Calibration(), {}
    (scale,), bias = fit_logistic([(logit,) for logit, _ in cases], [helped for _, helped in cases])
    cut, precision, recall = best_cut(cases, 1.0 if on_predicted else _mistake_weight(outcomes, cases))
    threshold = probability(cut * scale + bias)
    figures = {"threshold": threshold, "error_precision": precision, "error_recall": recall}
    figures |= {"threshold_cases": len(cases), "threshold_on_own_actions": on_predicted}
    return Calibration(scale=scale, bias=bias, threshold=threshold), figures


def _mistake_weight(outcomes: Sequence[ExampleResult], cases: list[tuple[float, bool]]) -> float:
    """The generator's odds of a mistake over those among the cases. It is 1 where the former are not known."""
    hits = [bool(outcome.right) for outcome in outcomes if outcome.name == "generator"]
    if len(hits) < 2 * FEWEST_OF_EACH:
        return 1.0
    labels = [helped for _, helped in cases]
    # One more of each keeps the odds finite for a generator that was always right, or never.
    return (hits.count(False) + 1) / (hits.count(True) + 1) * labels.count(True) / labels.count(False)


def fit_logistic(inputs: Sequence[tuple[float, ...]], labels: Sequence[bool]) -> tuple[list[float], float]:
    """Weights, which are kept positive, and a bias. Platt's soft targets keep them finite if the classes are apart."""
    values, truths = torch.tensor(inputs, dtype=torch.float64), torch.tensor(labels)
    positives, negatives = truths.sum().double(), (~truths).sum().double()
    targets = torch.where(truths, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    fitted = torch.zeros(values.shape[1] + 1, dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([fitted], max_iter=100, line_search_fn="strong_wolfe")

    def weights() -> torch.Tensor:
        return fitted[:-1].clamp(-5, 5).exp()

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        value = torch.nn.functional.binary_cross_entropy_with_logits(values @ weights() + fitted[-1], targets)
        value.backward()
        return value

    optimizer.step(loss)
    return weights().tolist(), fitted[-1].item()


def best_cut(cases: list[tuple[float, bool]], mistake_weight: float = 1.0) -> tuple[float, float, float]:
    """The score below which to reject, midway between two of the sorted cases, with its precision and recall."""
    mistakes = mistake_weight * sum(not helped for _, helped in cases)
    best, rejected, alarms = (0.0, cases[0][0] - 1, 0.0, 0.0), 0, 0
    for logit, tied in groupby(cases, key=lambda case: case[0]):
        labels = [helped for _, helped in tied]
        rejected, alarms = rejected + len(labels), alarms + labels.count(True)
        caught = mistake_weight * (rejected - alarms)
        # Rejecting everything can have the best F1, but would stop every run.
        if rejected < len(cases) and (f1 := 2 * caught / (caught + alarms + mistakes)) > best[0]:
            best = f1, (logit + cases[rejected][0]) / 2, caught / (caught + alarms), caught / mistakes
    return best[1:]
