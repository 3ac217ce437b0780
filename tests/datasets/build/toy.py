"""A recorded app of five pages, with tasks to open one of them."""

from dataclasses import replace
from unittest.mock import patch

from backtrack_agent.datasets.build import recorded
from backtrack_agent.datasets.build.builder import build
from backtrack_agent.datasets.build.records import SETS, BuildSettings, rows_file
from backtrack_agent.datasets.episodes import Episode, Step
from backtrack_agent.datasets.sources import Source
from backtrack_agent.devices.graph import Edge, MergedGraph
from backtrack_agent.models.scripted import ScriptedModel
from backtrack_agent.screen.actions import Finish
from tests.models.pages import make_page, offered

NAMES = ("Alpha", "Beta", "Gamma", "Delta")
SIZE = (96, 192)


class Preferring(ScriptedModel):
    """Ranks by fixed chances, whatever the task. The reflector has its own, if they are given."""

    def __init__(self, chances, reflecting=None, **scripts):
        super().__init__(ranks=True, **scripts)
        self._chances = {"generator": chances, "reflector": reflecting or chances}

    def rank(self, prompt, choices):
        return [self._chances[prompt.role].get(choice, 0.001 * (choice == "finish")) for choice in choices]


def graph_of(pages, links):
    """`links` are (page, label, page)."""
    edges = [Edge(source, offered(pages[source], f'tap "{label}"'), outcome) for source, label, outcome in links]
    return MergedGraph("com.example.settings", next(iter(pages)), pages, edges)


def episode_of(graph, goal, route, name="1", split="", app="toy"):
    """`route` is pages with the labels between them."""
    steps = []
    for page, label in zip(route[::2], [*route[1::2], None], strict=True):
        action = offered(graph.page(page), f'tap "{label}"') if label else Finish()
        steps.append(Step(str(len(steps)), action, lambda page=page: graph.page(page), page))
    return Episode(name, goal, tuple(steps), app, split=split, graph=graph, goal_pages=(route[-1],))


def toy_episodes(train=16, validation=4, with_graph=True):
    """The tasks ask for Alpha and Beta in turn."""
    pages = {"Home": make_page("Home", *NAMES, size=SIZE)}
    pages |= {name: make_page(name, *[("text", f"{name} {n}") for n in range(3)], size=SIZE) for name in NAMES}
    graph = graph_of(pages, [("Home", name, name) for name in NAMES])
    episodes = [
        episode_of(graph, f"Open the {name}", ["Home", name, name], str(at), "train" if at < train else "val")
        for at in range(train + validation)
        for name in [NAMES[at % 2]]
    ]
    return episodes if with_graph else [replace(episode, graph=None) for episode in episodes]


def build_from(episodes, out, model=None, guide=None, report=lambda done: None, **settings):
    class Listed(Source):
        def episodes(self):
            return iter(episodes)

    with patch.object(recorded, "open_source", lambda _: Listed(())):
        return build(BuildSettings(source="toy", **settings), out, model, guide, report)


def rows_of(folder, name, split="train"):
    lines = rows_file(folder, name, split).read_bytes().splitlines()
    return [SETS[name].model_validate_json(line) for line in lines]
