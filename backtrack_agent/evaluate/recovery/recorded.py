"""The recovery benchmark on a recorded app. With no checker, the test is the page alone."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from random import Random
from zlib import crc32

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.datasets.recordings import open_recording
from backtrack_agent.devices.graph import Edge, PageGraph, shortest_paths
from backtrack_agent.devices.recorded import RecordedDevice
from backtrack_agent.evaluate.provenance import agent_settings
from backtrack_agent.evaluate.recovery import baselines
from backtrack_agent.evaluate.recovery.evaluation import Additions, RecoverySuite
from backtrack_agent.evaluate.recovery.injection import DEPTHS
from backtrack_agent.evaluate.recovery.reference import SENDS_EVERYTHING
from backtrack_agent.evaluate.recovery.results import NO_RECOVERY, OURS, ArmResult, CaseResult
from backtrack_agent.evaluate.request import SuiteRequest
from backtrack_agent.recovery.outcome import Recovery
from backtrack_agent.screen.actions import OpenApp, describe
from backtrack_agent.session.config import SessionConfig
from backtrack_agent.session.results import Checkpoint
from backtrack_agent.session.session import Session

_DRAWS_PER_CASE = 20
_NOTE = "Page level only, by recorded transitions. A restart resets a recording, as it would not a real app."
Route = tuple[Edge, ...]


def recorded_recovery(request: SuiteRequest) -> RecoverySuite:
    folder = Path(request.argument)
    graph, name = open_recording(folder).graph, f"recorded:{folder.resolve().name}"
    # Two recordings can have one name. The checksum of the path keeps their results apart and gives nothing away.
    identity = {"seed": request.seed, "path": crc32(bytes(folder.resolve())), **agent_settings(request.config)}
    return RecoverySuite(
        name,
        identity,
        recorded_cases(graph, request.seed, request.limit or 0),
        lambda worker: nullcontext(partial(measure_recorded, open_recording(folder).graph, name, request.config)),
        lambda results: Additions(notes=[_NOTE]),
    )


def recorded_cases(graph: PageGraph, seed: int, limit: int) -> Iterator[tuple[Route, Route]]:
    """Each case is the way to a page, and 1, 3 or 5 recorded actions from there, taken at random."""
    random = Random(seed)
    paths = [(), *(path for path in shortest_paths(graph, graph.start, longest=12) if all(map(_is_gesture, path)))]
    drawn: set[tuple[Edge, ...]] = set()
    for draw in range(limit * _DRAWS_PER_CASE):
        path, count = random.choice(paths), DEPTHS[draw % len(DEPTHS)]
        target = graph.canonical(path[-1].outcome) if path else graph.start
        wrong = _wander(graph, target, count, random)
        if len(wrong) < count or (*path, *wrong) in drawn or (walked := _walked(graph, path, wrong)) is None:
            continue
        session, _ = walked
        effects = [frame.effect for frame in session.stack.frames.values()]
        if _stands_on(session) == target or "irreversible" in effects:
            continue
        drawn.add((*path, *wrong))
        yield path, wrong
        if len(drawn) == limit:
            return


def measure_recorded(graph: PageGraph, name: str, config: AgentConfig, case: tuple[Route, Route]) -> CaseResult:
    """Each method may return by recorded transitions only."""
    path, wrong = case
    target = graph.canonical(path[-1].outcome) if path else graph.start
    settings = SENDS_EVERYTHING.updated({"recovery": {**config.recovery.model_dump(), "snapshots": False}})
    recoveries: dict[str, Callable[[Session, Checkpoint], Recovery]] = {
        OURS: Session.undo,
        "back_only": baselines.back_only,
        "restart": baselines.restart,
    }
    arms = {"none": NO_RECOVERY}
    for arm, recover in recoveries.items():
        walked = _walked(graph, path, wrong, settings)
        assert walked is not None
        session, mark = walked
        arms[arm] = ArmResult(recover(session, mark), passed=_stands_on(session) == target)
    described = tuple(describe(edge.action) for edge in wrong)
    return CaseResult(source=name, kind="recorded", depth=len(wrong), wrong=described, arms=arms)


def _is_gesture(edge: Edge) -> bool:
    return not isinstance(edge.action, OpenApp)


def _wander(graph: PageGraph, page_id: str, count: int, random: Random) -> tuple[Edge, ...]:
    edges: list[Edge] = []
    while len(edges) < count and (options := list(filter(_is_gesture, graph.edges(page_id)))):
        edges.append(random.choice(options))
        page_id = edges[-1].outcome
    return tuple(edges)


def _walked(
    graph: PageGraph, path: Route, wrong: Route, config: SessionConfig = SENDS_EVERYTHING
) -> tuple[Session, Checkpoint] | None:
    """A session after the wrong actions, and the checkpoint before them.

    None if the replay leaves the walk, as it can where one action has several recorded outcomes.
    """
    session = Session(RecordedDevice(graph, recorded_only=True), config)
    marks = []
    for edge in (*path, *wrong):
        marks.append(session.checkpoint())
        if not session.act(edge.action).ran or _stands_on(session) != graph.canonical(edge.outcome):
            return None
    return session, marks[len(path)]


def _stands_on(session: Session) -> str:
    device = session.device
    assert isinstance(device, RecordedDevice)
    return device.graph.canonical(device.page_id)
