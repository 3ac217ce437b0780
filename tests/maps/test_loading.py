"""Stored maps, and maps of recorded apps."""

import shutil

import pytest

from backtrack_agent import InputError, Session, connect
from backtrack_agent.datasets.app_maps import load_maps
from backtrack_agent.datasets.sources import open_source
from backtrack_agent.maps.routes import routes_from
from backtrack_agent.maps.travel import travel
from tests.datasets.apps import write_droidtask, write_mobile3m
from tests.maps.sketch import PACKAGE, named


def test_a_folder_of_maps_and_recordings_loads_and_each_screen_can_be_reached(explored, tmp_path):
    shutil.copytree(explored[1], tmp_path / "a map")
    write_droidtask(tmp_path / "b crawl")
    write_mobile3m(tmp_path / "c")
    maps = load_maps(tmp_path)
    assert len(maps) >= 3 and maps[0].package == PACKAGE
    for app_map, folder in zip(maps, ("a map", "b crawl"), strict=False):
        goals = list(routes_from(app_map.start))
        assert len(goals) > 1
        for goal in goals:
            with connect(f"recorded:{tmp_path / folder}") as device, Session(device) as session:
                trip = travel(session, app_map, goal)
            assert trip.arrived, (goal.name, trip.reason)


def test_a_map_is_a_source_of_episodes(explored):
    source = open_source(explored[1])
    goals = [episode.goal for episode in source.episodes()]
    assert source.formats == ["map"] and source.problems.named == []
    assert 'Find "Licences" on the "About" page and choose it' in goals


def test_ids_are_the_same_on_each_load(explored, app_map):
    (again,) = load_maps(explored[1] / "map.jsonl")
    assert [control.id for control in again.controls()] == [control.id for control in app_map.controls()]
    assert named(again, "Display").id == "display"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda lines: [lines[0].replace('"version": 1', '"version": 2'), *lines[1:]], "Upgrade"),
        (lambda lines: lines[1:], "does not begin as a map"),
        (lambda lines: lines[:1], "no screens yet"),
        (lambda lines: [line for line in lines if '"sample"' not in line], "lost lines"),
        (lambda lines: [*lines[:3], "[]\n", *lines[3:]], "line 4"),
        (lambda lines: [line.replace("pages/0000", "../0000") for line in lines], "page pages/0000"),
        (lambda lines: [line for line in lines for _ in range(1 + ("0001.xml" in line))], "page pages/0002"),
        (lambda lines: lines * 2, "more than one map"),
    ],
)
def test_a_damaged_map_is_named(explored, tmp_path, damage, message):
    path = shutil.copytree(explored[1], tmp_path / "map") / "map.jsonl"
    path.write_text("".join(damage(path.read_text(encoding="utf-8").splitlines(keepends=True))), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        load_maps(path.parent)


def test_a_damaged_or_lost_page_is_named(explored, tmp_path):
    page = shutil.copytree(explored[1], tmp_path / "map") / "pages" / "0001.xml"
    page.write_bytes(page.read_bytes()[:100])
    with pytest.raises(InputError, match=r"0001\.xml is damaged"):
        load_maps(tmp_path)
    page.unlink()
    with pytest.raises(InputError, match=r"lacks its page pages/0001\.xml"):
        load_maps(tmp_path)


def test_what_is_no_map_is_refused(tmp_path):
    absent = (tmp_path / "gone", "~no such user/maps", "long" * 100)
    for where, message in ((tmp_path, "holds no map"), *((path, "does not exist") for path in absent)):
        with pytest.raises(InputError, match=message):
            load_maps(where)
