"""Every metric that both libraries have agrees, wherever it is defined."""

import math
import warnings
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics as theirs

import fourfold as ff

quick = settings(max_examples=20, deadline=None, derandomize=True, database=None)
AVERAGED = {
    "precision": theirs.precision_score,
    "sensitivity": theirs.recall_score,
    "f1": theirs.f1_score,
}


@pytest.fixture(autouse=True)
def quiet():
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="sklearn")
        yield


@st.composite
def studies(draw, least=1):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    rows, classes = draw(st.integers(least, 40)), draw(st.integers(3, 6))
    weights = random.uniform(0.1, 3, rows) if draw(st.booleans()) else None
    return random, rows, classes, weights


def assert_agree(result, expected):
    defined = {name: value for name, value in expected.items() if not math.isnan(result[name].value)}
    assert {name: result[name].value for name in defined} == approx(defined, abs=1e-9)
    for name in defined:
        assert not result[name].low > result[name].value and not result[name].high < result[name].value
    assert all(result[name].reason for name in expected.keys() - defined.keys())


@quick
@given(studies())
def test_labels_of_several_classes(study):
    random, rows, classes, weights = study
    truth = random.integers(classes, size=rows)
    predicted = np.where(random.random(rows) < 0.5, truth, random.integers(classes, size=rows))
    labels = list(range(classes))
    kappa = partial(theirs.cohen_kappa_score, labels=labels)
    oracles = {
        "accuracy": theirs.accuracy_score,
        "balanced_accuracy": theirs.balanced_accuracy_score,
        "mcc": theirs.matthews_corrcoef,
        "kappa": kappa,
        "kappa_linear": partial(kappa, weights="linear"),
        "kappa_quadratic": partial(kappa, weights="quadratic"),
        "fbeta_macro(2)": partial(theirs.fbeta_score, beta=2, average="macro"),
    }
    for name, oracle in AVERAGED.items():
        for average in "macro", "micro", "weighted":
            # A class without actual cases has no sensitivity, so it is left out of that average.
            oracles[f"{name}_{average}"] = partial(
                oracle, average=average, zero_division=np.nan if name == "sensitivity" else 0
            )
    result = ff.evaluate(truth, predicted, labels=labels, weight=weights)
    assert_agree(result, {name: oracle(truth, predicted, sample_weight=weights) for name, oracle in oracles.items()})
    matrix = partial(theirs.confusion_matrix, truth, predicted, labels=labels, sample_weight=weights)
    assert result.matrix == approx(matrix())
    assert np.nan_to_num(result.matrix_shares("actual")) == approx(matrix(normalize="true"))
    assert np.nan_to_num(result.matrix_shares("predicted")) == approx(matrix(normalize="pred"))
    tables = theirs.multilabel_confusion_matrix(truth, predicted, labels=labels, sample_weight=weights)
    for label, ((tn, fp), (fn, tp)) in enumerate(tables):
        assert result.classes[label].counts == approx((tp, fp, fn, tn), abs=1e-9)


@quick
@given(studies(least=8), st.booleans())
def test_scores_of_several_classes(study, tied):
    random, rows, classes, weights = study
    truth = np.append(np.arange(classes), random.integers(classes, size=rows - classes))
    odds = random.integers(1, 4, (rows, classes)) if tied else random.random((rows, classes))
    scores = odds / odds.sum(1, keepdims=True)
    auc, precision = partial(theirs.roc_auc_score, multi_class="ovr"), theirs.average_precision_score
    oracles = {
        "roc_auc_macro": auc,
        "roc_auc_weighted": partial(auc, average="weighted"),
        "average_precision_macro": precision,
        "average_precision_weighted": partial(precision, average="weighted"),
        "log_loss": theirs.log_loss,
        "brier": theirs.brier_score_loss,
    }
    oracles |= {} if tied else {"top_k_accuracy(2)": theirs.top_k_accuracy_score}
    expected = {name: oracle(truth, scores, sample_weight=weights) for name, oracle in oracles.items()}
    if weights is None:
        expected["roc_auc_ovo"] = theirs.roc_auc_score(truth, scores, multi_class="ovo")
    expected["accuracy"] = theirs.accuracy_score(truth, scores.argmax(1), sample_weight=weights)
    expected["roc_auc[1]"] = theirs.roc_auc_score(truth == 1, scores[:, 1], sample_weight=weights)
    assert_agree(ff.evaluate(truth, score=scores, weight=weights), expected)


@quick
@given(studies(least=2))
def test_several_labels_per_row(study):
    random, rows, classes, weights = study
    truth = random.random((rows, classes)) < 0.4
    truth[0] = True
    predicted = truth ^ (random.random(truth.shape) < 0.25)
    oracles = {"subset_accuracy": theirs.accuracy_score, "hamming_loss": theirs.hamming_loss}
    for name, oracle in AVERAGED.items():
        oracles |= {f"{name}_{a}": partial(oracle, average=a, zero_division=0) for a in ("macro", "micro", "weighted")}
    oracles["f1_samples"] = partial(theirs.f1_score, average="samples", zero_division=np.nan)
    expected = {name: oracle(truth, predicted, sample_weight=weights) for name, oracle in oracles.items()}
    assert_agree(ff.evaluate(truth, predicted, weight=weights), expected)


@quick
@given(studies(least=4))
def test_bare_functions_of_two_classes(study):
    random, rows, _, weights = study
    truth, predicted, scores = random.integers(2, size=rows), random.integers(2, size=rows), random.random(rows)
    truth[:2] = predicted[2:4] = 0, 1
    of_labels = "accuracy_score balanced_accuracy_score precision_score recall_score f1_score matthews_corrcoef"
    for output, names in (
        (predicted, [*of_labels.split(), "cohen_kappa_score"]),
        (scores, ["roc_auc_score", "average_precision_score", "brier_score_loss", "log_loss"]),
    ):
        for name in names:
            expected = getattr(theirs, name)(truth, output, sample_weight=weights)
            assert getattr(ff.metrics, name)(truth, output, sample_weight=weights) == approx(expected, abs=1e-9)
    assert ff.metrics.fbeta(truth, predicted, beta=2) == approx(theirs.fbeta_score(truth, predicted, beta=2))
    partial_auc = ff.metrics.partial_auc_standardised(truth, scores, fpr=0.3)
    assert partial_auc == approx(theirs.roc_auc_score(truth, scores, max_fpr=0.3))
    ratios = ff.metrics.lr_positive(truth, predicted), ff.metrics.lr_negative(truth, predicted)
    for ours, expected in zip(ratios, theirs.class_likelihood_ratios(truth, predicted), strict=True):
        assert not math.isfinite(ours) or ours == approx(expected)
