"""The events of a run. The terminal view, the report, resuming, metrics and training all read these."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from backtrack_agent.screen.actions import Action
from backtrack_agent.screen.geometry import Rect

FORMAT_VERSION = 2
"""The latest that can be read. Version 2 adds the events and values of a `Session`'s own log and of a take-back."""

Status = Literal[
    "completed", "gave_up", "stuck", "step_limit", "blocked", "diverged", "device_error", "model_error", "interrupted"
]
Checker = Literal["verifier", "judger", "guard", "device", "nobody"]
LoggedAction = Annotated[Action, Field(discriminator="kind")]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class PageRef(Record):
    """A page kept in the run's folder. Paths are relative to it."""

    size: tuple[int, int]
    tree: str | None = None
    screenshot: str | None = None
    activity: str = ""
    title: str = ""
    notes: tuple[str, ...] = ()
    moving_slots: tuple[str, ...] = ()
    moving_cells: tuple[Rect, ...] = ()


class LoggedChange(Record):
    kind: str
    words: str
    bounds: Rect | None = None


ChangeKind = Literal["value", "saved", "created", "deleted", "sent", "irreversible", "other"]


class LastingChange(Record):
    """Something that a run or a session changed and did not change back."""

    words: str
    kind: ChangeKind = "other"
    """A `value` was set in place, and one that is `saved` was set in a form."""
    where: str = ""
    """The way to its page, as in `Settings > Display`."""
    label: str = ""
    role: str = ""
    """The label and the role of the control that holds the value, if one does."""
    old: str | None = None
    new: str | None = None
    action: LoggedAction | None = Field(default=None, repr=False)
    """The latest action that made it."""
    intended: bool = True
    """False if that action was rejected, or if an undo was meant to remove it."""
    redo: bool = False
    """The action was rejected, and was run again or left standing for want of a better one."""
    certain: bool = True
    """False if the pages do not show that anything was stored, or that it still is."""

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def __str__(self) -> str:
        return self.words


class Effort(Record):
    """What the run has spent so far."""

    seconds: float = 0.0
    actions: int = 0
    """Actions sent to the device, undoing included."""
    model_calls: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    model_seconds: float = 0.0


class BaseEvent(Record):
    effort: Effort = Effort()


class Started(BaseEvent):
    type: Literal["started"] = "started"
    version: int = 1
    kind: Literal["run", "session"] = "run"
    """An agent's run of a task, or a `Session` that its caller drove."""
    task: str
    device: str
    models: dict[str, str] = {}
    """The model's name for each role that has one."""
    config: dict[str, Any]
    secrets: tuple[str, ...] = ()
    """The names of a session's secrets. A run's are in its task."""
    answer_schema: dict[str, Any] | None = None
    """The JSON Schema that the answer must fit."""
    time: str = Field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    """UTC, in ISO 8601."""


class Resumed(BaseEvent):
    type: Literal["resumed"] = "resumed"
    page: PageRef
    finding: str
    """How the device compared with the last recorded page."""
    depth: int
    changed: bool
    """Something other than the run changed the device, so earlier actions can no longer be undone."""
    read_only: bool = False
    """Once true, it holds for every later resume."""


class StepBegan(BaseEvent):
    type: Literal["step"] = "step"
    step: int
    depth: int
    """How many kept actions lead to this page."""
    page: PageRef


class Proposed(BaseEvent):
    """Opens an attempt. The events up to the next `Proposed` or `StepBegan` belong to it."""

    type: Literal["proposed"] = "proposed"
    action: LoggedAction
    origin: Literal["generator", "reflector", "redo", "caller"]
    confidence: float | None = None
    runner_up: float | None = None
    thought: str = ""
    reply: str = ""
    """All that the model wrote, which some dialects are shown again."""


class Guarded(BaseEvent):
    type: Literal["guarded"] = "guarded"
    action: LoggedAction
    concern: str
    approved: bool
    by: Literal["policy", "person", "nobody"] | None = None
    undoing: bool = False


class Acting(BaseEvent):
    """Written before an action is sent. With no `Acted` after it, whether the action ran is not known."""

    type: Literal["acting"] = "acting"
    action: LoggedAction
    guarded: bool = False
    """The guard took it for irreversible."""
    page: PageRef | None = None
    """The page that it is sent on, if a last look found that changed since the one last logged."""


