"""Comparing what two of MobileGym's pages show, from the DOM alone. Neither the page reader nor `compare` is used."""

import re
from collections import Counter
from collections.abc import Set
from dataclasses import dataclass
from datetime import datetime

SCROLL_TOLERANCE = 24
"""In CSS pixels, of the screen's 800."""
_TIME = re.compile(r"\b(\d\d?):(\d\d)\b(?!:)")
_GENERATED = re.compile(r"[\w-]*\d{9,}[\w-]*")
_TICKING = re.compile(r"\d+")


@dataclass(frozen=True)
class Shown:
    app: str
    """Empty on the home screen."""
    route: str
    visible: tuple[str, ...] = ()
    """A line for each text, field and small coloured mark that is in front."""
    drawn: tuple[str, ...] = ()
    """The same for what is covered or scrolled away."""
    scrolls: tuple[tuple[int, int], ...] = ()
    """Of each list in front that is not at its start."""
    keyboard: bool = False
    now: float = 0
    """The phone's clock, in milliseconds."""

    @property
    def place(self) -> str:
        return f"{self.app or 'home'} {_GENERATED.sub('#', self.route)}".strip()


def page_differences(target: Shown, page: Shown, ticking: Set[str] = frozenset()) -> tuple[str, ...]:
    """How a page differs from the target. `ticking` comes from `ticking_between`."""
    if target.place != page.place:
        return (f"on {page.place}, not {target.place}",)
    differences = []
    wanted, found = (_scrolls(one, max(len(target.scrolls), len(page.scrolls))) for one in (target, page))
    distance = max(
        (abs(a - b) for pair in zip(wanted, found, strict=True) for a, b in zip(*pair, strict=True)), default=0
    )
    if distance > SCROLL_TOLERANCE:
        differences.append(f"scrolled to {list(page.scrolls)}, not {list(target.scrolls)}")
    missing, extra = Counter(target.visible), Counter(page.visible)
    missing, extra = missing - extra, extra - missing
    # A slight scroll or a keyboard hides some of the page, which is still there.
    if distance > 0 or target.keyboard != page.keyboard:
        missing, extra = missing - Counter(page.drawn), extra - Counter(target.drawn)
    minutes = int(page.now // 60_000 - target.now // 60_000)
    later = Counter(_advanced(line, minutes) for line in missing.elements())
    missing = Counter(line for line in missing.elements() if _advanced(line, minutes) not in extra)
    # A modification time is noise on the page, as it is in the state.
    stamps = {f"{datetime.fromtimestamp(target.now / 1000 + 60 * late):%H:%M}" for late in range(minutes + 1)}
    restamped = {_shape(line) for line in extra if line.startswith("text") and any(at in line for at in stamps)}
    ticking = {*ticking, *(restamped & set(map(_shape, missing)))}
    for word, lines in (("missing", missing), ("extra", extra - later)):
        differences += [f"{word} {line}" for line in lines if _shape(line) not in ticking]
    return tuple(differences)


def ticking_between(earlier: Shown, later: Shown) -> set[str]:
    """The lines whose numbers changed with nobody acting, such as a stopwatch's, with the numbers left out."""
    gone, came = set(earlier.visible) - set(later.visible), set(later.visible) - set(earlier.visible)
    return set(map(_shape, gone)) & set(map(_shape, came))


def _shape(line: str) -> str:
    what, _, colour = line.rpartition(" in ")
    return f"{_TICKING.sub('#', what)} in {colour}" if what else line


def _scrolls(page: Shown, count: int) -> list[tuple[int, int]]:
    """A list at its start is not reported, so one that is nearly there is put last."""
    moved = sorted(page.scrolls, key=lambda scroll: max(map(abs, scroll)) <= SCROLL_TOLERANCE)
    return moved + [(0, 0)] * (count - len(moved))


def _advanced(line: str, minutes: int) -> str:
    """A line as it would be some minutes later, if it is a clock."""

    def advance(time: re.Match[str]) -> str:
        hour, minute = divmod(int(time[1]) * 60 + int(time[2]) + minutes, 60)
        return f"{hour:0{len(time[1])}}:{minute:02}"

    return _TIME.sub(advance, line) if line.startswith("text") else line
