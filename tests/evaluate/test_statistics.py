from random import Random
from statistics import fmean

import pytest

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.evaluate.provenance import public_config
from backtrack_agent.evaluate.statistics import (
    auroc,
    bootstrap,
    clustered_rate,
    jackknife,
    mean_gain,
    paired_difference,
    share_removed,
    wilson,
)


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


def test_cases_that_all_agree_leave_doubt_that_shrinks_with_their_number():
    few, many = (paired_difference([1] * count, [1] * count) for count in (3, 300))
    assert few.low < many.low < 0 == many.value < many.high < few.high
    assert bootstrap([1.0] * 30, fmean).low == pytest.approx(wilson(30, 30).low)
    assert mean_gain([[(True, False)]]).low < 0
    separated = jackknife([[(0.9, True), (0.1, False)]] * 3, auroc)
    assert separated.low < separated.value == 1


def test_removing_a_few_failures_of_few_is_not_certain():
    one, nine = (share_removed([(True, False)] * count + [(True, True)] * 90) for count in (1, 9))
    assert one.low < 0 < nine.low < 0.6 and nine.value == nine.high == 1
    assert share_removed([(False, True), (True, True)]) is None


@pytest.mark.parametrize(("stays", "added"), [(0.05, 0.0), (0.5, 0.01), (0.9, 0.05)])
def test_the_interval_of_removed_failures_covers_the_truth(stays, added):
    draw, fails, covered = Random(0), 0.08, []
    truth = 1 - (fails * stays + (1 - fails) * added) / fails
    for _ in range(400):
        before = [draw.random() < fails for _ in range(100)]
        if found := share_removed([(draw.random() >= (stays if failed else added), not failed) for failed in before]):
            covered.append(found.low <= truth <= found.high)
    assert 0.93 <= fmean(covered) < 1


def test_auroc_counts_ties_as_half_and_needs_both_labels():
    assert auroc([(0.9, True), (0.5, True), (0.5, False), (0.1, False)]) == 0.875
    assert auroc([(0.9, True)]) is None


def test_a_shared_config_names_no_folder_or_server(tmp_path):
    model = {"name": str(tmp_path / "tuned"), "base_url": "http://me:word@127.0.0.1:1/v1"}
    shared = str(public_config(AgentConfig().updated({"model": model, "judger": {"model": model}})))
    assert "tuned" in shared and str(tmp_path) not in shared and "word@" not in shared
