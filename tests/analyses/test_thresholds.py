import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from studies import cells, codes, risks, scored

import fourfold as ff

MERIT = {
    "youden": lambda tpr, fpr: tpr - fpr,
    "f1": lambda tpr, fpr: 2 * 0.2 * tpr / (0.2 * tpr + 0.2 + 0.8 * fpr),
    "cost": lambda tpr, fpr: -(0.8 * fpr + 7 * 0.2 * (1 - tpr)),
}


@pytest.mark.parametrize("rule", MERIT)
@given(rows=scored())
def test_the_optimum_and_its_ties_match_brute_force(rows, rule):
    truth, score = rows
    cuts = np.unique(score)[::-1]
    merit = MERIT[rule](*((score[truth == label] >= cuts[:, None]).mean(1) for label in (1, 0)))
    result = ff.evaluate(truth, score=score, threshold=rule, prevalence=0.2, cost_fp=1, cost_fn=7, resamples=20)
    assert list(result.threshold.ties) == list(cuts[merit > merit.max() - 1e-12])
    assert result.threshold.value == result.threshold.ties[0]
    assert cells(result) == cells(result.at(result.threshold.value))


def test_calling_nobody_positive_can_cost_least():
    result = ff.evaluate([0, 1, 0], score=[3, 2, 1], threshold="cost", cost_fp=10, cost_fn=1)
    assert (result.threshold.value, cells(result)) == (np.inf, [0, 0, 1, 2])


def test_the_threshold_has_an_interval_and_the_rates_are_corrected():
    truth, risk = risks(80)
    result = ff.evaluate(truth, score=risk).choose_threshold("youden")
    assert result.threshold.low < result.threshold.value < result.threshold.high
    assert (
        result["youden"].value < result.as_counted["youden"].value == result.at(result.threshold.value)["youden"].value
    )
    assert "threshold-from-same-data" in codes(result)


@pytest.mark.parametrize("rate", ["sensitivity", "specificity"])
@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("design", [(), ("weight",), ("cluster",), ("count", "weight", "cluster")])
def test_a_promise_takes_the_last_cut_at_which_its_check_passes(rate, direction, design):
    truth, risk = risks(240)
    columns = {"weight": 1 + np.arange(240) % 3, "cluster": np.arange(240) % 70, "count": 1 + np.arange(240) % 2}
    options = {"score": risk.round(2), "direction": direction, **{name: columns[name] for name in design}}
    result, rule = ff.evaluate(truth, **options), f"{rate}>=0.7"
    passing = [cut for cut in np.unique(options["score"]) if result.at(cut).check(rule)]
    strictest = (rate == "sensitivity") == (direction == "higher")
    assert result.choose_threshold(rule).threshold.value == (max if strictest else min)(passing)


def test_too_few_cases_for_a_promise_are_told_how_many_it_takes():
    with pytest.raises(ff.InputError, match=r"at least 73 negative cases, and there are 40"):
        ff.evaluate([0] * 40 + [1], score=range(41), threshold="specificity>=95%")


@pytest.mark.parametrize(
    ("score", "threshold", "found"),
    [(np.float32([0.7, 0.6]), 0.7, 1), (np.array([2**60 + 1, 2**60]), 2**60 + 1, 1), (np.int8([3, 2]), 2.5, 1),
     (np.uint8([3, 2]), -1, 2), (np.float32([np.inf, 3e38]), 1e300, 1)],
)  # fmt: skip
def test_a_threshold_is_met_in_the_scores_own_precision(score, threshold, found):
    assert ff.evaluate([1, 1], score=score, threshold=threshold).counts.tp == found


def test_a_float32_threshold_is_written_as_it_was_typed():
    assert ff.evaluate([1, 0], score=np.float32([0.7, 0.2]), threshold="f1").threshold.value == approx(0.7, abs=1e-15)


@pytest.mark.parametrize(
    "threshold", ["yuden", "cost", "precision>=0.9", "sensitivity>=95", "sensitivity>=1", np.nan, [1]]
)
def test_rules_that_are_refused(threshold):
    with pytest.raises(ff.InputError):
        ff.evaluate([1, 0], score=[2, 1], threshold=threshold)
