"""Default intervals against figures worked out from their formulas, apart from this code."""

import numpy as np
import pytest
from pytest import approx

import fourfold as ff


def limits(estimate):
    return estimate.low, estimate.high


@pytest.mark.parametrize(
    ("name", "expected", "within"),
    [
        ("lr_positive", (69.404, 100.155), 5e-4),
        ("lr_negative", (0.0179, 0.3041), 5e-5),
        ("f1", (0.0221, 0.0539), 5e-5),
        ("mcc", (0.0881, 0.1575), 5e-5),
        ("youden", (0.6890, 0.9722), 5e-5),
    ],
)
def test_a_screening_table(name, expected, within):
    assert limits(ff.from_counts(tp=18, fn=2, fp=1000, tn=98980)[name]) == approx(expected, abs=within)


def test_predictive_values_carry_the_likelihood_ratio_through_bayes_rule():
    result = ff.from_counts(tp=18, fn=2, fp=1000, tn=98980, prevalence=0.2)
    assert limits(result.precision) == approx([ratio / (ratio + 4) for ratio in (69.404, 100.155)], abs=1e-5)
    assert limits(result.npv) == approx([4 / (ratio + 4) for ratio in (0.3041, 0.0179)], abs=1e-4)


def test_a_perfect_ranking_of_twenty():
    assert limits(ff.evaluate([0] * 10 + [1] * 10, score=range(20)).roc_auc) == approx((0.800, 1), abs=5e-4)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("sensitivity", (-0.1461, 0.4794)), ("precision", (-0.1459, 0.3823)), ("f1", (-0.0976, 0.3901))],
)
def test_paired_labels(name, expected):
    calls = {"a": [1, 1, 0, 0] * 2, "b": [1, 0, 1, 0] * 2}
    found = ff.compare([1] * 4 + [0] * 4, calls, count=[6, 2, 0, 2, 1, 0, 1, 8])
    assert limits(found.difference("a", "b", name)) == approx(expected, abs=5e-5)


def test_paired_auc():
    scores = {"a": [9, 8, 7, 4, 6, 5, 3, 2, 1], "b": [9, 5, 7, 2, 6, 8, 3, 4, 1]}
    found = ff.compare([1] * 4 + [0] * 5, score=scores).difference("a", "b", "roc_auc")
    assert limits(found) == approx((-0.2285, 0.7285), abs=5e-5)


def test_a_clustered_proportion():
    calls = [1, 1, 1, 0, 1, 0, 0, 1, 1, 1, 1, 1, 1, 1]
    found = ff.evaluate([1] * 14, calls, cluster=np.repeat(range(4), [4, 3, 5, 2]))
    assert limits(found.sensitivity) == approx((0.1155, 0.9994), abs=5e-5)


def test_a_weighted_auc():
    found = ff.evaluate([1] * 4 + [0] * 5, score=[9, 8, 7, 4, 6, 5, 3, 2, 1], weight=[1, 2, 1, 2, 1, 1, 3, 1, 2])
    assert (found.roc_auc.value, *limits(found.roc_auc)) == approx((0.9167, 0.1458, 0.9986), abs=5e-5)


def test_a_clustered_auc():
    found = ff.evaluate([1, 1, 0] * 4, score=[6, 8, 2, 11, 10, 3, 4, 12, 1, 9, 7, 5], cluster=np.repeat(range(4), 3))
    assert (found.roc_auc.value, *limits(found.roc_auc)) == approx((0.9688, 0.4111, 0.9993), abs=6e-5)


@pytest.mark.parametrize(("positives", "found"), [(73, 73), (200, 197)])
def test_what_a_promise_of_95_percent_takes(positives, found):
    result = ff.evaluate([0] * 5 + [1] * positives, score=range(positives + 5), threshold="sensitivity>=0.95")
    assert result.counts.tp == found


def test_one_positive_fewer_is_refused():
    with pytest.raises(ff.InputError, match="73 positive"):
        ff.evaluate([0] * 5 + [1] * 72, score=range(77), threshold="sensitivity>=0.95")