class Acted(BaseEvent):
    """A frame was pushed on the action stack."""

    type: Literal["acted"] = "acted"
    action: LoggedAction
    page: PageRef
    effect: str
    changes: tuple[LoggedChange, ...]
    note: str = ""
    """Advice for the user. Unlike a page's notes, no model sees it."""


class Checked(BaseEvent):
    type: Literal["checked"] = "checked"
    accepted: bool
    by: Checker
    """Who had the last word."""
    objection: str = ""
    score: float | None = None
    simulated: bool = False
    stands: bool = False
    """The action is kept in spite of the objection."""
    threshold: float | None = None
    """The least score that the judger accepts."""


class Reflected(BaseEvent):
    type: Literal["reflected"] = "reflected"
    guidance: str
    keep: bool


class Undoing(BaseEvent):
    """Written before an undo starts."""

    type: Literal["undoing"] = "undoing"
    depth: int
    """The depth to return to."""


class UndoStep(Record):
    strategy: Literal["inverse", "back", "replay", "snapshot", "repair"]
    words: str


class Recovered(BaseEvent):
    type: Literal["recovered"] = "recovered"
    status: Literal["restored", "diverged", "unknown"]
    depth: int
    page: PageRef
    steps: tuple[UndoStep, ...]
    evidence: tuple[str, ...]
    remaining: tuple[str, ...]
    lasting: tuple[str, ...] | None = None
    """The part of `remaining` that is about stored things. With None, any of it may be."""


class Rewound(BaseEvent):
    type: Literal["rewound"] = "rewound"
    depth: int
    frames: int
    reason: str
    lesson: str
    action: LoggedAction
    """The action that began the abandoned branch."""


class Asked(BaseEvent):
    type: Literal["asked"] = "asked"
    question: str
    reply: str | None


class Unreadable(BaseEvent):
    """A session's caller gave a text that is no action on the page."""

    type: Literal["unreadable"] = "unreadable"
    text: str
    reason: str


class Noted(BaseEvent):
    """Tells the reader of a session's log what its steps were for, such as a task that was handed to the agent."""

    type: Literal["noted"] = "noted"
    title: str
    text: str


class Ended(BaseEvent):
    type: Literal["ended"] = "ended"
    status: Status | Literal["closed"]
    reason: str
    answer: str | None = None
    steps: int
    backtracks: int
    left_behind: tuple[str, ...] = ()
    changes: tuple[LastingChange, ...] | None = None
    """Everything that lasts, intended or not. None in a log of 0.1.0."""


class TakingBack(BaseEvent):
    """Written before an undo of the whole run sends anything. No event of the run itself follows it."""

    type: Literal["taking_back"] = "taking_back"
    version: int = 2
    """Makes 0.1.0 ask for an upgrade, since the run's first event may promise it version 1."""
    device: str
    page: PageRef
    finding: str
    """How the device compared with the last recorded page."""


class TakeBackStep(BaseEvent):
    """Written without a page before such an undo sends an action, and with one whenever it looks."""

    type: Literal["take_back_step"] = "take_back_step"
    action: LoggedAction | None = None
    page: PageRef | None = None


class TakenBack(BaseEvent):
    """The result of undoing a whole run."""

    type: Literal["taken_back"] = "taken_back"
    status: Literal["restored", "diverged", "unknown"]
    page: PageRef | None = None
    steps: tuple[UndoStep, ...] = ()
    evidence: tuple[str, ...]
    remaining: tuple[str, ...]
    can_go_on: bool = False
    """It was refused, held by the guard or cut short, so another try may get further."""


Event = (
    Started | Resumed | StepBegan | Proposed | Guarded | Acting | Acted | Checked | Reflected
    | Undoing | Recovered | Rewound | Asked | Unreadable | Noted | Ended | TakingBack | TakeBackStep | TakenBack
)  # fmt: skip


def before_taking_back(events: Sequence[Event]) -> Sequence[Event]:
    """The events of the run itself."""
    return events[: next((at for at, event in enumerate(events) if isinstance(event, TakingBack)), None)]
