"""Rates, means and differences with 95% intervals."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import fmean, pvariance
from typing import TypeVar

Item = TypeVar("Item")
_Z = 1.959963984540054
RESAMPLES = 2000
_MOST_FOLDS = 100


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    count: int
    """How many cases it rests on."""

    def as_percent(self, signed: bool = False) -> str:
        """Such as `54.0% (44.3 to 63.4)`."""
        sign = "+" if signed else ""
        return f"{self.value * 100:{sign}.1f}% ({self.low * 100:{sign}.1f} to {self.high * 100:{sign}.1f})"


def wilson(successes: int, count: int) -> Estimate | None:
    """A rate with its Wilson score interval, or None if there are no cases."""
    return score_interval(successes / count, count, count) if count else None


def score_interval(rate: float, size: float, count: int, z: float = _Z) -> Estimate:
    """The Wilson interval of a rate whose `count` cases are worth `size` independent ones."""
    weight = z**2 / size
    middle = (rate + weight / 2) / (1 + weight)
    half_width = math.sqrt(weight * rate * (1 - rate) + weight**2 / 4) / (1 + weight)
    return Estimate(rate, 0.0 if rate == 0 else middle - half_width, 1.0 if rate == 1 else middle + half_width, count)


def clustered_rate(groups: Sequence[tuple[int, int]]) -> Estimate | None:
    """A rate over cases that come in groups of (successes, cases), such as the steps of episodes.

    Cases of one group are alike, so the Wilson interval is taken at the effective sample size.
    """
    groups = [group for group in groups if group[1]]
    successes, count = sum(group[0] for group in groups), sum(group[1] for group in groups)
    if count == 0:
        return None
    rate = successes / count
    spread = sum((right - rate * cases) ** 2 for right, cases in groups) * len(groups) / max(1, len(groups) - 1)
    effective = min(count, rate * (1 - rate) * count**2 / spread) if spread > 1e-9 else len(groups)
    return score_interval(rate, effective, count)


def share_true(groups: Iterable[Sequence[object]]) -> Estimate | None:
    """`clustered_rate` of groups that list their cases' outcomes."""
    return clustered_rate([(sum(map(bool, group)), len(group)) for group in groups])


def bootstrap(
    items: Sequence[Item],
    statistic: Callable[[Sequence[Item]], float],
    seed: int = 0,
    lowest: float = 0.0,
    resamples: int = RESAMPLES,
) -> Estimate | None:
    """A mean between `lowest` and 1 with its percentile bootstrap interval.

    Items that all agree have no spread to resample. Then the interval lets as many unseen ones lie at either end as
    Wilson's does for a rate of 0.
    """
    if not items:
        return None
    value = statistic(items)
    draw = random.Random(seed)
    values = sorted(statistic(draw.choices(items, k=len(items))) for _ in range(resamples))
    if math.isclose(values[0], values[-1], abs_tol=1e-12):
        unseen = score_interval(0.0, len(items), len(items)).high
        return Estimate(value, value - unseen * (value - lowest), value + unseen * (1 - value), len(items))
    tail = int(len(values) * 0.025)
    return Estimate(value, values[tail], values[-1 - tail], len(items))


def paired_difference(first: Sequence[float], second: Sequence[float], seed: int = 0) -> Estimate | None:
    """The mean of `first` minus `second`, where both list the same cases in the same order."""
    return bootstrap([one - other for one, other in zip(first, second, strict=True)], fmean, seed, lowest=-1.0)


def share_removed(pairs: Sequence[tuple[bool, bool]]) -> Estimate | None:
    """The net share of the second side's failures that the first side does not have; None if it has none.

    The interval is Bonett and Price's for a ratio of paired proportions, which holds for a handful of failures.
    """
    left, before = sum(not first for first, _ in pairs), sum(not second for _, second in pairs)
    if before == 0:
        return None
    either, one_only = sum(not all(pair) for pair in pairs), sum(first != second for first, second in pairs)
    together = math.sqrt((one_only + 2) / ((left + 1) * (before + 1)))
    apart = sum(math.sqrt(1 / (failures + 1) - 1 / (either + 2)) for failures in (left, before))
    ours, theirs = (score_interval(n / either, either, either, _Z * together / apart) for n in (left, before))
    return Estimate(1 - left / before, 1 - ours.high / theirs.low, 1 - ours.low / theirs.high, len(pairs))


def clustered_gain(groups: Sequence[tuple[int, int]], seed: int = 0) -> Estimate | None:
    """The gain per case over groups of (net gain, cases), with an interval from resampling whole groups."""
    return bootstrap(groups, lambda some: sum(gain for gain, _ in some) / sum(n for _, n in some), seed, lowest=-1.0)


def mean_gain(groups: Sequence[Sequence[tuple[bool, bool]]]) -> Estimate | None:
    """How much more often the first of a pair is true than the second, over pairs that come in groups."""
    gains = [(sum(first - second for first, second in pairs), len(pairs)) for pairs in groups if pairs]
    found = clustered_gain(gains)
    return found and replace(found, count=sum(count for _, count in gains))


def jackknife(
    groups: Sequence[Sequence[Item]], statistic: Callable[[Sequence[Item]], float | None], lowest: float = 0.0
) -> Estimate | None:
    """A statistic of all groups' items, with an interval from leaving groups out. Resampling would take seconds."""
    groups = [group for group in groups if group]
    everything = [item for group in groups for item in group]
    if (value := statistic(everything)) is None:
        return None
    folds = min(len(groups), _MOST_FOLDS)
    without = [
        statistic([item for at, group in enumerate(groups) if at % folds != fold for item in group])
        for fold in range(folds)
    ]
    known = [one for one in without if one is not None]
    if len(known) < folds or pvariance(known) < 1e-24:  # no spread is no evidence of precision
        return Estimate(value, lowest, 1.0, len(everything))
    half_width = _Z * math.sqrt((folds - 1) * pvariance(known))
    return Estimate(value, max(lowest, value - half_width), min(1.0, value + half_width), len(everything))


def auroc(cases: Sequence[tuple[float, bool]]) -> float | None:
    """The chance that a positive (score, label) case outscores a negative, ties counting half; None without both."""
    negatives, positives, wins = 0, 0, 0.0
    for _, tied in groupby(sorted(cases), key=lambda case: case[0]):
        labels = [label for _, label in tied]
        up, down = sum(labels), len(labels) - sum(labels)
        wins += up * (negatives + down / 2)
        positives, negatives = positives + up, negatives + down
    return wins / (positives * negatives) if positives and negatives else None


def recall_at(precision: float, cases: Sequence[tuple[float, bool]]) -> float:
    """The largest share of the negative (score, label) cases that a threshold finds with at least this precision."""
    below, found, most = 0, 0, 0
    for _, tied in groupby(sorted(cases), key=lambda case: case[0]):
        labels = [label for _, label in tied]
        below, found = below + len(labels), found + labels.count(False)
        most = found if found >= precision * below else most
    return most / found if found else 0.0
