"""The three offline benchmarks: what each reads, how it marks a step, and what others have published."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter, ValidationError

from backtrack_agent.datasets.episodes import AitwAction, Step
from backtrack_agent.datasets.readers import aitw
from backtrack_agent.datasets.readers.mobile3m_actions import written_action
from backtrack_agent.evaluate.offline.aitw_matching import details_match, official_match
from backtrack_agent.evaluate.offline.page_matching import box_and_text_match
from backtrack_agent.runs.events import LoggedAction
from backtrack_agent.screen.actions import Action

Prediction = Action | AitwAction
_ACTION: TypeAdapter[Action] = TypeAdapter(LoggedAction)
_BACKTRACK_AGENT = "BacktrackAgent (Wu et al., arXiv 2505.20660)"


@dataclass(frozen=True)
class Benchmark:
    name: str
    formats: tuple[str, ...]
    measures: tuple[str, ...]
    """The first is the headline."""
    mark: Callable[[Step, Prediction], tuple[bool, ...]]
    """Whether a prediction is right, by each measure."""
    parse: Callable[[Mapping[str, Any]], Prediction]
    """Read one line of a predictions file. Raises `ValueError`, `TypeError` or `KeyError`."""
    mean_of_subsets: bool = False
    """The headline weighs every subset alike, as its authors do."""
    holds_out: bool = False
    """Its data has no splits and is trained on too, so the agent is scored on the test split of the goals."""
    published: tuple[tuple[str, str, float], ...] = ()
    """The system, the measure and the fraction."""


def _mark_by_aitw(step: Step, prediction: Prediction) -> tuple[bool, ...]:
    assert step.aitw is not None
    gold, boxes, size = step.aitw
    predicted = prediction if isinstance(prediction, AitwAction) else aitw.from_action(prediction, size)
    if predicted is None or not official_match(gold, predicted, boxes):
        return False, False
    return True, details_match(gold, predicted)


def _parse_aitw(record: Mapping[str, Any]) -> AitwAction:
    named = record["type"]
    kind = aitw.TYPE_IDS.get(named) or (-1 if isinstance(named, bool) else float(named))
    if kind not in aitw.TYPE_IDS.values():
        raise ValueError(f"the type {named} is not one of {sorted(aitw.TYPE_IDS.values())}")
    if kind != aitw.DUAL_POINT:
        text = record.get("text")
        return AitwAction(int(kind), text="" if text is None else str(text))
    touch, lift = aitw.point(record["touch_yx"]), aitw.point(record.get("lift_yx") or record["touch_yx"])
    if not all(0 <= value <= 1 for value in (*touch, *lift)):
        raise ValueError("its points are not fractions of the screen, from 0 to 1")
    return AitwAction(aitw.DUAL_POINT, touch, lift)


def _mark_on_page(step: Step, prediction: Prediction) -> tuple[bool, ...]:
    assert not isinstance(prediction, AitwAction)
    box, text = box_and_text_match(step, prediction)
    return box and text, box, text


def _parse_action(record: Mapping[str, Any]) -> Action:
    if isinstance(record["action"], str):
        return written_action(record["action"])
    try:
        return _ACTION.validate_python(record["action"])
    except ValidationError as error:
        problem = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, ('action', *problem['loc'][1:])))}: {problem['msg']}") from error


_PAGE_MEASURES = ("both", "iou", "text")
AUTO_UI = Benchmark(
    "auto-ui",
    ("auto-ui", "tfrecord", "seeclick", "aitz"),
    ("official", "strict"),
    _mark_by_aitw,
    _parse_aitw,
    mean_of_subsets=True,
    published=(
        ("Auto-UI, unified (Zhang and Zhang)", "step accuracy", 0.7427),
        (_BACKTRACK_AGENT, "step accuracy", 0.7804),
        (_BACKTRACK_AGENT, "task accuracy", 0.2972),
    ),
)
MOBILE3M = Benchmark(
    "mobile3m",
    ("mobile3m",),
    _PAGE_MEASURES,
    _mark_on_page,
    _parse_action,
    holds_out=True,
    published=(
        (_BACKTRACK_AGENT, "task success", 0.5411),
        (_BACKTRACK_AGENT, "task accuracy, both", 0.3351),
        (_BACKTRACK_AGENT, "task accuracy, IoU", 0.4325),
        (_BACKTRACK_AGENT, "task accuracy, text", 0.3667),
        (_BACKTRACK_AGENT, "step accuracy, IoU", 0.8494),
        (_BACKTRACK_AGENT, "step accuracy, text", 0.8324),
    ),
)
EPISODES = Benchmark(
    "episodes",
    ("sphinx", "droidtask", "droidbot", "jsonl", "run", "virtual"),
    _PAGE_MEASURES,
    _mark_on_page,
    _parse_action,
)
BENCHMARKS = {benchmark.name: benchmark for benchmark in (MOBILE3M, AUTO_UI, EPISODES)}
