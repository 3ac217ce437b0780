"""The parts of a map: screens, their sample pages, their controls, and what was seen to follow from each."""

from dataclasses import dataclass, field

from backtrack_agent.maps.looks import Look
from backtrack_agent.recovery.frames import Effect
from backtrack_agent.screen.actions import DeviceAction, describe
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page


@dataclass(eq=False)
class Screen:
    """One screen of an app, whatever data it shows and however far it is scrolled. Each tab and dialog is one."""

    id: str
    """Unique in its map, and the same each time that the map is loaded."""
    name: str
    samples: list["Sample"] = field(default_factory=list, repr=False)
    controls: dict[object, "Control"] = field(default_factory=dict, repr=False)
    """In the order in which they were seen."""
    vocabulary: set[str] = field(default_factory=set, repr=False)
    """The content of all its samples."""
    opener: "Control | None" = field(default=None, repr=False)
    """The control that first led to it."""
    parent: "Screen | None" = field(default=None, repr=False)
    """Where Back is expected to lead."""
    varies: bool = False
    """It has been seen under several headings, so its heading is data."""
    drags: int = 0
    """How many times scrolling down has brought up more controls."""
    seen_to_end: bool = False
    """Its list has been scrolled as far as it goes."""

    @property
    def page(self) -> Page:
        """How it looked first."""
        return self.samples[0].page


@dataclass(frozen=True, eq=False)
class Sample:
    """A page that was seen. No two samples of a screen are equal."""

    number: int
    screen: Screen
    page: Page = field(repr=False)
    look: Look = field(repr=False)
    typical: bool
    """Its controls are the screen's. Those of another record, or of a state that was undone, may not be there again."""
    scrolled: bool
    """It was reached by scrolling."""


@dataclass(eq=False)
class Control:
    """Something to do on a screen: a touch on one of its elements, a key, or a sideways swipe."""

    id: str
    screen: Screen = field(repr=False)
    action: DeviceAction
    """As it would be sent on `page`. `travel.aim_at` aims it on another."""
    page: Page = field(repr=False)
    element: Element | None = field(repr=False)
    group: str = field(repr=False)
    """The same for the controls of a screen that look alike. They need not act alike."""
    drags: int = 0
    """How far down its list it lies."""
    effect: Effect | None = None
    """The gravest that was seen. None if it has not been tried."""
    changes: tuple[str, ...] = ()
    """What it last changed on its own screen, in words."""
    leads_to: Screen | None = field(default=None, repr=False)
    """The other screen that it last opened."""
    leaves_to: str = ""
    """The package of the other app that it last opened."""
    held: str = ""
    """Why it must not be tried."""
    missing: bool = False
    """It was looked for on its screen and not found. Seeing it again clears this."""

    @property
    def label(self) -> str:
        return self.element.label if self.element else describe(self.action)


@dataclass(frozen=True, eq=False)
class Transition:
    """An action that was taken on one sample, and what followed."""

    source: Sample
    action: DeviceAction
    outcome: Sample | None
    """None if it left the app."""
    effect: Effect
    changes: tuple[str, ...] = ()
    leaves_to: str = ""
    at_end: bool = False
    """It scrolled down, and the list had no further to go."""
