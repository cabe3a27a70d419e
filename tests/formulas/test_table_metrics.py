import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from sklearn import metrics
from studies import INFECTIONS, SCREENING, full_tables, rows_of, tables

import fourfold as ff
from fourfold._formulas.cells import TABLE_METRICS

# Worked by hand for TP 125, FP 10, FN 15, TN 50. A new metric adds its line here.
BY_HAND = {
    "sensitivity": 125 / 140,
    "specificity": 50 / 60,
    "accuracy": 175 / 200,
    "precision": 125 / 135,
    "npv": 50 / 65,
    "fpr": 10 / 60,
    "fnr": 15 / 140,
    "f1": 250 / 275,
    "fbeta(2)": 625 / 695,
    "balanced_accuracy": 145 / 168,
    "mcc": 6100 / math.sqrt(135 * 140 * 60 * 65),
    "kappa": (0.875 - 0.57) / (1 - 0.57),
    "youden": 61 / 84,
    "lr_positive": 75 / 14,
    "lr_negative": 9 / 70,
    "dor": 125 / 3,
    "prevalence": 0.7,
    "net_benefit(0.1)": (125 - 10 / 9) / 200,
}
SCIKIT_LEARN = {
    "sensitivity": metrics.recall_score,
    "specificity": partial(metrics.recall_score, pos_label=0),
    "accuracy": metrics.accuracy_score,
    "precision": metrics.precision_score,
    "npv": partial(metrics.precision_score, pos_label=0),
    "f1": metrics.f1_score,
    "fbeta(0.5)": partial(metrics.fbeta_score, beta=0.5),
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "mcc": metrics.matthews_corrcoef,
    "kappa": metrics.cohen_kappa_score,
    "lr_positive": lambda *rows, **weights: metrics.class_likelihood_ratios(*rows, **weights)[0],
    "lr_negative": lambda *rows, **weights: metrics.class_likelihood_ratios(*rows, **weights)[1],
}


def test_every_metric_has_a_case_worked_by_hand():
    result = ff.from_counts(**SCREENING)
    assert {name.partition("(")[0] for name in BY_HAND} == {metric.name for metric in TABLE_METRICS}
    assert {name: result[name].value for name in BY_HAND} == approx(BY_HAND)


def test_ten_suspected_infections():
    result = ff.from_counts(**INFECTIONS)
    names = "precision", "recall", "fpr", "fnr", "accuracy", "specificity", "f1"
    assert [result[name].value for name in names] == approx([1, 2 / 3, 0, 1 / 3, 0.9, 1, 0.8])


@given(full_tables)
def test_weighted_values_agree_with_scikit_learn(cells):
    truth, predicted = rows_of(**cells)
    weights = np.random.default_rng(len(truth)).lognormal(size=len(truth))
    result = ff.evaluate(truth, predicted, weight=weights)
    for name, oracle in SCIKIT_LEARN.items():
        assert result[name].value == approx(oracle(truth, predicted, sample_weight=weights), abs=1e-12)


@pytest.mark.parametrize("interval", ["auto", "wilson", "clopper-pearson", "jeffreys", "log", "bootstrap"])
@pytest.mark.parametrize("prevalence", [None, 0.0002])
@given(cells=tables)
def test_every_estimate_lies_in_its_interval_and_range_or_says_why_not(cells, interval, prevalence):
    result = ff.from_counts(**cells, interval=interval, prevalence=prevalence, resamples=50)
    for name in BY_HAND:
        found, (lowest, highest) = result[name], TABLE_METRICS[name].range
        assert (found.reason is not None) == math.isnan(found.low)
        assert found.reason or lowest <= found.low <= found.value <= found.high <= highest


@given(full_tables)
def test_more_cases_change_no_value_and_narrow_every_interval(cells):
    few, many = (ff.from_counts(**{name: factor * count for name, count in cells.items()}) for factor in (1, 50))
    for name in BY_HAND:
        assert many[name].value == approx(few[name].value, abs=1e-12)
        assert many[name].high - many[name].low < few[name].high - few[name].low


@given(full_tables)
def test_correcting_an_error_moves_each_metric_its_better_way(cells):
    before = ff.from_counts(**cells)
    for wrong, right in ("fn", "tp"), ("fp", "tn"):
        after = ff.from_counts(**cells | {wrong: cells[wrong] - 1, right: cells[right] + 1})
        for name in BY_HAND:
            sign = {"higher": 1, "lower": -1, None: 0}[TABLE_METRICS[name].better]
            assert not sign * (after[name].value - before[name].value) < -1e-12


@given(full_tables)
def test_the_samples_own_prevalence_changes_no_value(cells):
    counted = ff.from_counts(**cells)
    restated = counted.at_prevalence(counted.prevalence.value)
    assert [restated[name].value for name in BY_HAND] == approx([counted[name].value for name in BY_HAND], abs=1e-12)


def test_an_undefined_value_says_which_margin_is_empty():
    result = ff.from_counts(tp=0, fp=0, fn=2, tn=9998)
    assert result.precision.reason == result.mcc.reason == "no case was predicted positive"
    assert result.f1.value == 0


@pytest.mark.parametrize(
    ("typed", "name"),
    [("Type I error", "fpr"), ("PPA", "sensitivity"), ("LR-", "lr_negative"), ("F_beta( 2.0 )", "fbeta(2)")],
)
def test_names_as_people_type_them(typed, name):
    assert ff.from_counts(**SCREENING).metric(typed).name == name


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("sensitivty", "sensitivity"),
        ("fbeta", "fbeta.2"),
        ("fbeta(-1)", "beta"),
        ("f1(2)", "no parameter"),
        ("auc", "score"),
    ],
)
def test_names_that_are_refused(name, cause):
    with pytest.raises(ff.InputError, match=cause):
        ff.from_counts(**SCREENING, metric=name)
