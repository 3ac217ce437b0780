"""Waiting for a page by watching it: until it has answered the last action and stopped changing, within limits."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from backtrack_agent.devices.clock import Clock
from backtrack_agent.screen.actions import DeviceAction, Key, TypeText, Wait
from backtrack_agent.screen.changes import Change, Diff
from backtrack_agent.screen.compare import compare, find_motion, needs_picture
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Motion, Page

# What disappears may be a passing message whose time was up.
_SLIGHT = ("keyboard", "focus", "moved", "disappeared")


@dataclass(frozen=True)
class SettleLimits:
    """All in seconds."""

    poll: float = 0.04
    """The pause between two looks."""
    rest: float = 0.0
    """That pause is at least this share of the time that the last look took."""
    quiet: float = 0.06
    """How long a page must stay as it is."""
    brief: float = 0.7
    """How long after an action to wait for more after a slight change, such as a field taking the focus."""
    tick: float = 1.15
    """How long to watch a number that changed, to see whether it ticks."""
    patience: float = 2.0
    """How long after an action a page that has not answered is given to."""
    fresh: float = 0.3
    """How long an observed page can be trusted to be still on the screen."""
    picture: float = 0.0
    """How long a screenshot stays good while nobody acts and the app's tree stays the same."""
    limit: float = 5.0
    """When to stop waiting, whatever the page does."""


@dataclass(frozen=True)
class _Sent:
    action: DeviceAction
    time: float
    package: str


class Settler:
    """Call `sent` after each action, and `observe` for the page.

    `read` takes one look. `glance`, if given, is a cheaper look with no screenshot, used while there is still
    something to wait for; the page that `observe` returns always comes from `read`.
    """

    def __init__(
        self,
        read: Callable[[], Page],
        clock: Clock,
        limits: SettleLimits | None = None,
        glance: Callable[[], Page] | None = None,
    ) -> None:
        self._read, self._glance, self._clock = read, glance or read, clock
        self._limits = limits or SettleLimits()
        self._sent: _Sent | None = None
        self._raw: Page | None = None
        self._page: Page | None = None
        """The latest look, with the motion known on its screen."""
        self._settled: Page | None = None
        """What `observe` last returned, unless an action has since gone unobserved."""
        self._pictured: tuple[Page, float] | None = None
        """What `observe` last returned, and until when a glance is enough to return it again."""
        self._looked_at = clock.now()
        self._tally = _Tally()

    def about_to_act(self) -> None:
        """Look again if time has passed, so that what changed while a model thought is not taken for an answer."""
        if (
            self._sent is None
            and self._settled is not None
            and self._clock.now() - self._looked_at > self._limits.fresh
        ):
            self._settled = self._look(whole=False)[0]

    def sent(self, action: DeviceAction, package: str = "") -> None:
        """Note that an action ran, or may have. `package` is the app that it should bring to the front."""
        self._pictured = None
        if isinstance(action, Wait):
            return
        if self._sent is not None:
            self._settled = None
        self._sent = _Sent(action, self._clock.now(), package)
        self._tally = _Tally()

    def forget(self) -> None:
        """Start afresh, as after loading a snapshot."""
        self._sent = self._raw = self._page = self._settled = self._pictured = None
        self._tally = _Tally()

    def observe(self) -> Page:
        """The page once it has settled, or as it is at the limit."""
        clock, limits = self._clock, self._limits
        deadline = clock.now() + limits.limit
        before = self._settled
        # With no action since the last page, one look that shows the same is enough.
        due = clock.now() if before is not None and self._sent is None else None
        recent = self._recent_page()
        while True:
            now = clock.now()
            last = now >= deadline or (due is not None and now >= due)
            page, changed = self._look(whole=last and recent is None)
            if recent is not None:
                if _differs_only_in_system_bars(page, recent):
                    self._settled = recent
                    return recent
                recent, last = None, False
            if now >= deadline or (last and not changed):
                break
            before, pause = before or page, max(limits.poll, limits.rest * (self._looked_at - now))
            if changed or due is None:
                due = min(deadline, max(clock.now() + limits.quiet, self._earliest_end(before, page, deadline)))
            if now < due:
                wait = due - clock.now()
                clock.sleep(wait + 1e-9 if wait < limits.poll * 2 else min(wait + 1e-9, pause))
        if now >= deadline:
            page = page.with_motion(self._tally.repeated() | Motion(_spinners(page)))
        self._sent, self._page, self._settled = None, page, page
        self._pictured = page, clock.now() + limits.picture
        return page

    def _recent_page(self) -> Page | None:
        """The last page, if it is recent and any change to it would show in its tree."""
        page, good_until = self._pictured or (None, 0.0)
        return page if page is not None and self._clock.now() < good_until and not needs_picture(page) else None

    def _look(self, whole: bool) -> tuple[Page, bool]:
        """The page now, and whether it differs from the look before by more than known motion."""
        previous = self._page
        whole = whole or self._glance is self._read or (previous is not None and needs_picture(previous))
        raw = self._read() if whole else self._glance()
        self._looked_at = self._clock.now()
        if raw is self._raw and previous is not None:
            return previous, False
        page, changed = raw, True
        if previous is not None:
            diff = compare(previous, raw)
            first_picture = previous.picture is None and raw.picture is not None
            changed = not diff.same or (first_picture and needs_picture(raw))
            if not diff.same_screen:
                self._tally = _Tally()
            else:
                if diff.of_kind("text", "input", "pixels"):
                    self._tally.add(diff, find_motion(previous, raw), self._clock.now())
                page = raw.with_motion(previous.motion | self._tally.moving())
        self._raw, self._page = raw, page
        return page, changed

    def _earliest_end(self, before: Page, page: Page, deadline: float) -> float:
        """Until when this page should be watched even if it stays as it is."""
        if _spinners(page) - page.motion.slots:
            return deadline
        limits, sent = self._limits, self._sent
        diff = compare(before, page)
        slight = [change for change in diff.details if _is_slight(change, sent)]
        answered = not diff.same_screen or len(slight) < len(diff.details)
        numbers = not answered and any(_is_number(change) for change in slight)
        end = self._clock.now() + limits.tick if numbers else 0.0
        if sent is None:
            return end
        if (sent.package and page.package != sent.package) or _is_starting(before, page, sent):
            wait = limits.limit
        elif answered:
            typed = isinstance(sent.action, TypeText) and diff.same_screen and not sent.action.submit
            wait = limits.brief if (typed and not page.keyboard) or _is_blank(page) else 0.0
        elif numbers or any(_is_all_to_expect(change, sent.action) for change in slight):
            wait = limits.brief
        else:
            wait = limits.patience
        return max(end, sent.time + wait)


