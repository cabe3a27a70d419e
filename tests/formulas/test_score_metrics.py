import math

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from pytest import approx
from scipy import stats
from sklearn import metrics
from studies import figures, risks, scored

import fourfold as ff
from fourfold._formulas.score_metrics import SCORE_METRICS

TRUTH, RISK = [1, 1, 0, 1, 0, 0, 0, 0], [0.9, 0.8, 0.7, 0.4, 0.4, 0.3, 0.2, 0.1]
# Worked by hand for the rows above. A new metric adds its line here.
BY_HAND = {
    "roc_auc": 13.5 / 15,
    "average_precision": (1 + 1 + 3 / 5) / 3,
    "partial_auc(0.3)": 0.3 * 2 / 3 + 0.1 / 12,
    "partial_auc_standardised(0.3)": (1 + (0.2 + 0.1 / 12 - 0.045) / 0.255) / 2,
    "ks": 2 / 3,
    "sensitivity_at_specificity(0.8)": 2 / 3,
    "specificity_at_sensitivity(0.9)": 3 / 5,
    "precision_at(4)": 2.5 / 4,
    "recall_at(0.5)": 2.5 / 3,
    "lift_at(2)": 8 / 3,
    "brier": 1.2 / 8,
    "brier_scaled": 1 - 0.15 / (15 / 64),
    "log_loss": -math.log(0.9 * 0.8 * 0.3 * 0.4 * 0.6 * 0.7 * 0.8 * 0.9) / 8,
    "observed_expected": 3 / 3.8,
}
FITTED = "calibration_intercept", "calibration_slope"


def test_every_metric_has_a_case_worked_by_hand():
    result = ff.evaluate(TRUTH, score=RISK)
    assert {name.partition("(")[0] for name in (*BY_HAND, *FITTED)} == {metric.name for metric in SCORE_METRICS}
    assert {name: result[name].value for name in BY_HAND} == approx(BY_HAND)


