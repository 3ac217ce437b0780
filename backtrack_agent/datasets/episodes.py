"""The one form that every reader gives: a goal, and the pages and actions that reach it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from backtrack_agent.devices.graph import PageGraph
from backtrack_agent.screen.actions import Action, Target
from backtrack_agent.screen.page import Page


class AitwAction(NamedTuple):
    """An action as Android in the Wild scores it. Points are (y, x) fractions of the screen."""

    type: int
    touch_yx: tuple[float, float] = (-1.0, -1.0)
    lift_yx: tuple[float, float] = (-1.0, -1.0)
    text: str = ""


class AitwLabel(NamedTuple):
    """What the official matcher needs of a step, unrounded."""

    action: AitwAction
    boxes_yxhw: Callable[[], list[list[float]]]
    size: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Step:
    """A page and the right action on it."""

    id: str
    """Its `step_id` in a predictions file."""
    action: Action
    load_page: Callable[[], Page] = field(repr=False)
    page_id: str = ""
    """The page's id in the episode's graph. It can spell out the solution: never show it to a model."""
    touched: Target | None = None
    """The view that the data names, which is often a label inside the action's target."""
    any_direction: bool = False
    """The data says only that there was a swipe; the action's direction is a guess."""
    aitw: AitwLabel | None = field(default=None, repr=False)

    @cached_property
    def page(self) -> Page:
        """Read on first use. Raises `InputError` if its files are damaged."""
        return self.load_page()


@dataclass(frozen=True, eq=False)
class Episode:
    id: str
    """Unique within its subset and split. It is not a safe file name, and not for a model to see."""
    goal: str
    """The short instruction, and nothing of the solution."""
    steps: tuple[Step, ...] = field(repr=False)
    """The last is a `Finish`, unless the recording stops short."""
    app: str = ""
    """The package, where the data tells it."""
    subset: str = ""
    split: str = ""
    """`train`, `val`, `test`, or empty where the data has no splits."""
    graph: PageGraph | None = field(default=None, repr=False)
    """Where the outcomes of other actions can be looked up."""
    goal_pages: tuple[str, ...] = field(default=(), repr=False)
    """The pages of the graph that show the task done."""
    apps: tuple[str, ...] = ()
    """The names that `OpenApp` accepts, where the data has that action."""

    @property
    def key(self) -> str:
        """Unique within a source."""
        return "/".join(filter(None, (self.subset, self.split, self.id)))
