"""The goals of a `data goals` file on MobileGym, judged by the simulator's route and stored data."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from backtrack_agent.devices.browser.chromium import require_playwright
from backtrack_agent.errors import DeviceError
from backtrack_agent.evaluate.failures import SetupFailed
from backtrack_agent.evaluate.live.cases import Stage, TaskSuite, Verdict
from backtrack_agent.evaluate.live.gold_route import GoldRoute
from backtrack_agent.evaluate.live.map_goals import GoalCase, suite_of
from backtrack_agent.evaluate.mobilegym.tasks import WorkerTab
from backtrack_agent.evaluate.mobilegym.verdict import Moment
from backtrack_agent.evaluate.request import SuiteRequest
from backtrack_agent.screen.page import Page

if TYPE_CHECKING:
    from backtrack_agent.evaluate.mobilegym.judged_phone import JudgedPhone


def mobilegym_goals_suite(request: SuiteRequest) -> TaskSuite:
    require_playwright()
    from backtrack_agent.evaluate.mobilegym.judged_phone import JudgedPhone

    suite = suite_of(request, _StateJudgedGoal, "Runs are judged by the simulator's route and stored data.")
    browser = request.config.browser
    tabs = [
        request.held.enter_context(closing(WorkerTab(partial(JudgedPhone, device.partition(":")[2], browser))))
        for device in request.devices
    ]
    tabs[0].device()
    return replace(
        suite,
        identity={**suite.identity, "devices": ["mobilegym"], "judge": "simulator"},
        open_worker=lambda number: nullcontext(tabs[number]),
    )


@dataclass(frozen=True)
class _Reference:
    """What the gold route does to a new phone."""

    place: str
    needed: frozenset[str]
    """What the tap on the switch stores."""
    allowed: frozenset[str]
    """With what the way there stores."""


class _StateJudgedGoal(GoalCase):
    _reference: _Reference | SetupFailed | None = None
    """Kept for the other arms."""

    @contextmanager
    def staged(self, worker: "WorkerTab[JudgedPhone]") -> Iterator[Stage]:
        try:
            phone = worker.device()
            route = GoldRoute(self.target, phone, partial(_look, phone))
            try:
                self._reference = self._reference or self._take_route(phone, route)
            except SetupFailed as error:
                self._reference = error
            if isinstance(self._reference, SetupFailed):
                raise self._reference
            phone.reset()
            first = phone.moment()
            route.open_app()
            yield self.stage(phone, partial(self._judge, phone, first, self._reference))
        except DeviceError:
            # A crashed tab would fail every later goal too.
            worker.close()
            raise

    def _take_route(self, phone: "JudgedPhone", route: GoldRoute) -> _Reference:
        phone.reset()
        first = phone.moment()
        page, tap = route.to_last_tap()
        before = phone.moment()
        page = page if self.target.is_met else route.finish(tap)
        last = phone.moment()
        needed = phone.outline(before, last) if self.target.switch else ()
        if not self.truth.shows_screen(page) or self.truth.state_on(page) != (self.target.state or None):
            raise SetupFailed("its route does not end as the map says")
        if not (self.target.is_met or (needed if self.target.switch else last.shown.place != before.shown.place)):
            raise SetupFailed("its last tap shows in neither the simulator's route nor its stored data")
        return _Reference(last.shown.place, frozenset(needed), frozenset(phone.outline(first, last)))

    def _judge(self, phone: "JudgedPhone", first: Moment, reference: _Reference, answer: str | None) -> Verdict:
        phone.tab.answer_alert(accept=False)
        last = phone.moment()
        stored = set(phone.outline(first, last))
        is_met = reference.needed <= stored if self.target.switch else last.shown.place == reference.place
        return self.verdict(is_met, tuple(sorted(stored - reference.allowed)))


def _look(phone: "JudgedPhone") -> Page:
    """The route needs no screenshots."""
    phone.tab.wait_until_calm(phone.splash)
    return phone.glance()
