"""Finding the controls of a map that fit a goal, by meaning. Nothing here reads the goal's grammar.

Only the names of controls and screens count: not what was typed or shown in a field, nor which controls were tried.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from backtrack_agent.maps.app_map import AppMap
from backtrack_agent.maps.model import Control
from backtrack_agent.maps.routes import Route, routes_from
from backtrack_agent.models.encoder import Encoder
from backtrack_agent.models.spans import keywords
from backtrack_agent.recovery.signs import leads_out
from backtrack_agent.recovery.words import plain, words
from backtrack_agent.screen.actions import Tap

# Two unrelated words have a cosine of up to about this.
_UNRELATED = 0.6
# A longer trail has more words by chance.
_A_HOP = 0.01
_LONGEST_NAME = 120
NAMED = 0.5
"""From this share of its words on, the goal is taken to name a label."""


@dataclass(frozen=True)
class Match:
    app_map: AppMap
    control: Control
    trail: tuple[str, ...]
    """The app, the way from its first screen, and the control."""
    fit: float


class Lookup:
    def __init__(self, goal: str, encoder: Encoder) -> None:
        self._goal, self._encoder = goal, encoder
        self._words = sorted(keywords(plain(goal)))
        self._likeness: dict[str, list[float]] = {}
        """For a word of the app, how surely it means each of the goal's."""
        self._cosines: dict[str, float] = {}

    def matches(self, app_map: AppMap) -> list[Match]:
        """Best first. A fit is how much of the goal the trail explains, how much of the control's own name the goal
        does, and how alike the two are as sentences."""
        ways = routes_from(app_map.start, lasting=True)
        controls = [control for control in app_map.controls() if _can_be_wanted(control)]
        self._learn((app_map.name, *(s.name for s in app_map.screens.values()), *map(name_of, app_map.controls())))
        above = {
            screen: tuple(map(name_of, self.through_named_rows(ways[screen]))) if screen in ways else (screen.name,)
            for screen in app_map.screens.values()
        }
        sentences = {control: ": ".join((*above[control.screen][-1:], name_of(control))) for control in controls}
        new = sorted({*sentences.values()} - self._cosines.keys())
        self._cosines.update(zip(new, self._encoder.similarities([self._goal], new)[0], strict=True))
        found = []
        for control in controls:
            trail = (app_map.name, *above[control.screen], name_of(control))
            explained = fmean(self.explained(trail) or [0])
            fit = (2 * explained + self.named(trail[-1]) + self._cosines[sentences[control]]) / 4
            found.append(Match(app_map, control, trail, max(0.0, fit - _A_HOP * len(above[control.screen]))))
        return sorted(found, key=lambda match: (-match.fit, len(match.trail), match.trail, match.control.id))

    def explained(self, texts: Iterable[str]) -> list[float]:
        """For each word of the goal, how surely one of the texts has it."""
        rows = [row for text in texts for row in self._rows(text)]
        return [max(column) for column in zip(*rows, strict=True)] or [0.0] * len(self._words)

    def named(self, label: str, explained: Sequence[float] | None = None) -> float:
        """The share of a label's words that the goal has, apart from those of its words that are `explained`."""
        left = [1 - known for known in explained or [0.0] * len(self._words)]
        return fmean([max(map(float.__mul__, row, left), default=0) for row in self._rows(label)] or [0])

    def through_named_rows(self, way: Route, avoid: Collection[Control] = ()) -> Route:
        """A route with the rows that the goal names, in place of others that open the same screen."""
        choices = ((hop, *(row for row in rows_like(hop) if row not in avoid)) for hop in way)
        return tuple(max(rows, key=lambda row: max(self.named(name_of(row)), NAMED - 0.01)) for rows in choices)

    def _rows(self, text: str) -> list[list[float]]:
        self._learn((text,))
        return [self._likeness[word] for word in keywords(plain(text))]

    def _learn(self, texts: Iterable[str]) -> None:
        if new := sorted({word for text in texts for word in keywords(plain(text)) if word not in self._likeness}):
            for word, cosines in zip(new, self._encoder.similarities(new, self._words), strict=True):
                self._likeness[word] = [
                    _likeness(word, other, cosine) for other, cosine in zip(self._words, cosines, strict=True)
                ]


def name_of(control: Control) -> str:
    return control.element.name[:_LONGEST_NAME] if control.element else control.label


def rows_like(hop: Control) -> list[Control]:
    """The other rows that open a hop's screen with other data, or can be expected to."""
    group = [row for row in hop.screen.controls.values() if row.group == hop.group and row is not hop]
    opened = [row.leads_to for row in group if row.effect]
    is_list_of_records = hop.leads_to and (hop.leads_to.varies or opened) and all(s is hop.leads_to for s in opened)
    alike = (row for row in group if row.leads_to is hop.leads_to or (is_list_of_records and row.effect is None))
    return [row for row in alike if hop.leads_to and hop.element and not row.missing]


def ends_a_form(name: str) -> bool:
    return name in words().save or name in words().confirm


def _can_be_wanted(control: Control) -> bool:
    """OK, Save and Back are what every form has, so no goal is about them."""
    element = control.element
    if element is None or control.missing or not isinstance(control.action, Tap):
        return False
    return not (ends_a_form(element.name) or element.name in words().decline or leads_out(element, control.page))


def _likeness(word: str, other: str, cosine: float) -> float:
    if word == other or word.isdigit() or other.isdigit():
        # To an encoder all numbers are much the same.
        return float(word == other or (word.isdigit() and word.lstrip("0") == other.lstrip("0")))
    return min(1.0, max(0.0, (cosine - _UNRELATED) / (1 - _UNRELATED)))