class _Tally:
    """When each label and each part of the picture changed since the last action."""

    def __init__(self) -> None:
        self._slots: defaultdict[str, list[float]] = defaultdict(list)
        self._cells: defaultdict[Rect, list[float]] = defaultdict(list)
        self._wordy: set[str] = set()

    def add(self, diff: Diff, motion: Motion, now: float) -> None:
        self._wordy.update(change.after.slot for change in diff.details if change.after and not _is_number(change))
        for slot in motion.slots:
            self._slots[slot].append(now)
        for cell in motion.cells:
            self._cells[cell].append(now)

    def moving(self) -> Motion:
        """What keeps changing. "Save", "Saving", "Saved" does not, and nor does a fling that lasts a second."""
        slots = (slot for slot, times in self._slots.items() if _lasts(times, 3 if slot in self._wordy else 2, 0.8))
        return Motion(frozenset(slots), frozenset(cell for cell, times in self._cells.items() if _lasts(times, 3, 2.0)))

    def repeated(self) -> Motion:
        """What changed more than once on a page that never came to rest."""
        return Motion(cells=frozenset(cell for cell, times in self._cells.items() if len(times) > 1))


def _lasts(times: list[float], count: int, seconds: float) -> bool:
    return len(times) >= count and times[-1] - times[0] >= seconds


def _spinners(page: Page) -> frozenset[str]:
    return frozenset(e.slot for e in page.elements if e.role == "progress" and not e.value)


def _differs_only_in_system_bars(page: Page, other: Page) -> bool:
    """Their clock and icons change all the time. A window that comes, goes or grows does count."""
    first, second = (
        (one.size, one.keyboard, one.windows.content, {(window.package, window.bounds) for window in one.tree or ()})
        for one in (page, other)
    )
    return first == second


def _is_blank(page: Page) -> bool:
    return page.tree is not None and all(element.role in ("image", "list") for element in page.elements)


def _is_starting(before: Page, page: Page, sent: _Sent) -> bool:
    """Whether this may be a splash screen: a page that has gone blank, or an app that opens with nothing to use."""
    if page.tree is not None and (sent.package or page.package != before.package):
        return not any(element.tappable or element.role == "field" for element in page.elements)
    return _is_blank(page) and not _is_blank(before)


def _is_number(change: Change) -> bool:
    """Whether only the digits of a label changed, as they do when it ticks."""
    if change.kind not in ("text", "input") or change.before is None or change.after is None:
        return False
    old, new = ([c for c in e.name + e.value if c.isalpha()] for e in (change.before, change.after))
    return change.after.role not in ("field", "slider") and old == new


def _is_slight(change: Change, sent: _Sent | None) -> bool:
    """Whether the real outcome may be still to come after this change."""
    submitted = sent is not None and isinstance(sent.action, TypeText) and sent.action.submit
    return change.kind in _SLIGHT or _is_number(change) or (submitted and change.kind == "input")


def _is_all_to_expect(change: Change, action: DeviceAction) -> bool:
    """A tap on a field only focuses it and Back only closes a keyboard. One that closes on Save is a prelude."""
    if change.kind == "disappeared":
        return True
    if isinstance(action, Key) and action.name == "back":
        return change.kind == "keyboard"
    if isinstance(action, TypeText) and action.submit:
        return False
    if change.kind == "focus":
        return change.after is not None and change.after.node.focused
    return change.kind == "keyboard" and change.bounds is not None
