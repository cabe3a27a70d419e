"""What must hold of every interval, whatever the metric and the design."""

import itertools

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

import fourfold as ff
from fourfold._core.policy import Policy
from fourfold._formulas.cells import TABLE_METRICS
from fourfold._formulas.score_metrics import SCORE_METRICS
from fourfold._inference.bounds import level_of
from fourfold._inference.tables import TableEstimates
from fourfold._summaries.table import Tables


def named(registry):
    return [
        f"{m.name}({0.25 if m.parameter.name == 'top' else m.parameter.example})" if m.parameter else m.name
        for m in registry
    ]


TABLE, SCORE = named(TABLE_METRICS), named(SCORE_METRICS)
DRAWN = [name for name in SCORE if SCORE_METRICS[name].linearised is None]
RANDOM = np.random.default_rng(4)
TRUTH = np.arange(60) % 3 == 0
A, B = expit(np.round(TRUTH * [[2], [0.7]] - 1 + RANDOM.normal(size=(2, 60)), 1))
WEIGHT, CLUSTER, COUNT = RANDOM.lognormal(0, 0.5, 60), np.arange(60) // 4, RANDOM.integers(1, 4, 60)
DESIGNS = {
    "plain": {},
    "weights": {"weight": WEIGHT},
    "clusters": {"cluster": CLUSTER},
    "both": {"weight": WEIGHT, "cluster": CLUSTER},
}
each_design = pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)


def compared(rows=slice(None), **options):
    return ff.compare(TRUTH[rows], score={"a": A[rows], "b": B[rows]}, threshold=0.4, resamples=400, **options)


def figures(comparison, names):
    found = [(comparison.models["a"][name], comparison.difference("a", "b", name)) for name in names]
    return np.array([[each.value, each.low, each.high] for pair in found for each in pair])


@pytest.mark.parametrize("prevalence", [None, 0.001])
def test_every_table_of_up_to_30_cases_has_an_interval_of_some_width(prevalence):
    cases = np.indices([31] * 4).reshape(4, -1)
    cases = cases[:, (cases.sum(0) <= 30) & (cases[0] + cases[2] > 0) & (cases[1] + cases[3] > 0)]
    assert cases.shape[1] == 45_385
    estimates = TableEstimates(Tables(cases, cases.astype(float)), Policy(), prevalence)
    for name in set(TABLE) - ({"prevalence"} if prevalence else set()):
        metric = TABLE_METRICS[name]
        bounds = estimates.bounds(metric)
        low, high = bounds.at(estimates.level)
        sound = (metric.range[0] <= low) & (low < high) & (high <= metric.range[1])
        assert not cases[:, ~sound & ~np.isnan(bounds.value)].T[:5].tolist(), name


def test_every_tiny_paired_table_has_an_interval_of_some_width():
    truth, a, b = np.indices([2] * 3).reshape(3, -1)
    for rows in itertools.product([(0,), (1,), (3,), (0, 3), (1, 2), (0, 1)], repeat=2):
        rows = [*rows[0], *(4 + row for row in rows[1])]
        found = ff.compare(truth[rows], {"a": a[rows], "b": b[rows]})
        for name in set(TABLE) - {"prevalence"}:
            gap = found.difference("a", "b", name)
            assert np.isnan(gap.value) or (gap.low < gap.high and 0 <= gap.p_value <= 1), (rows, gap)


@each_design
@pytest.mark.parametrize(
    "score", [TRUTH * 0.8 + 0.1, TRUTH * 1.0, np.full(60, 0.5)], ids=["perfect", "certain", "flat"]
)
def test_scores_without_spread_still_have_intervals_of_some_width(design, score):
    result = ff.evaluate(TRUTH, score=score, resamples=100, **design)
    for name in "roc_auc", "average_precision", "brier", "brier_scaled", "log_loss", *DRAWN:
        assert result[name].low < result[name].high, name


def test_models_that_agree_on_every_case_are_not_proved_equal():
    found = ff.compare(TRUTH, score={"a": A, "b": A}, resamples=100)
    for name in SCORE:
        gap = found.difference("a", "b", name)
        assert gap.low < 0 < gap.high and gap.p_value == 1, name


