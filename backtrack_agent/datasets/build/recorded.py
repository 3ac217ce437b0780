"""Labelling actions on recorded episodes. Outcomes come from the page graph where there is one."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from backtrack_agent.datasets.build.labelling import ActionLabel, EpisodeToBuild
from backtrack_agent.datasets.build.records import BuildSettings, Split
from backtrack_agent.datasets.build.splits import Splitter
from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.datasets.readers import goals
from backtrack_agent.datasets.sources import open_source
from backtrack_agent.devices.graph import does_the_same, lands_in, matching_edges, shortest_paths
from backtrack_agent.errors import InputError, PageError
from backtrack_agent.recovery.guard import Guard
from backtrack_agent.screen.actions import Action, DeviceAction, Finish, Key, LongPress, Swipe, Tap, TypeText, point_of
from backtrack_agent.screen.candidates import aim
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page

_BACK = Key("back")
# A search for the goal gives up after this many pages.
_MOST_PAGES = 300


def recorded_episodes(settings: BuildSettings, problems: Problems) -> Iterator[EpisodeToBuild]:
    """The source is read twice: once for its apps and goals, which decide the splits, and once for its pages."""
    source = open_source(settings.source)
    is_split_by_target = goals.NAME in source.formats
    if is_split_by_target and (settings.split_by != "auto" or settings.test_apps):
        raise InputError("Another split would train on the file's test targets. Leave out --split-by and --test-app.")
    splitter = Splitter(source.episodes(), settings, lends=not is_split_by_target)
    return _in_splits(replace(source, problems=problems).episodes(), splitter, settings, problems)


def _in_splits(
    episodes: Iterator[Episode], splitter: Splitter, settings: BuildSettings, problems: Problems
) -> Iterator[EpisodeToBuild]:
    counts: Counter[Split] = Counter()
    for episode in episodes:
        split = splitter.split_of(episode)
        if split is None:
            problems.add(episode.key, "left out, since its goal is also in a held-out split")
        elif episode.steps and counts[split] != settings.most_episodes(split):
            counts[split] += 1
            yield EpisodeToBuild(episode.key, split, episode.app or episode.subset, partial(RecordedTask, episode))


class RecordedTask:
    apps: tuple[str, ...] = ()
    branches = False

    def __init__(self, episode: Episode) -> None:
        self.task = episode.goal
        self._episode, self._graph = episode, episode.graph
        self._at = 0
        self._astray: Page | None = None
        """The page after a wrong turn, from which Back returns to the route."""
        self._distances: dict[str, int | None] = {}

    def page(self) -> Page:
        return self._astray or self._episode.steps[self._at].page

    def right(self) -> tuple[Action, ...]:
        if self._astray:
            return (_BACK,)
        step = self._episode.steps[self._at]
        gold = aim(step.action, step.page)
        edges = self._graph.edges(step.page_id) if self._graph and step.page_id else ()
        on_screen = (e.action for e in edges if not (at := point_of(e.action)) or step.page.bounds.contains(*at))
        others = (action for action in on_screen if not self._is_gold(action))
        return gold, *(a for a in others if (label := self._label_by_graph(a)) and label.helped)

    def has_outcome(self, action: DeviceAction) -> bool:
        if self._astray:
            return action == _BACK
        return self._outcome_id(action) is not None or self._follows_route(action)

    def outcome(self, action: DeviceAction) -> Page | None:
        if self._astray:
            return self._episode.steps[self._at].page if action == _BACK else None
        if self._follows_route(action):
            return self._episode.steps[self._at + 1].page
        page_id = self._outcome_id(action)
        try:
            return self._graph.page(page_id) if self._graph and page_id else None
        except PageError:
            return None

    def label(self, action: Action, outcome: Page | None) -> ActionLabel | None:
        if self._astray:
            return ActionLabel(True, "way_back") if action == _BACK else None
        if self._is_gold(action):
            return ActionLabel(True, "gold_action")
        if isinstance(action, Swipe) and self._episode.steps[self._at].any_direction:
            return None
        if isinstance(action, Finish) and self._distance(self._episode.steps[self._at].page_id) == 0 and self._at:
            # The goal page can also lie on the way, so the recording cannot say whether the task is done.
            return None
        return self._label_by_graph(action)

    def advance(self, action: DeviceAction) -> bool:
        if self._astray:
            self._astray = None
        elif self._is_gold(action):
            if self._at + 1 == len(self._episode.steps):
                return False
            self._at += 1
        else:
            outcome = self.outcome(action)
            if outcome is None or isinstance(action, Key) or compare(self.page(), outcome).same_screen:
                return False
            self._astray = outcome
        return True

    def _is_gold(self, action: Action) -> bool:
        step = self._episode.steps[self._at]
        gold = aim(step.action, step.page)
        if isinstance(action, Finish) and isinstance(gold, Finish) and gold.answer is None:
            return action.gave_up == gold.gave_up
        if (
            isinstance(action, Tap | LongPress)
            and action.kind == gold.kind
            and lands_in(step.page, action, step.touched)
        ):
            return True
        return does_the_same(step.page, action, gold)

    def _follows_route(self, action: Action) -> bool:
        """Whether the outcome is the next step's page. Never with no graph: only gold actions would have one."""
        return self._graph is not None and self._at + 1 < len(self._episode.steps) and self._is_gold(action)

    def _outcome_id(self, action: Action) -> str | None:
        page_id = self._episode.steps[self._at].page_id
        edges = matching_edges(self._graph, page_id, action) if self._graph and page_id else []
        return self._graph.canonical(edges[0].outcome) if self._graph and edges else None

    def _label_by_graph(self, action: Action) -> ActionLabel | None:
        steps, graph = self._episode.steps, self._graph
        outcome = self._outcome_id(action)
        # Typing and toggling can leave a state that a page's id does not tell apart.
        if graph is None or outcome is None or isinstance(action, TypeText) or self._at + 1 == len(steps):
            return ActionLabel(False, "not_gold_action")
        here, wanted = (
            graph.canonical(step.page_id) if step.page_id else "" for step in steps[self._at : self._at + 2]
        )
        before, after = self._distance(here), self._distance(outcome)
        if outcome == wanted != here:
            if Guard("allow").concern(self.page(), aim(steps[self._at].action, self.page())):
                # No and Yes both close a question about deleting, and the page need not show which was chosen.
                return None
            # Cancel and OK often lead to one page. Only if the route is a shortest one is it the page that matters.
            return ActionLabel(True, "equivalent_page") if before == len(steps) - 1 - self._at else None
        if before is None or after is None or after >= before:
            return ActionLabel(False, "not_gold_action")
        return ActionLabel(True, "other_route") if before == len(steps) - 1 - self._at else None

    def _distance(self, page_id: str) -> int | None:
        """The fewest recorded actions from a page to a goal page."""
        graph, steps = self._graph, self._episode.steps
        if graph is None or not page_id:
            return None
        if page_id not in self._distances:
            ends = {graph.canonical(goal) for goal in (*self._episode.goal_pages, steps[-1].page_id) if goal}
            paths = islice(shortest_paths(graph, page_id, len(steps)), _MOST_PAGES)
            lengths = (len(path) for path in paths if graph.canonical(path[-1].outcome) in ends)
            self._distances[page_id] = 0 if graph.canonical(page_id) in ends else next(lengths, None)
        return self._distances[page_id]