@pytest.mark.parametrize("design", [{}, {"weight": np.arange(300) % 3 + 1}, {"cluster": np.arange(300) // 3}])
@pytest.mark.parametrize("options", [{}, {"prevalence": 0.01}, {"interval": "bootstrap"}])
def test_every_estimate_lies_inside_its_interval(design, options):
    truth, risk = risks(300)
    result = ff.evaluate(truth, score=risk, resamples=200, **design, **options)
    for name in (*BY_HAND, *FITTED):
        found, (lowest, highest) = result[name], SCORE_METRICS[name].range
        assert lowest <= found.low <= found.value <= found.high <= highest
        assert found.low < found.high or (options.get("interval") and found.value == highest)


@given(scored(weighted=True))
def test_auc_matches_brute_force(rows):
    truth, score, weight = rows
    positive, negative = score[truth == 1][:, None], score[truth == 0]
    pairs = np.outer(weight[truth == 1], weight[truth == 0])
    right = (positive > negative) + (positive == negative) / 2
    assert ff.evaluate(truth, score=score, weight=weight).roc_auc.value == approx(np.average(right, weights=pairs))
    assert ff.metrics.roc_auc(truth, score) == approx(right.mean())
    assert ff.evaluate(truth, score=score, direction="lower").roc_auc.value == approx(1 - right.mean())


@given(scored(weighted=True))
def test_ranking_metrics_agree_with_scikit_learn_and_scipy(rows):
    truth, score, weight = rows
    result, finite = ff.evaluate(truth, score=score, weight=weight, interval="none"), stats.rankdata(score)
    assert result.average_precision.value == approx(
        metrics.average_precision_score(truth, finite, sample_weight=weight)
    )
    expected = metrics.roc_auc_score(truth, finite, sample_weight=weight, max_fpr=0.35)
    assert result["partial_auc_standardised(0.35)"].value == approx(expected)
    assert ff.metrics.ks(truth, score) == approx(stats.ks_2samp(finite[truth == 1], finite[truth == 0]).statistic)
    fpr, tpr, _ = metrics.roc_curve(truth, finite, sample_weight=weight, drop_intermediate=False)
    assert result["sensitivity_at_specificity(0.71)"].value == approx(tpr[fpr <= 0.29].max())
    assert result["specificity_at_sensitivity(0.71)"].value == approx(1 - fpr[tpr >= 0.71].min())


@pytest.mark.parametrize("size", [200, 150_000, 1_000_000])
@pytest.mark.parametrize("prevalence", [None, 0.002])
def test_probabilities_agree_with_scikit_learn_and_statsmodels(size, prevalence):
    truth, risk = risks(size)
    weight = (
        np.ones(size) if prevalence is None else np.where(truth, prevalence / truth.mean(), 0.998 / (1 - truth.mean()))
    )
    logit, fit = np.log(risk / (1 - risk)), {"family": sm.families.Binomial(), "var_weights": weight}
    expected = {
        "average_precision": metrics.average_precision_score(truth, risk, sample_weight=weight),
        "brier": metrics.brier_score_loss(truth, risk, sample_weight=weight),
        "log_loss": metrics.log_loss(truth, risk, sample_weight=weight),
        "calibration_intercept": sm.GLM(truth, np.ones(size), offset=logit, **fit).fit(tol=1e-12).params[0],
        "calibration_slope": sm.GLM(truth, sm.add_constant(logit), **fit).fit(tol=1e-12).params[1],
    }
    result = ff.evaluate(truth, score=risk, prevalence=prevalence)
    assert {name: result[name].value for name in expected} == approx(expected, abs=1e-7)


@pytest.mark.parametrize("stretch", [0.02, 25])
def test_the_calibration_line_is_found_far_from_the_ideal(stretch):
    truth, risk = risks(400)
    logit = np.log(risk / (1 - risk)) / 4
    slope = sm.GLM(truth, sm.add_constant(logit), sm.families.Binomial()).fit().params[1]
    result = ff.evaluate(truth, score=1 / (1 + np.exp(5 - stretch * logit)))
    assert result["calibration_slope"].value == approx(slope / stretch, rel=1e-4)


def test_a_certain_mistake_is_not_clipped():
    result = ff.evaluate([1, 0, 1, 0], score=[0, 0.2, 0.7, 0.8])
    assert result["log_loss"].value == math.inf
    assert "exactly 0 or 1" in result["calibration_slope"].reason


def test_separated_classes_have_no_slope():
    assert "overlap" in ff.evaluate([0, 0, 1, 1], score=[0.1, 0.2, 0.7, 0.8])["calibration_slope"].reason


def test_a_count_is_so_many_repeated_rows():
    truth, risk = risks(60)
    count = np.arange(60) % 4
    repeated = ff.evaluate(np.repeat(truth, count), score=np.repeat(risk, count), threshold="youden")
    assert figures(ff.evaluate(truth, score=risk, count=count, threshold="youden")) == approx(figures(repeated))


@pytest.mark.parametrize("truth", [[0, 0, 0], [1, 1, 1]])
@pytest.mark.parametrize("options", [{}, {"prevalence": 0.1}, {"interval": "bootstrap"}, {"weight": [1, 2, 3]}])
def test_one_class_gives_a_value_or_a_reason(truth, options):
    result = ff.evaluate(truth, score=[0.2, 0.5, 0.9], threshold=0.5, **options)
    assert math.isnan(result.roc_auc.value)
    for name in (*BY_HAND, *FITTED):
        assert result[name].reason or not math.isnan(result[name].low)


def test_scores_that_are_no_probabilities_have_no_calibration():
    for options in {"score": [2, 0.5]}, {"score": [0.2, 0.5], "direction": "lower"}:
        result = ff.evaluate([1, 0], **options)
        assert "brier" not in result.metrics
        with pytest.raises(ff.InputError, match="probabilities"):
            result["brier"]
