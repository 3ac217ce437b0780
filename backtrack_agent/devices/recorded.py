"""A device that replays a recorded app."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from backtrack_agent.devices.graph import Edge, PageGraph, matching_edges
from backtrack_agent.devices.protocol import App, Device, DeviceKind, Snapshots
from backtrack_agent.errors import ActionRefused, DeviceError, NotRecorded, PageError
from backtrack_agent.screen.actions import DeviceAction, Key, OpenApp, Tap, TypeText, Wait, describe, quote
from backtrack_agent.screen.candidates import control_at
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.focus import focused_at, taps_field_of
from backtrack_agent.screen.page import Page

_BACK = Key("back")
_FILLER = frozenset({"android", "app", "apps", "mobile", "lite", "pro", "free", "sample", "main"})


@dataclass(frozen=True)
class _Position:
    page_id: str
    behind: tuple[str, ...] = ()
    """The screens that Back is taken to return to, the nearest last."""
    trail: tuple[Edge, ...] = ()
    focus: "_Focus | None" = None


@dataclass(frozen=True)
class _Focus:
    """A tap on a field that the recording types into with no tap."""

    before: _Position
    tap: Tap
    page: Page
    """The page after it."""


class RecordedDevice(Device):
    """An action that the recording lacks raises `NotRecorded` and leaves the page as it was.

    Crawls seldom record Back, so it is assumed to return to the previous screen unless `recorded_only` is set.
    Where one action has several recorded outcomes, the one that follows `route`, a list of page ids, is taken.
    A tap on a field that the recording types into gives it the focus, and typing with no point then goes there.
    With `snapshots`, the device can jump back to a saved position, as an agent that walks a graph does.
    """

    kind: DeviceKind = "recorded"

    def __init__(
        self,
        graph: PageGraph,
        start: str | None = None,
        *,
        name: str = "recorded",
        recorded_only: bool = False,
        route: Sequence[str] = (),
        snapshots: bool = False,
        app_name: str = "",
    ) -> None:
        self.graph, self._app_name = graph, app_name
        self.name = name
        self.snapshots: Snapshots | None = _Positions(self) if snapshots else None
        self._recorded_only = recorded_only
        self._route = set(pairwise(map(graph.canonical, route)))
        self._first = graph.start if start is None else start
        self._at = _Position(self._first)
        self.trails = [self._at.trail]
        """The trail after each action that ran, undone or not."""
        self.refusals = 0

    @property
    def page_id(self) -> str:
        """Where the replay stands. For evaluations; it is no part of the `Device` protocol."""
        return self._at.page_id

    @property
    def trail(self) -> tuple[Edge, ...]:
        """The edges that led here. Going back adds to it, as it does not undo them; loading a snapshot does."""
        return self._at.trail

    def observe(self) -> Page:
        return self._at.focus.page if self._at.focus else self.graph.page(self.page_id)

    def act(self, action: DeviceAction) -> None:
        try:
            self._at = self._after(self._at, action)
        except NotRecorded:
            self.refusals += 1
            raise
        except PageError as error:
            # The error names a file, and a file's name can spell out a task's solution.
            raise NotRecorded(f"The recorded outcome of {describe(action)} is damaged. Try another action.") from error
        self.trails.append(self.trail)

    def apps(self) -> tuple[App, ...]:
        words = [word for word in self.graph.package.split(".") if word not in _FILLER]
        return (App(self.graph.package, self._app_name or (words[-1] if words else self.graph.package)),)

    def restart(self, package: str) -> None:
        """Go to the page on which this task was launched, or else the app's first recorded page."""
        (app,) = self.apps()
        if package.casefold() not in (app.package.casefold(), app.name.casefold()):
            raise ActionRefused(f"{quote(package)} is not in this recording. It holds only {app.package}.")
        self._at = _Position(self._first if self._route else self.graph.start, trail=self.trail)

    def close(self) -> None:
        """A replay holds nothing open."""

    def _after(self, at: _Position, action: DeviceAction) -> _Position:
        if isinstance(action, Wait):
            return at
        if isinstance(action, OpenApp) and action.app.casefold() == self.apps()[0].name.casefold():
            action = OpenApp(self.graph.package)
        if isinstance(action, Tap) and (focused := self._focused(at, action)):
            return focused
        if isinstance(action, TypeText) and action.point is None and at.focus:
            # What is recorded on the page after the tap comes first, if the tap led to one.
            here = replace(action, point=(at.focus.tap.x, at.focus.tap.y), target=None)
            if moved := self._followed(at, action) or self._followed(at.focus.before, here):
                return moved
        elif moved := self._followed(at, action):
            return moved
        if isinstance(action, TypeText) and action.submit:
            return self._after(self._after(at, replace(action, submit=False)), Key("enter"))
        if action == _BACK and at.behind and not self._recorded_only:
            return _Position(at.behind[-1], at.behind[:-1], (*at.trail, Edge(at.page_id, _BACK, at.behind[-1])))
        raise NotRecorded(f"The recording holds no outcome for {describe(action)} on this page. Try another action.")

    def _followed(self, at: _Position, action: DeviceAction) -> _Position | None:
        edges = matching_edges(self.graph, at.page_id, action)
        return self._moved(at, max(edges, key=lambda edge: self._likelihood(at, edge))) if edges else None

    def _focused(self, at: _Position, tap: Tap) -> _Position | None:
        """The position after a tap on a field that is typed into from this page. None for any other tap."""
        page = self.graph.page(at.page_id)
        if not any(taps_field_of(tap, edge.action, page) for edge in self.graph.edges(at.page_id)):
            return None
        after = self._followed(at, tap) or at
        shown = self.graph.page(after.page_id)
        under = control_at(shown, tap.x, tap.y)
        if after is at or (shown.focused_field is None and under and under.role == "field"):
            shown = focused_at(shown, tap.x, tap.y)
        return replace(after, focus=_Focus(at, tap, shown))

    def _likelihood(self, at: _Position, edge: Edge) -> tuple[bool, bool]:
        canonical = self.graph.canonical
        outcome = canonical(edge.outcome)
        returns = edge.action == _BACK and outcome in map(canonical, at.behind[-1:])
        return returns, (canonical(at.page_id), outcome) in self._route

    def _moved(self, at: _Position, edge: Edge) -> _Position:
        outcome, trail = self.graph.page(edge.outcome), (*at.trail, edge)
        if isinstance(edge.action, OpenApp):
            return _Position(edge.outcome, (), trail)
        screens = (*at.behind, at.page_id)
        for depth in reversed(range(len(screens))):
            # A toggle or a scroll opens nothing, and a dialog's button closes what was above the screen it returns to.
            if compare(self.graph.page(screens[depth]), outcome).same_screen:
                return _Position(edge.outcome, screens[:depth], trail)
        return _Position(edge.outcome, at.behind[:-1] if edge.action == _BACK else screens, trail)


class _Positions:
    def __init__(self, device: RecordedDevice) -> None:
        self._device = device
        self._saved: dict[str, _Position] = {}

    def save(self, name: str) -> None:
        self._saved[name] = self._device._at

    def load(self, name: str) -> None:
        if name not in self._saved:
            raise DeviceError(f"There is no snapshot {quote(name)}. Save it first.")
        self._device._at = self._saved[name]

    def delete(self, name: str) -> None:
        self._saved.pop(name, None)
