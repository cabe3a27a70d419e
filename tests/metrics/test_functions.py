import math
import pickle
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics as theirs

import fourfold as ff

ROOT = Path(__file__).parents[2]
TRUTH, PREDICTED = [*"aabbccc"], [*"abbbcca"]


@pytest.mark.parametrize("form", [list, np.array, pd.Series, lambda bits: np.array(bits, float), tuple])
def test_any_sequence_gives_the_same_float(form):
    truth = form([1, 1, 0, 0, 1])
    assert ff.metrics.f1(truth, form([1, 0, 0, 1, 1])) == approx(2 / 3)
    assert ff.metrics.roc_auc(truth, form([9, 4, 1, 5, 7])) == approx(5 / 6)


def test_a_quick_call_still_checks_its_input():
    truth = pd.Series([1, 0, 0])
    for predicted in truth[::-1], [1, 0], [1, 0, 0.5], [1, 0, math.nan]:
        with pytest.raises(ff.InputError):
            ff.metrics.f1(truth, predicted)


def test_undefined_is_nan():
    assert math.isnan(ff.metrics.precision([1, 0], [0, 0]))
    assert math.isnan(ff.metrics.roc_auc([1, 1], [0.1, 0.2]))


def test_several_classes_need_an_average_only_where_a_metric_is_of_one_class():
    assert ff.metrics.mcc(TRUTH, PREDICTED) == approx(theirs.matthews_corrcoef(TRUTH, PREDICTED))
    assert ff.metrics.f1(TRUTH, PREDICTED, average="macro") == approx(
        theirs.f1_score(TRUTH, PREDICTED, average="macro")
    )
    with pytest.raises(ff.InputError, match="f1_macro, f1_micro or f1_weighted"):
        ff.metrics.f1(TRUTH, PREDICTED)


def test_two_labels_need_a_positive_only_where_it_matters():
    truth, predicted = [*"aab"], [*"abb"]
    assert ff.metrics.accuracy(truth, predicted) == approx(2 / 3)
    assert ff.metrics.recall_macro(truth, predicted) == ff.metrics.recall_macro([0, 0, 1], [0, 1, 1]) == 0.75
    assert ff.metrics.recall(truth, predicted, pos_label="a") == 0.5
    with pytest.raises(ff.InputError, match="Which label is positive"):
        ff.metrics.recall(truth, predicted)


@pytest.mark.parametrize("truth", [TRUTH, [*"aabbbba"], [1, 1, 2, 2, 3, 3, 3], [0, 1, 0, 1, 1, 1, 0]])
def test_columns_of_probabilities_are_in_sorted_order(truth):
    scores = np.random.default_rng(0).dirichlet(np.ones(len(set(truth))), len(truth))
    assert ff.metrics.log_loss(truth, scores) == approx(theirs.log_loss(truth, scores))
    assert ff.metrics.brier(truth, scores) == approx(theirs.brier_score_loss(truth, scores))


def test_an_average_takes_a_batch_of_one_class():
    assert ff.metrics.f1_macro([1, 1], [1, 1]) == 1
    assert ff.metrics.f1_macro([1, 1], [0, 0]) == 0


RANDOM = np.random.default_rng(1)
GRADES, GUESSES = RANDOM.integers(3, size=(2, 40))
CHANCES, WEIGHTS, TAGS = RANDOM.dirichlet(np.ones(3), 40), RANDOM.uniform(0.5, 2, 40), RANDOM.random((40, 3)) < 0.4


@pytest.mark.parametrize(
    ("name", "truth", "output", "options"),
    [
        ("cohen_kappa_score", GRADES, GUESSES, {"weights": "quadratic"}),
        ("cohen_kappa_score", GRADES, GUESSES, {"weights": None}),
        ("hamming_loss", GRADES, GUESSES, {"sample_weight": WEIGHTS}),
        ("hamming_loss", GRADES > 0, GUESSES > 0, {}),
        ("roc_auc_score", GRADES, CHANCES, {"multi_class": "ovo"}),
        ("roc_auc_score", GRADES, CHANCES, {"multi_class": "ovr"}),
        ("roc_auc_score", GRADES, CHANCES, {"multi_class": "ovr", "average": "weighted"}),
        ("roc_auc_score", GRADES > 0, CHANCES[:, 0], {"average": "macro", "multi_class": "ovr"}),
        ("roc_auc_score", GRADES > 0, CHANCES[:, 0], {"max_fpr": 0.3}),
        ("roc_auc_score", TAGS, CHANCES, {}),
        ("average_precision_score", TAGS, CHANCES, {"average": "weighted", "sample_weight": WEIGHTS}),
    ],
)
def test_scikit_learns_calls_work_as_they_are(name, truth, output, options):
    expected = getattr(theirs, name)(truth, output, **options)
    assert getattr(ff.metrics, name)(truth, output, **options) == approx(expected)


def test_weights_count_under_either_name():
    assert ff.metrics.recall([1, 1], [1, 0], weight=[1, 3]) == ff.metrics.recall([1, 1], [1, 0], [1, 3]) == 0.25


@pytest.mark.parametrize(
    ("options", "words"),
    [({"zero_division": 0}, "NaN"), ({"average": None}, "classes"), ({"positive": 1, "pos_label": 0}, "one of them")],
)
def test_a_keyword_that_cannot_be_honoured_is_refused(options, words):
    with pytest.raises(ff.InputError, match=words):
        ff.metrics.f1([1, 0], [1, 1], **options)


def test_functions_pickle():
    assert pickle.loads(pickle.dumps(ff.metrics.f1_macro)) is ff.metrics.f1_macro


def test_the_stub_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "metric_stubs.py"))
    assert script["STUB"].read_text(encoding="utf-8") == script["stub"](), "Run scripts/metric_stubs.py"


def test_a_type_checker_sees_the_functions(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "metrics.pyi").write_bytes((ROOT / "src" / "fourfold" / "metrics.pyi").read_bytes())
    code = "import metrics\nreveal_type(metrics.recall_macro([1], [1]))\nmetrics.fbeta([1], [1])"
    words = [sys.executable, "-m", "mypy", "--no-site-packages", "--ignore-missing-imports", "-c", code]
    said = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
    assert 'float"' in said
    assert 'Missing named argument "beta"' in said


def test_scikit_learn_is_not_imported():
    code = "import sys, fourfold as ff; ff.metrics.scorer('f1'); sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
