import pytest

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.evaluate.provenance import public_config
from backtrack_agent.evaluate.statistics import auroc, clustered_rate, paired_difference, wilson


def test_wilson_agrees_with_a_textbook_case():
    rate = wilson(81, 263)
    assert (rate.low, rate.high) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert (wilson(0, 5).low, wilson(5, 5).high, wilson(0, 0)) == (0, 1, None)


def test_steps_that_fail_together_count_as_little_more_than_their_episodes():
    together = clustered_rate([(10, 10), (0, 10)] * 20)
    assert (together.value, together.count) == (0.5, 400)
    assert together.low == pytest.approx(wilson(20, 40).low, abs=0.005)


def test_pairing_finds_a_gain_that_separate_intervals_hide():
    ours, theirs = [1] * 58 + [0] * 42, [1] * 50 + [0] * 50
    gain = paired_difference(ours, theirs, seed=1)
    assert gain.value == pytest.approx(0.08) and gain.low > 0 and wilson(58, 100).low < wilson(50, 100).high
    assert gain == paired_difference(ours, theirs, seed=1)


def test_auroc_counts_ties_as_half_and_needs_both_labels():
    assert auroc([(0.9, True), (0.5, True), (0.5, False), (0.1, False)]) == 0.875
    assert auroc([(0.9, True)]) is None


def test_a_shared_config_names_no_folder_or_server(tmp_path):
    model = {"name": str(tmp_path / "tuned"), "base_url": "http://me:word@127.0.0.1:1/v1"}
    shared = str(public_config(AgentConfig().updated({"model": model, "judger": {"model": model}})))
    assert "tuned" in shared and str(tmp_path) not in shared and "word@" not in shared
