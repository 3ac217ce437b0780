"""The speed benchmark's count of stale pages must be able to rise."""

from backtrack_agent.devices.clock import SimulatedClock
from backtrack_agent.evaluate.live.virtual import VirtualCase
from eval.timing import harness


def test_a_page_is_stale_if_it_is_taken_at_once_and_not_if_it_has_settled(monkeypatch):
    monkeypatch.setattr(harness, "RealClock", SimulatedClock)
    case = VirtualCase("dark_theme", 0)
    settled = harness.run_task(case)
    assert [(step.opened_a_page, step.stale) for step in settled] == [(True, False), (True, False), (False, False)]
    assert harness.run_task(case, sleep=0)[0].stale
