"""A judger's figures beside its two baselines: word overlap, and a judger that was trained without the outcome page."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from backtrack_agent.agent.config import AgentConfig, ModelConfig
from backtrack_agent.agent.judger import ModelJudger, trained_outcome
from backtrack_agent.agent.roles import Judger, Judgment
from backtrack_agent.agent.team import load_configured
from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.statistics import Estimate, auroc, bootstrap, jackknife, recall_at, share_true
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.models.spans import shared_words
from backtrack_agent.models.wording import said
from backtrack_agent.runs.events import Record

Figures = dict[str, Estimate | None]
JUDGER, BLIND, OVERLAP = "judger", "blind_judger", "word_overlap"
CONFIDENCE = "confidence"
UNBLENDED = {JUDGER: "unblended_judger", BLIND: "unblended_blind_judger"}
_PRECISION = 0.75
# Each of them sorts all the cases.
_RESAMPLES = 400


class Verdicts(Record):
    """One action, and what the judger and each baseline made of it."""

    right: bool
    scores: dict[str, float]
    rejected_by: tuple[str, ...]


Groups = Sequence[Sequence[Verdicts]]
"""The cases of one run or episode are alike, so intervals take it as their unit."""


def load_blind_judger(folder: str | None, config: AgentConfig) -> Judger | None:
    if not folder:
        return None
    model = load_configured(ModelConfig(name=folder, device=config.model.device))
    if trained_outcome(model) not in (None, "blind"):
        raise InputError(f"{folder} learned from outcome pages. Train the baseline with `outcome: blind`.")
    return ModelJudger(model, outcome="blind")


def verdicts_on(
    situation: Situation, attempt: Attempt, right: bool, judged: Judgment, blind: Judger | None
) -> Verdicts:
    """Word overlap rejects an action that shares no word with the task."""
    overlap = shared_words(situation.task, said(attempt.action))
    judgments = {JUDGER: judged, OVERLAP: Judgment(overlap, overlap > 0)}
    if blind is not None:
        judgments[BLIND] = blind.judge(situation, attempt)
    scores = {name: judgment.score for name, judgment in judgments.items()}
    if attempt.confidence is not None:
        scores[CONFIDENCE] = attempt.confidence
        for name in UNBLENDED.keys() & judgments.keys():
            unblended = judgments[name].unblended
            scores[UNBLENDED[name]] = scores[name] if unblended is None else unblended
    return Verdicts(right=right, scores=scores, rejected_by=tuple(n for n, j in judgments.items() if not j.accepted))


def detection(groups: Groups) -> Figures:
    """Precision and recall are those of catching mistakes. The parts of a blend are shown by themselves too."""
    figures: Figures = {}
    for name in _judges(groups):
        figures[f"{name}_precision"] = share_true([not c.right for c in g if name in c.rejected_by] for g in groups)
        figures[f"{name}_recall"] = share_true([name in c.rejected_by for c in g if not c.right] for g in groups)
        figures[f"{name}_auroc"] = jackknife(groups, partial(_auroc, name))
    for name in (*UNBLENDED.values(), CONFIDENCE):
        if _all_have(groups, name):
            figures[f"{name}_auroc"] = jackknife(groups, partial(_auroc, name))
    return figures


def best_recalls(groups: Groups) -> Figures:
    """What each judger would catch at the threshold that suits these cases, whichever the runs had."""
    mistakes = sum(not case.right for group in groups for case in group)
    figures: Figures = {}
    for name in (name for name in _judges(groups) if name != OVERLAP):
        scored = [[(case.scores[name], case.right) for case in group] for group in groups if group and mistakes]
        found = bootstrap(scored, lambda some: recall_at(_PRECISION, list(chain(*some))), resamples=_RESAMPLES)
        figures[f"{name}_recall_at_precision_{_PRECISION * 100:.0f}"] = found and replace(found, count=mistakes)
    return figures


def margins(groups: Groups) -> Figures:
    """The judger's AUROC less each baseline's, on the same cases."""
    return {f"judger_auroc_over_{name}": jackknife(groups, _margin(name), lowest=-1.0) for name in _judges(groups)[1:]}


def _judges(groups: Groups) -> list[str]:
    return [JUDGER, *([BLIND] * _all_have(groups, BLIND)), OVERLAP]


def _all_have(groups: Groups, name: str) -> bool:
    return any(groups) and all(name in case.scores for group in groups for case in group)


def _auroc(name: str, cases: Sequence[Verdicts]) -> float | None:
    return auroc([(case.scores[name], case.right) for case in cases])


def _margin(baseline: str) -> Callable[[Sequence[Verdicts]], float | None]:
    def margin(cases: Sequence[Verdicts]) -> float | None:
        ours, theirs = _auroc(JUDGER, cases), _auroc(baseline, cases)
        return None if ours is None or theirs is None else ours - theirs

    return margin
