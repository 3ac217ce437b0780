import math
from random import Random

import pytest

from backtrack_agent.models.local.manifest import Calibration
from backtrack_agent.train.losses import ExampleResult
from backtrack_agent.train.metrics import calibrate, summarize


def judged(logit, helped, predicted=False):
    return ExampleResult("judger", 0.0, True, logit=logit, helped=helped, predicted=predicted)


def test_calibration_recovers_the_true_odds():
    random = Random(0)
    logits = [random.uniform(-8, 8) for _ in range(4000)]
    calibration, _ = calibrate([judged(x, random.random() < 1 / (1 + math.exp(-(0.5 * x + 1)))) for x in logits])
    assert (calibration.scale, calibration.bias) == pytest.approx((0.5, 1), abs=0.12)


def test_the_threshold_comes_from_the_generators_own_actions_when_there_are_enough():
    others = [judged(-5, False), judged(-3, True)] * 100
    own = [judged(2, False, True), judged(4, True, True)] * 20
    for outcomes, cut in ((others + own, 3), (others + own[:4], -4)):
        calibration, figures = calibrate(outcomes)
        assert math.log(calibration.threshold / (1 - calibration.threshold)) == pytest.approx(
            cut * calibration.scale + calibration.bias
        )
        assert figures["error_precision"] == 1


def test_one_class_gives_no_calibration():
    assert calibrate([judged(1, True)]) == (Calibration(), {})


def test_the_next_best_baseline_skips_what_was_rejected():
    generator = ExampleResult("generator", 0.0, False, "s", (("a", False), ("b", True), ("c", False)))
    without_a = ExampleResult("reflector", 0.0, False, "s", (("c", False), ("b", True)))
    without_c = ExampleResult("reflector", 0.0, False, "s", (("a", False), ("b", True)))
    figures = summarize([generator, without_a, without_c])
    assert (figures["next_best_accuracy"], figures["reflector_accuracy"]) == (0.5, 0)


def test_the_threshold_falls_when_the_generator_seldom_errs():
    verdicts = [judged(-4, False)] * 10 + [judged(0, False)] * 10 + [judged(0, True)] * 5 + [judged(4, True)] * 15
    actions = [ExampleResult("generator", 0.0, True)] * 45 + [ExampleResult("generator", 0.0, False)] * 5
    even, weighted = calibrate(verdicts)[1], calibrate(verdicts + actions)[1]
    assert (even["error_recall"], weighted["error_recall"]) == (1, 0.5)
    assert weighted["threshold"] < even["threshold"]
