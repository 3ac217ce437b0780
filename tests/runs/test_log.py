from contextlib import closing

import pytest
from PIL import Image

from backtrack_agent import InputError, compare
from backtrack_agent.runs.events import PageRef, Proposed, Started
from backtrack_agent.runs.log import EVENTS, RunLog, load_page, new_run_folder, read_events
from backtrack_agent.screen.actions import Tap, Target, TypeText
from backtrack_agent.screen.geometry import Rect
from tests.pages import SIZE, label, page

STARTED = Started(task="任务\u2028two", device="virtual", models={}, config={}, time="2026-01-01T00:00:00+00:00")
TAP = Proposed(action=Tap(1, 2, Target("OK", "button", Rect(0, 0, 5, 5))), origin="generator")


def write(folder, *events):
    with closing(RunLog(folder)) as log:
        for event in events:
            log.write(event)


def test_events_read_back(tmp_path):
    events = [STARTED, TAP, Proposed(action=TypeText("a\nb", (3, 4)), origin="reflector")]
    write(tmp_path, *events)
    assert read_events(tmp_path) == events


def test_a_line_cut_by_a_kill_is_dropped_and_the_log_goes_on(tmp_path):
    write(tmp_path, STARTED, TAP)
    (tmp_path / EVENTS).write_bytes((tmp_path / EVENTS).read_bytes()[:-20])
    assert read_events(tmp_path) == [STARTED]
    write(tmp_path, TAP)
    assert read_events(tmp_path) == [STARTED, TAP]


def test_a_page_is_stored_once_and_loads(tmp_path):
    shown = page(label("Hello"), picture=Image.new("RGB", SIZE, "blue"))
    with closing(RunLog(tmp_path)) as log:
        ref = log.keep(shown)
        assert log.keep(shown) == ref
    assert compare(load_page(tmp_path, ref), shown).same
    assert load_page(tmp_path, ref).screenshot.size == SIZE


def test_a_later_format_asks_for_an_upgrade(tmp_path):
    write(tmp_path, STARTED.model_copy(update={"version": 99}))
    with pytest.raises(InputError, match="Upgrade"):
        read_events(tmp_path)


def test_a_page_outside_the_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="outside its folder"):
        load_page(tmp_path, PageRef(size=SIZE, tree="../other.xml"))


def test_two_runs_cannot_share_a_folder(tmp_path):
    with closing(RunLog(tmp_path)), pytest.raises(InputError, match="Another process"):
        RunLog(tmp_path)


def test_an_earlier_run_is_never_overwritten(tmp_path):
    assert new_run_folder(tmp_path) == tmp_path
    write(tmp_path, STARTED)
    assert len({tmp_path, new_run_folder(tmp_path), new_run_folder(tmp_path)}) == 3
