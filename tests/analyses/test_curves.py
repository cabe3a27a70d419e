import narwhals
import numpy as np
import pandas as pd
import pytest
from dcurves import dca
from hypothesis import given
from pytest import approx
from statsmodels.stats.proportion import proportion_confint
from studies import SCREENING, risks, scored

import fourfold as ff


@given(scored(weighted=True))
def test_curves_match_brute_force(rows):
    truth, score, weight = rows
    result = ff.evaluate(truth, score=score, weight=weight, prevalence=0.01)
    cuts = np.unique(score)[::-1]
    tp, fp = ((score >= cuts[:, None]) @ (weight * (truth == label)) for label in (1, 0))
    tpr, fpr = tp / tp[-1], fp / fp[-1]
    roc, recall, table = map(result.curve_columns, ("roc", "precision-recall", "thresholds"))
    assert list(table["threshold"]) == list(recall["threshold"]) == list(cuts)
    assert [*roc["sensitivity"], *roc["fpr"]] == approx([0, *tpr, 0, *fpr])
    assert recall["precision"] == approx(0.01 * tpr / (0.01 * tpr + 0.99 * fpr))
    assert [*table["tp"], *table["fp"], *table["youden"]] == approx([*tp, *fp, *(tpr - fpr)])


def test_lower_scores_run_the_other_way():
    table = ff.evaluate([1, 0, 1], score=np.array([1, 5, 7], np.uint8), direction="lower").curve("thresholds")
    assert table[["threshold", "tp", "fp"]].to_numpy().tolist() == [[1, 1, 0], [5, 1, 1], [7, 2, 1]]


@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_net_benefit_matches_dcurves(prevalence):
    truth, risk = risks(500)
    risk, at = risk.round(2), [k / 100 for k in range(1, 90, 4)]
    theirs = dca(pd.DataFrame({"y": truth, "risk": risk}), "y", ["risk"], thresholds=at, prevalence=prevalence)
    ours = ff.evaluate(truth, score=risk, prevalence=prevalence).curve("net-benefit", at)
    for column, model in ("net_benefit", "risk"), ("treat_all", "all"), ("treat_none", "none"):
        assert list(ours[column]) == approx(list(theirs[theirs.model == model].net_benefit))
    assert ((ours.net_benefit_low <= ours.net_benefit) & (ours.net_benefit < ours.net_benefit_high)).all()


def test_calibration_bins_are_tenths_with_the_chosen_interval():
    truth, risk = risks(400)
    bins = ff.evaluate(truth, score=risk, interval="wilson").curve("calibration")
    expected = pd.DataFrame({"y": truth, "risk": risk}).groupby(pd.qcut(risk, 10, labels=False)).mean()
    assert [*bins.predicted, *bins.observed] == approx([*expected.risk, *expected.y])
    assert list(bins.observed_high) == approx(list(proportion_confint(expected.y * 40, 40, method="wilson")[1]))


@pytest.mark.parametrize("name", ["calibration", "calibration-smooth"])
def test_calibrated_risks_stay_on_the_diagonal_when_undersampling_is_undone(name):
    random = np.random.default_rng(0)
    risk = random.beta(1, 6, 200_000)
    truth = random.random(len(risk)) < risk
    rows = ff.rebalance(truth, method="undersample")
    curve = ff.evaluate(truth[rows], score=risk[rows], prevalence=truth.mean()).curve(name)
    assert ((curve.observed_low < curve.predicted) & (curve.predicted < curve.observed_high)).mean() > 0.75
    assert np.median(curve.observed_high - curve.observed_low) < 0.03


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
def test_each_groups_curve_follows_that_of_the_whole(library):
    result = ff.evaluate([1, 0, 1, 0], score=[4, 3, 1, 2], by=list("aabb"))
    table = narwhals.from_native(result.curve("roc", library=library))
    assert table["group"].null_count() == 5
    assert table.filter(narwhals.col("group") == "b")["sensitivity"].to_list() == [0, 0, 1]


def test_predictive_values_across_prevalences():
    table = ff.from_counts(**SCREENING).curve("prevalence", ["2/10000", 0.7], library="polars")
    assert table["precision"].to_list() == approx([0.00107, 125 / 135], abs=5e-6)
    assert table["npv"][1] == approx(50 / 65)


@pytest.mark.parametrize(
    ("name", "cause"), [("rock", "roc"), ("calibration", "probabilities"), ("prevalence", "threshold")]
)
def test_curves_that_do_not_apply_are_refused(name, cause):
    with pytest.raises(ff.InputError, match=cause):
        ff.evaluate([1, 0], score=[5, 3]).curve(name)


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
def test_thresholds_too_large_for_floats_stay_apart(library):
    curve = ff.evaluate([0, 1], score=np.array([2**60, 2**60 + 1])).curve("roc", library=library)
    assert narwhals.from_native(curve)["threshold"].to_list() == [2**60 + 2, 2**60 + 1, 2**60]


def test_a_smooth_calibration_curve_can_be_drawn_from_the_bootstrap():
    truth, risk = risks(200)
    curve = ff.evaluate(truth, score=risk, interval="bootstrap", resamples=50).curve("calibration-smooth")
    assert ((curve.observed_low <= curve.observed) & (curve.observed <= curve.observed_high)).all()
