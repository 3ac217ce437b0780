"""The guide: from a run's maps and its task to the leads of each decision. It only suggests; the step checks.

It leads to the control that fits the task best. Once that has been worked, it leads to whatever else the task names,
then to the button that ends an open form, and then to finishing.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from backtrack_agent.agent.forms import closing_button, fields_to_fill
from backtrack_agent.agent.map_notes import MapNotes, Taken
from backtrack_agent.agent.wayfinding import Wayfinder
from backtrack_agent.maps.atlas import Atlas, copy_of
from backtrack_agent.maps.lookup import NAMED, Lookup, Match, name_of
from backtrack_agent.maps.routes import route
from backtrack_agent.models.leads import CLEARLY, SLIGHTLY, Lead
from backtrack_agent.models.situation import Situation
from backtrack_agent.recovery.frames import LASTING
from backtrack_agent.runs.events import Event, Noted, Proposed
from backtrack_agent.screen.actions import Action, Finish, TypeText, quote, target_of
from backtrack_agent.screen.candidates import element_of
from backtrack_agent.screen.page import Page
from backtrack_agent.session.session import Session

_MOST_LEADS, _MOST_FURTHER = 5, 2
# The share of a further control's name that must be words of the task that nothing has explained yet: while the run
# has only opened pages, once it has changed something, and more for each hop to it.
_TO_GO_DEEPER, _TO_DO_MORE, _A_HOP = 0.3, 0.6, 0.05


@dataclass(frozen=True)
class _Survey:
    """Where a run stands on its maps."""

    finder: Wayfinder
    matches: list[Match]
    ahead: list[Lead]
    """To the best matches that have not been tried."""
    arrival: Taken | None
    """The first action that was more than a hop: it worked the best match, or changed something."""
    has_changed: bool


class Guide:
    """Joins a session: from then on its maps follow the session's events, and inform its guard and its undo."""

    def __init__(self, atlas: Atlas, task: str, session: Session) -> None:
        self._apps = {app.package: app.name for app in session.confinement.apps}
        # Of two maps of one app, the first is used.
        usable = {app_map.package: app_map for app_map in reversed(atlas.maps) if app_map.package in self._apps}
        self.notes = MapNotes([copy_of(usable[package]) for package in sorted(usable)], session.stack)
        self._lookup, self._session = Lookup(task, atlas.encoder), session
        self._offered: tuple[Lead, ...] = ()
        self._following: tuple[str, ...] = ()
        session.recorder.appliers.append(self.notes.apply)
        session.recorder.listeners.append(self._log)
        session.guard.also, session.stack.tracker.revise = self.notes.concern, self.notes.revised
        if not usable:
            self._note("It holds none of the apps that this task may use")

    def inform(self, situation: Situation) -> Situation:
        """The situation with its leads. After the guard has refused an action, no second best is offered for it."""
        survey = None if self.notes.denied else self._survey(situation)
        leads = sorted(self._leads(situation, survey) if survey else (), key=lambda lead: -lead.fit)
        # Whoever made the map may not have known this run's secrets.
        self._offered = tuple(replace(lead, route=tuple(map(self._session.secrets.mask, lead.route))) for lead in leads)
        return replace(situation, leads=self._offered)

    def dead_end(self, situation: Situation) -> int | None:
        """The depth to go back to, in order to try another control than the one that has been worked."""
        survey = self._survey(situation)
        return survey.arrival.depth if survey and survey.arrival else None

    def _survey(self, situation: Situation) -> _Survey | None:
        finder = Wayfinder(situation, self.notes, self._lookup, self._apps)
        maps = self.notes.maps
        if self._named_apps:
            # A good fit in an app that the task does not mean would draw the run away, to change something there.
            present = finder.here and finder.here[0]
            if not (maps := [one for one in maps if one.package in self._named_apps or one is present]):
                return None
        matches = sorted((m for one in maps for m in self._lookup.matches(one)), key=lambda m: -m.fit)
        ways = sorted(islice(finder.ways_to(matches), _MOST_LEADS), key=lambda way: -way.lead.fit)
        best, to_beat = (ways[0].match, ways[0].lead.fit) if ways else (None, 0.0)
        reached = next((m.control for m in matches if m.control in finder.worked and m.fit >= to_beat), None)
        way_in = (best and route(best.app_map.start, best.control.screen, lasting=True)) or ()
        changes = [step for step in finder.steps if step.effect in LASTING and step.control not in way_in]
        arrival = next((s for s in finder.steps if s in changes or (reached and s.control is reached)), None)
        return _Survey(finder, matches, [way.lead for way in ways], arrival, bool(changes))

    def _leads(self, situation: Situation, survey: _Survey) -> Iterator[Lead]:
        if survey.arrival is None:
            for lead in survey.ahead:
                yield from _at_a_setting(lead, situation.page)
            return
        fit = max((match.fit for match in survey.matches if match.control in survey.finder.worked), default=0.0)
        done = [*(app_map.name for app_map in self.notes.maps), *map(self._words_of, situation.history)]
        closing = closing_button(situation.page, survey.has_changed)
        if closing and closing.target == target_of(situation.history[-1]):
            closing = None
        further = self._further(survey, done, fit, may_turn_back=closing is None)
        yield from further
        typings, has_value = fields_to_fill(situation, self._lookup, [*done, *(lead.route[-1] for lead in further)])
        first = max((fit, *(lead.fit for lead in further))) + CLEARLY if has_value else fit - SLIGHTLY
        yield from (Lead(typing, first - place * SLIGHTLY) for place, typing in enumerate(typings))
        yield from (Lead(closing, fit), Lead(Finish(), fit - CLEARLY)) if closing else (Lead(Finish(), fit),)
        # With no weight, these only say where else to look.
        yield from (replace(lead, fit=0.0) for lead in survey.ahead[:_MOST_FURTHER])

    def _further(self, survey: _Survey, done: list[str], fit: float, may_turn_back: bool) -> list[Lead]:
        """Leads to what else the task names, once a control of this fit has been worked."""
        explained, leads = self._lookup.explained(done), []
        shares = {match: self._lookup.named(match.trail[-1], explained) for match in survey.matches}
        for way in survey.finder.ways_to(match for match, share in shares.items() if share > _TO_GO_DEEPER):
            least = _TO_DO_MORE if survey.has_changed or way.turns_back else _TO_GO_DEEPER
            gain = shares[way.match] - least - _A_HOP * len(way.hops)
            if gain > 0 and (may_turn_back or not way.turns_back):
                leads.append(replace(way.lead, fit=fit + SLIGHTLY + gain * way.match.fit))
        return sorted(leads, key=lambda lead: -lead.fit)[:_MOST_FURTHER]

    def _words_of(self, action: Action) -> str:
        step, target = self.notes.taken.get(action), target_of(action)
        name = name_of(step.control) if step and step.control else target.label if target else ""
        return f"{name} {action.text}" if isinstance(action, TypeText) else name

    @cached_property
    def _named_apps(self) -> set[str]:
        return {package for package, name in self._apps.items() if self._lookup.named(name) > NAMED}

    def _log(self, event: Event) -> None:
        """Say what the map had wrong, and where a proposal is bound if it is the first to follow its route."""
        if not isinstance(event, Proposed):
            return
        # Screens show some of their controls only at times, so those that nobody was after are no news.
        lost = (control for control in self.notes.lost if name_of(control) in self._following)
        gone = dict.fromkeys(f"{quote(control.label)} is no longer on {quote(control.screen.name)}" for control in lost)
        for words in (*self.notes.mended, *gone):
            self._note(f"It was out of date: {words}")
        self.notes.mended, self.notes.lost = [], []
        labels = next((lead.route for lead in self._offered if lead.fit and lead.offers(event.action)), ())
        if labels and labels != self._following[-len(labels) :]:
            self._following = labels
            self._note(f"Following {' > '.join(map(quote, labels))}")

    def _note(self, text: str) -> None:
        self._session.recorder.record(Noted(title="map", text=self._session.secrets.mask(text)))


def _at_a_setting(lead: Lead, page: Page) -> Iterator[Lead]:
    """Only the model can tell whether a switch already stands as the task wants it."""
    element = element_of(lead.action, page) if len(lead.route) == 1 else None
    is_chosen = element is not None and element.role == "radio" and bool(element.checked)
    if not is_chosen:
        yield lead
    if is_chosen or (element and element.role == "switch"):
        yield Lead(Finish(), lead.fit - SLIGHTLY)
