"""Looking a goal up in a map."""

import sys
from dataclasses import replace

import pytest

from backtrack_agent import InputError, load_atlas
from backtrack_agent.datasets.recordings import open_recording
from backtrack_agent.devices.graph import MergedGraph
from backtrack_agent.maps.atlas import copy_of
from backtrack_agent.maps.graphs import map_of_graph
from backtrack_agent.maps.lookup import Lookup
from backtrack_agent.models.encoder import load_encoder
from tests.datasets.apps import write_droidtask
from tests.maps.meanings import WordEncoder
from tests.maps.sketch import control, named


def best(app_map, goal, encoder=None):
    return Lookup(goal, encoder or WordEncoder()).matches(app_map)[0].trail[1:]


@pytest.mark.parametrize(
    ("goal", "trail"),
    [
        ("I want the night theme", ("Display", "Dark theme")),
        ("打开深色主题", ("Display", "Dark theme")),
        ("ＦＯＮＴＳ 😀", ("Display", "Fonts")),
        ("Open the legal page", ("About", "Licences")),
        ("Show the birthday of Hal", ("People", "Hal", "Birthday")),
    ],
)
def test_the_best_match_goes_by_meaning_and_by_the_way_to_it(app_map, goal, trail):
    assert best(app_map, goal) == trail


def test_a_goal_with_no_words_fits_nothing(app_map):
    assert {match.fit for match in Lookup("?!", WordEncoder()).matches(app_map)} == {0}


def test_having_been_tried_earns_a_control_nothing(app_map):
    def fits():
        return [(match.trail, match.fit) for match in Lookup("dark theme", WordEncoder()).matches(app_map)]

    before, switch = fits(), control(app_map, "Display", "Dark theme")
    assert switch.effect == "edit"
    switch.effect = None
    assert fits() == before


def test_the_order_of_recording_makes_no_other_map(tmp_path):
    write_droidtask(tmp_path)
    graph = open_recording(tmp_path).graph
    pages = {name: graph.page(name) for name in graph.page_ids()}
    edges = [replace(edge) for name in pages for edge in graph.edges(name)]
    backwards = MergedGraph(graph.package, graph.start, dict(reversed(pages.items())), reversed(edges))
    one, other = (
        [(c.id, c.leads_to and c.leads_to.id) for c in map_of_graph(g).controls()] for g in (graph, backwards)
    )
    assert len(one) > 3 and one == other


def test_a_copy_is_mended_alone(app_map):
    mine = copy_of(app_map)
    hop = control(mine, "Home", "Display")
    assert hop.leads_to is named(mine, "Display") is not named(app_map, "Display")
    assert hop.screen.page is app_map.start.page
    hop.missing = True
    assert not control(app_map, "Home", "Display").missing


def test_a_missing_extra_and_a_wrong_encoder_are_named(explored, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="name is empty"):
        load_atlas(explored[1], " ")
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(InputError, match=r"--map\) needs the local extra.*pip install"):
        load_atlas(explored[1])


@pytest.mark.slow
def test_the_default_encoder_crosses_wordings_and_languages(app_map, tmp_path):
    encoder = load_encoder()
    for goal in ("Make the screen dark", "Aktiviere das dunkle Design", "打开深色主题"):
        assert best(app_map, goal, encoder) == ("Display", "Dark theme")
    with pytest.raises(InputError, match="is not a model"):
        load_encoder(str(tmp_path))
