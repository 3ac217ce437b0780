"""The fault benchmark must be able to fail."""

import runpy
from pathlib import Path

import pytest

from backtrack_agent.devices.android.link import Link
from backtrack_agent.models.protocol import Reply


@pytest.fixture(scope="module")
def guarded_run():
    return runpy.run_path(str(Path(__file__).parents[1] / "eval" / "faults.py"))["guarded_run"]


def test_it_counts_a_driver_that_sends_twice(guarded_run, monkeypatch):
    send = Link.send

    def twice(link, *call):
        monkeypatch.undo()
        send(link, *call)
        send(link, *call)

    monkeypatch.setattr(Link, "send", twice)
    counts = guarded_run("dark_theme", 2).counts
    assert (counts["executed_twice"], counts["tracebacks"], counts["lost_logs"]) == (1, 0, 0)


def test_it_counts_a_bad_reply_that_passes_for_a_finish(guarded_run, monkeypatch):
    monkeypatch.setitem(guarded_run.__globals__, "BAD_REPLIES", (Reply("finish"),))
    monkeypatch.setitem(guarded_run.__globals__, "BAD_REPLY_RATE", 1)
    assert guarded_run("dark_theme", 2).counts["false_completed"] == 1
