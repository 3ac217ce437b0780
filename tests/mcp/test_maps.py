"""`screens` and `go_to`."""

from functools import partial

import pytest

from backtrack_agent import Agent, Session
from backtrack_agent.maps.app_map import AppMap
from backtrack_agent.maps.travel import act_and_learn
from backtrack_agent.models.dialects.native import parse
from tests.maps.meanings import Ignorant, WordEncoder
from tests.maps.sketch import PACKAGE, Sketch, control
from tests.mcp.serving import served

pytestmark = pytest.mark.anyio


def map_of(device, *actions, name="Sketch"):
    app_map = AppMap(PACKAGE, name)
    with Session(device) as session:
        for action in actions:
            assert act_and_learn(session, app_map, parse(action, session.page).action).ran
    return app_map


@pytest.fixture
def maps():
    return [map_of(Sketch(), 'tap "Sound"', "press back", 'tap "Display"', 'tap "Fonts"')]


async def test_it_lists_the_screens_goes_to_one_and_can_be_undone(maps, tmp_path):
    device = Sketch()
    async with served(device, tmp_path, maps=maps) as call:
        assert [line.split()[0] for line in (await call("screens")).splitlines()] == [
            f'"{name}"' for name in ("home", "sound", "display", "fonts")
        ]
        assert (await call("screens", containing="DARK")).startswith('"display" has "Dark theme", ')
        assert "Give one that `screens` lists" in await call("go_to", screen="Teleport") and device.sent == []
        reply = await call("go_to", screen="Fonts")
        assert reply.startswith('Arrived: "fonts"\nSent: tap "Display"; tap "Fonts"\nCheckpoint 1 ')
        assert (await call("undo", checkpoint=1)).startswith("restored") and device.title == "Home"
        device.links["Display"] = "Sound"
        reply = await call("go_to", screen="fonts")
        assert call.result.is_error and 'out of date: tap "Display" leads to "Sound"' in reply


async def test_with_several_maps_a_screen_is_named_after_its_app(maps, tmp_path):
    async with served(Sketch(), tmp_path, maps=[*maps, map_of(Sketch(), 'tap "Sound"', name="草图")]) as call:
        assert 'Give one of: "Sketch/sound", "草图/sound"' in await call("go_to", screen="sound")
        assert (await call("go_to", screen="草图/sound")).startswith("Arrived")


async def test_the_servers_limits_bind_a_trip(maps, tmp_path):
    device = Sketch()
    async with served(device, tmp_path, {"guard": {"irreversible": "deny", "words": ["Display"]}}, maps=maps) as call:
        assert "is to deny them" in await call("go_to", screen="fonts")
    async with served(device, tmp_path, {"apps": ["Other"]}, maps=maps) as call:
        assert "has no screen" in await call("go_to", screen="fonts") and "fonts" not in await call("screens")
    assert device.sent == []
    async with served(device, tmp_path, secrets={"WORD": "Ringtones"}, maps=maps) as call:
        assert "{{WORD}}" in (listed := await call("screens")) and "Ringtones" not in listed


async def test_the_guard_and_the_undo_of_a_clients_actions_use_the_map(maps, tmp_path):
    device = Sketch()
    control(maps[0], "Home", "Sound").effect, control(maps[0], "Home", "Display").effect = "irreversible", "commit"
    async with served(device, tmp_path, {"guard": {"irreversible": "deny"}}, maps=maps) as call:
        assert 'the map saw "Sound"' in await call("act", action='tap "Sound"') and device.sent == []
        await call("act", action='tap "Display"')
        assert (await call("undo")).startswith("unknown")


async def test_a_task_is_guided_by_the_maps_that_the_server_has_loaded(maps, tmp_path, monkeypatch):
    monkeypatch.setattr("backtrack_agent.datasets.app_maps.load_encoder", lambda name: WordEncoder())
    monkeypatch.setattr("backtrack_agent.mcp.tools.Agent", partial(Agent, model=Ignorant()))
    device, settings = Sketch(), {"model": {"name": "any"}, "map": {"path": str(tmp_path / "moved since")}}
    async with served(device, tmp_path, settings, maps=maps) as call:
        assert (await call("run_task", task="I want the night theme")).startswith("completed")
    assert device.on == {"Dark theme?"}
