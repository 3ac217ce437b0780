"""The speed benchmark's count of stale pages must be able to rise."""

from backtrack_agent.devices.clock import SimulatedClock
from backtrack_agent.evaluate.live.virtual import VirtualCase
from eval.timing import harness, served


def test_a_page_is_stale_if_it_is_taken_at_once_and_not_if_it_has_settled(monkeypatch):
    monkeypatch.setattr(harness, "RealClock", SimulatedClock)
    case = VirtualCase("dark_theme", 0)
    settled = harness.run_task(case)
    assert [(step.opened_a_page, step.stale) for step in settled] == [(True, False), (True, False), (False, False)]
    assert harness.run_task(case, sleep=0)[0].stale


def test_a_tap_to_a_new_page_takes_at_most_six_round_trips():
    figures = harness.count_round_trips(seed=0, most=8)
    assert 4 <= figures["tap_round_trips"] <= 6 and figures["tap_round_trips.stale_pages"] == 0


def test_a_served_step_uses_each_early_answer_and_seldom_asks_about_risk():
    figures = served.measure(seed=0, count=3, pace=0)
    assert (figures["served_calls.action"], figures["served_calls.verdict"] >= 1) == (1, True)
    assert figures["served_calls.risk"] < 0.3
