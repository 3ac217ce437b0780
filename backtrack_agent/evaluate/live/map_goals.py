"""The goals of a `data goals` file, on any device, judged by the page."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import cast

from backtrack_agent.datasets.build.records import SPLITS
from backtrack_agent.datasets.goals.goal_file import Goal, read_goals
from backtrack_agent.datasets.goals.targets import name_of
from backtrack_agent.devices.protocol import Device, traits_of
from backtrack_agent.errors import DeviceError, InputError, PageError
from backtrack_agent.evaluate.failures import SetupFailed
from backtrack_agent.evaluate.live.cases import Stage, TaskCase, TaskSuite, Verdict, in_turns
from backtrack_agent.evaluate.live.gold_route import GoldRoute
from backtrack_agent.evaluate.live.map_truth import MapTruth
from backtrack_agent.evaluate.live.user_tasks import Opener, on_devices
from backtrack_agent.evaluate.request import SuiteRequest
from backtrack_agent.screen.actions import quote
from backtrack_agent.screen.page import Page
from backtrack_agent.textfiles import expanded

_WITH_A_MAP = "The agent had a map. If the goals were derived from it, it holds the route to each of them."


def goals_suite(request: SuiteRequest) -> TaskSuite:
    suite = suite_of(request, _PageJudgedGoal, "Runs are judged by the page, so their side effects are not known.")
    # The seed only orders the goals. The virtual phone stays the one that `explore` mapped.
    return on_devices(suite, replace(request, seed=0))


def suite_of(request: SuiteRequest, case_of: Callable[[Goal], TaskCase], note: str) -> TaskSuite:
    assert request.goals is not None
    if (split := request.split or "test") not in SPLITS:
        raise InputError(f"A file of goals has no split {split!r}. Use one of: {', '.join(SPLITS)}.")
    if not (goals := [goal for goal in read_goals(expanded(request.goals)) if goal.entry.split == split]):
        raise InputError(f"{request.goals} has no goal in the {split} split. Give another --split.")
    asked = [(goal.target.key, goal.target.state, goal.entry.wordings[0]) for goal in goals]
    content = hashlib.sha256(ascii(asked).encode()).hexdigest()[:16]
    return TaskSuite(
        in_turns(list(map(case_of, goals)), request.seed),
        {"name": request.goals.name, "content": content, "split": split, "seed": request.seed},
        (note, _WITH_A_MAP) if request.config.map.path else (note,),
        limit=request.limit,
        needs_finish=True,
    )


class GoalCase:
    def __init__(self, goal: Goal) -> None:
        self.target, self.truth = goal.target, MapTruth(goal.target)
        self.key, self.group = goal.target.key, goal.target.app.app_map.name
        self.wording, self._kind = goal.entry.wordings[0], goal.entry.kind

    def stage(self, device: Device, check: Callable[[str | None], Verdict]) -> Stage:
        watched = _WatchedDevice(device)
        return Stage(self.wording, cast(Device, watched), check, lambda: self.truth.at(watched.page), kind=self._kind)

    def verdict(self, is_met: bool, side_effects: tuple[str, ...] | None = None) -> Verdict:
        target = self.target
        wanted = f"{quote(name_of(target.switch or target.route[-1]))} is {target.state or 'open'}"
        return Verdict(is_met and not side_effects, None, () if is_met else (wanted,), side_effects, is_met)


class _WatchedDevice:
    """Keeps the page that the agent saw last, so that the truth needs no look of its own."""

    page: Page

    def __init__(self, device: Device) -> None:
        self._device = device

    def observe(self) -> Page:
        self.page = self._device.observe()
        return self.page

    def __getattr__(self, name: str) -> object:
        return getattr(self._device, name)


class _PageJudgedGoal(GoalCase):
    @contextmanager
    def staged(self, worker: Opener) -> Iterator[Stage]:
        """The route is taken first, so that a goal which the app no longer allows is not held against the agent."""
        with worker(self.wording) as device:
            route = GoldRoute(self.target, device, device.observe)
            stage, found = self.stage(device, partial(self._judge, route, device)), None
            if self.target.switch:
                opposite = "off" if self.target.state == "on" else "on"
                found = self._set_switch(route, self.target.state if self.target.is_met else opposite)
            elif not self.truth.shows_screen(route.finish(route.to_last_tap()[1])):
                raise SetupFailed("its route does not end on the map's screen")
            try:
                route.open_app()
                yield stage
            finally:
                try:
                    if found and traits_of(device).persistent:
                        self._set_switch(route, found)
                except (DeviceError, PageError, SetupFailed) as error:
                    stage.warnings.append(f"The switch of {quote(self.wording)} was not put back: {error}")

    def _judge(self, route: GoldRoute, device: Device, answer: str | None) -> Verdict:
        page = device.observe()
        if not self.target.switch:
            return self.verdict(self.truth.shows_screen(page))
        state = self.truth.state_on(page) if self.truth.shows_screen(page) else None
        try:
            return self.verdict((state or self.truth.state_on(route.to_last_tap()[0])) == self.target.state)
        except SetupFailed:
            # It could be reached before the run.
            return self.verdict(False)

    def _set_switch(self, route: GoldRoute, state: str) -> str | None:
        """Gives the state that it was found in."""
        page, tap = route.to_last_tap()
        if (found := self.truth.state_on(page)) != state and self.truth.state_on(route.finish(tap)) != state:
            raise SetupFailed(f"its switch does not turn {state}")
        return found
