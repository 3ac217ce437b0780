from random import Random
from statistics import fmean

import numpy as np
import pytest
from scipy import stats

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.evaluate.provenance import public_config
from backtrack_agent.evaluate.statistics import (
    auroc,
    bootstrap,
    clustered_gain,
    clustered_rate,
    jackknife,
    mean_gain,
    paired_difference,
    recall_at,
    share_removed,
    wilson,
)


def ends(estimate):
    return estimate.low, estimate.high


@pytest.mark.parametrize("count", [1, 2, 7, 60, 263])
def test_wilson_agrees_with_scipy(count):
    for successes in range(count + 1):
        theirs = stats.binomtest(successes, count).proportion_ci(method="wilson")
        assert ends(wilson(successes, count)) == pytest.approx(tuple(theirs), abs=1e-12)
    assert (wilson(0, count).low, wilson(count, count).high, wilson(0, 0)) == (0, 1, None)


def test_a_clustered_rate_has_the_standard_error_of_its_groups():
    draw = Random(0)
    groups = [(draw.choice((0, 1, 5, 9, 10)), 10) for _ in range(4000)]
    rates = [right / cases for right, cases in groups]
    theirs = stats.norm.interval(0.95, fmean(rates), stats.sem(rates))
    assert ends(clustered_rate(groups)) == pytest.approx(theirs, abs=2e-5)


def test_resampled_intervals_agree_with_scipy():
    def percentile_interval(samples, statistic):
        options = {"paired": True, "method": "percentile", "random_state": 0}
        return tuple(stats.bootstrap(samples, statistic, **options).confidence_interval)

    draw = Random(0)
    ours, theirs = [draw.random() ** 2 for _ in range(80)], [draw.random() for _ in range(80)]
    expected = percentile_interval((ours, theirs), lambda a, b, axis: np.mean(a - b, axis))
    assert ends(paired_difference(ours, theirs)) == pytest.approx(expected, abs=0.007)
    sizes = [draw.randint(1, 9) for _ in range(80)]
    gains = [draw.randint(-1, size) for size in sizes]
    expected = percentile_interval((gains, sizes), lambda gain, size, axis: gain.sum(axis) / size.sum(axis))
    assert ends(clustered_gain(list(zip(gains, sizes, strict=True)))) == pytest.approx(expected, abs=0.007)


def test_the_jackknife_of_a_mean_is_scipy_s_normal_interval():
    values = [Random(seed).uniform(0.3, 0.7) for seed in range(12)]
    theirs = stats.norm.interval(0.95, fmean(values), stats.sem(values))
    assert ends(jackknife([[value] for value in values], fmean)) == pytest.approx(theirs)


def test_auroc_is_the_mann_whitney_statistic():
    draw = Random(0)
    right, wrong = [draw.randint(2, 9) for _ in range(40)], [draw.randint(0, 7) for _ in range(25)]
    cases = [(score, True) for score in right] + [(score, False) for score in wrong]
    assert auroc(cases) == pytest.approx(stats.mannwhitneyu(right, wrong).statistic / (40 * 25))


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


def test_the_recall_at_a_precision_is_the_best_of_any_threshold():
    cases = [(0.1, False), (0.2, True), (0.3, False), (0.4, False), (0.5, False), (0.5, True), (0.9, True)]
    assert [recall_at(precision, cases) for precision in (1, 0.75, 0.6)] == [0.25, 0.75, 1]
    assert recall_at(0.75, [(0.1, True), (0.2, False)]) == recall_at(0.75, [(0.1, True)]) == 0


def test_a_shared_config_names_no_folder_or_server(tmp_path):
    model = {"name": str(tmp_path / "tuned"), "base_url": "http://me:word@127.0.0.1:1/v1"}
    shared = str(public_config(AgentConfig().updated({"model": model, "judger": {"model": model}})))
    assert "tuned" in shared and str(tmp_path) not in shared and "word@" not in shared
