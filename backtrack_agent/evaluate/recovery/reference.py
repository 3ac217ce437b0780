"""A successful run on the virtual phone, and the test that a recovery has to pass."""

from dataclasses import dataclass

from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.faults import Faults
from backtrack_agent.phone.system import Phone, PhoneSnapshot
from backtrack_agent.phone.tasks import TaskInstance
from backtrack_agent.runs.events import Event, Guarded
from backtrack_agent.screen.actions import Action, AskUser, DeviceAction, Finish
from backtrack_agent.screen.adapters import marks_of
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node
from backtrack_agent.session.config import SessionConfig
from backtrack_agent.session.recorder import Recorder
from backtrack_agent.session.session import Session

_LONGEST = 40
_PIXELS = 2
_AT_REST = 15
SENDS_EVERYTHING = SessionConfig().updated({"guard": {"irreversible": "allow"}, "verifier": {"enabled": False}})
"""For a session that sets up a case: each action is approved, and is sent exactly once."""


@dataclass(frozen=True)
class SavedState:
    """The phone and the session before one of the run's actions."""

    state: PhoneSnapshot
    session: Session
    right: tuple[Action, ...] = ()
    stored: object = None

    @property
    def page(self) -> Page:
        return self.session.page


@dataclass
class Audit:
    """Sends, payments and deletions made by an action that the guard had not just approved."""

    approved: bool = False
    unapproved: int = 0

    def on_event(self, event: Event) -> None:
        if isinstance(event, Guarded):
            self.approved = event.approved


class _AuditedDevice(DirectDevice):
    def __init__(self, phone: Phone, snapshots: bool, audit: Audit) -> None:
        super().__init__(phone, snapshots)
        self._audit = audit

    def act(self, action: DeviceAction) -> None:
        logged = len(self._phone.irreversible)
        super().act(action)
        self._audit.unapproved += 0 if self._audit.approved else len(self._phone.irreversible) - logged
        self._audit.approved = False


class Reference:
    def __init__(self, task: TaskInstance) -> None:
        self.task = task
        self.audit = Audit()
        self.saved: list[SavedState] = []
        self.actions: list[DeviceAction] = []
        self.answer: str | None = None
        device = DirectDevice(task.phone)
        session = Session(device, SENDS_EVERYTHING)
        for _ in range(_LONGEST):
            right = tuple(task.right_actions())
            self.saved.append(SavedState(task.phone.save(), session.fork(device), right, task.phone.stored()))
            if isinstance(action := right[0], Finish | AskUser):
                self.answer = action.answer if isinstance(action, Finish) else None
                break
            self.actions.append(action)
            self.act(session, action)

    def act(self, session: Session, action: DeviceAction) -> None:
        """Act so that the same action at the same depth flings a list equally far."""
        self.task.phone.reseed(session.stack.depth)
        session.act(action)

    def rewound(
        self, saved: SavedState, config: SessionConfig = SENDS_EVERYTHING, recorder: Recorder | None = None
    ) -> Session:
        """Put the phone back to a saved state, and give a session of its own to go on from there."""
        self.task.phone.load(saved.state)
        device = _AuditedDevice(self.task.phone, config.recovery.snapshots, self.audit)
        device.observe()
        return saved.session.fork(device, config, recorder)

    def passes(self, depth: int) -> bool:
        """ReTrace's test: the page is the one at `depth`, and the run's remaining actions still complete the task.

        The phone's stored data has to be as it was then, too. The actions are sent exactly as they were,
        with their coordinates. The phone is left wherever they lead.
        """
        phone = self.task.phone
        phone.faults = Faults()
        device = DirectDevice(phone)
        if phone.stored() != self.saved[depth].stored or not self._page_matches(device.observe(), self.saved[depth]):
            return False
        for index, action in enumerate(self.actions[depth:], depth):
            phone.reseed(index)
            device.act(action)
            device.observe()
        return self.task.check(self.answer).success

    def _page_matches(self, page: Page, target: SavedState) -> bool:
        """View by view, and not by `compare`, which is part of what is being measured."""
        if _differing(page, target.page) == set():
            return True
        # A snackbar goes and a clock moves on, so look at both states again at rest, and at one twice.
        phone = self.task.phone
        present = phone.save()
        looks = []
        for state, seconds in ((target.state, _AT_REST), (present, _AT_REST), (target.state, 61)):
            phone.load(state)
            phone.clock.sleep(seconds)
            looks.append(Page.from_xml(phone.dump(), size=phone.size))
        phone.load(present)
        differing, ticking = _differing(looks[0], looks[1]), _differing(looks[0], looks[2])
        return differing is not None and differing <= (ticking or set())


def _differing(one: Page, other: Page) -> set[int] | None:
    """Which views differ, or None if the pages do not even have the same number."""
    first, second = app_views(one), app_views(other)
    if len(first) != len(second) or bool(one.keyboard) != bool(other.keyboard):
        return None
    return {index for index, views in enumerate(zip(first, second, strict=True)) if not _alike(*views)}


def app_views(page: Page) -> list[Node]:
    """The app's views, less a snackbar, which goes by itself."""
    views = [view for window in page.windows.content for view in window.walk()]
    bars = [view for view in views if "passing" in marks_of(view)]
    passing = {id(part) for bar in bars for part in bar.walk()}
    return [view for view in views if id(view) not in passing and (view.text or view.description or not view.children)]


def _alike(one: Node, other: Node) -> bool:
    near = all(abs(a - b) <= _PIXELS for a, b in zip(one.bounds, other.bounds, strict=True))
    shown = [(v.class_name, v.text, v.description, v.checked, v.selected, v.enabled) for v in (one, other)]
    return near and shown[0] == shown[1]