def test_positives_from_a_single_cluster_give_no_interval_for_a_ranking():
    found = ff.compare(CLUSTER == 0, score={"a": A, "b": B}, cluster=CLUSTER, resamples=100)
    for name in "roc_auc", *DRAWN:
        gap = found.difference("a", "b", name)
        assert np.isnan([gap.low, gap.high, gap.p_value]).all() and gap.reason, name


@each_design
def test_an_interval_grows_with_its_level(design):
    narrow, usual, wide = (figures(compared(**design, confidence=level), TABLE + SCORE) for level in (0.5, 0.95, 0.99))
    for inner, outer in (narrow, usual), (usual, wide):
        assert (outer[:, 1] <= inner[:, 1]).all() and (inner[:, 2] <= outer[:, 2]).all()


@each_design
@pytest.mark.parametrize("paired", [True, False])
def test_a_p_value_is_the_level_at_which_the_interval_reaches_zero(design, paired):
    found = compared(**design)
    found = found if paired else ff.compare_independent(found.models)
    for name in set(TABLE + SCORE) - {"prevalence"}:
        difference, gap = found.difference("b", "a", name), found.gap("b", "a", found.metric(name))
        assert (difference.p_value < 0.05) == (not difference.low <= 0 <= difference.high), name
        if 1e-9 < difference.p_value < 0.99:
            for factor, holds_zero in (0.99, True), (1.01, False):
                low, high = gap.at(level_of(1 - factor * difference.p_value))
                assert (low <= 0 <= high) == holds_zero, name


@each_design
@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_a_count_is_that_many_rows(design, prevalence):
    rows = np.repeat(np.arange(60), COUNT)
    counted = compared(**design, count=COUNT, prevalence=prevalence)
    repeated = compared(rows, **{name: column[rows] for name, column in design.items()}, prevalence=prevalence)
    assert figures(counted, TABLE + SCORE) == approx(figures(repeated, TABLE + SCORE), rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("design", [{}, {"cluster": CLUSTER}], ids=["plain", "clusters"])
def test_equal_weights_are_no_weights(design):
    weighed = compared(**design, weight=np.full(60, 0.37))
    assert figures(weighed, TABLE + SCORE) == approx(figures(compared(**design), TABLE + SCORE), abs=1e-9)


@pytest.mark.parametrize("scale", [1e-30, 7, 1e30])
@pytest.mark.parametrize("design", [{}, {"cluster": CLUSTER}], ids=["plain", "clusters"])
def test_the_scale_of_weights_is_irrelevant(design, scale):
    found, expected = (figures(compared(**design, weight=WEIGHT * each), TABLE + SCORE) for each in (scale, 1))
    assert found == approx(expected, rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("interval", ["auto", "bootstrap"])
def test_a_single_cluster_gives_values_without_intervals(interval):
    found = compared(cluster=np.zeros(60, int), interval=interval)
    for name in TABLE + SCORE:
        for each in found.models["a"][name], found.difference("a", "b", name):
            assert not np.isnan(each.value) and np.isnan([each.low, each.high]).all() and each.reason, (name, each)


@each_design
def test_a_chosen_threshold_lies_within_its_limits_in_either_direction(design):
    up = ff.evaluate(TRUTH, score=A, threshold="youden", **design).threshold
    down = ff.evaluate(TRUTH, score=-A, threshold="youden", direction="lower", **design).threshold
    assert up.low < up.value < up.high
    assert (down.low, down.value, down.high) == (-up.high, -up.value, -up.low)


def test_a_clear_cut_on_a_rating_scale_has_no_doubt():
    count = [900, 800, 100, 50, 50, 100, 800, 900]
    found = ff.evaluate([0] * 4 + [1] * 4, score=[1, 2, 3, 4] * 2, count=count, threshold="youden").threshold
    assert (found.low, found.value, found.high) == (3, 3, 3)


def test_a_rate_among_grades_holds_the_grade_that_may_be_the_true_one():
    # Grade 2 has a specificity of 89 in 100, which may well be 90%, and finds 30 of 40 positives.
    found = ff.evaluate([1] * 3 + [0] * 3, score=[3, 2, 1] * 2, count=[10, 20, 10, 2, 9, 89])
    rate = found["sensitivity_at_specificity(0.9)"]
    assert rate.value == 0.25
    assert rate.high >= 0.858  # Wilson's upper limit for 30 of 40.
