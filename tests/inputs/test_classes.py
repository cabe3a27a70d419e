import numpy as np
import pandas as pd
import pytest
from studies import cells

import fourfold as ff

# The truth, the predictions, the options, and TP, FP, FN, TN.
READ = [
    ("1 0 1", "1 1 0", {}, [1, 1, 1, 0]),
    ("+1 -1 −1", "1.0 1 -1.00", {}, [1, 1, 0, 1]),
    ("TRUE false 1", "1 0 False", {}, [1, 0, 1, 1]),
    ("Yes NO no", "y Y n", {}, [1, 1, 0, 1]),
    ("no no", "no no", {}, [0, 0, 0, 2]),
    ("yes yes", "no no", {}, [0, 0, 2, 0]),
    ("1 1", "neg pos", {}, [1, 0, 1, 0]),
    ("0 1 1", "0 0 1", {"positive": 0}, [1, 1, 0, 1]),
    ("yes yes", "yes yes", {"positive": "no"}, [0, 0, 0, 2]),
    ("no yes", "pos pos", {"positive": "no"}, [1, 1, 0, 0]),
    ("1 2 2", "1 1 1", {"positive": 2}, [0, 0, 2, 1]),
    ("1 2 2", "pos neg pos", {"positive": 2}, [1, 1, 1, 0]),
    ("2 2", "1 1", {"positive": 2, "negative": 1}, [0, 0, 2, 0]),
    ("2 2", "1 1", {"positive": 2, "labels": [1, 2]}, [0, 0, 2, 0]),
    ("Case CASE control", "case control control", {"positive": "case"}, [1, 0, 1, 1]),
    ("case control", "case case", {"negative": "control"}, [1, 1, 0, 0]),
    ("benign benign", "benign benign", {"positive": "malignant"}, [0, 0, 0, 2]),
    ("benign benign", "pos neg", {"negative": "benign"}, [0, 1, 0, 1]),
    ("malignant benign", "1 1", {"positive": "malignant"}, [1, 1, 0, 0]),
    ("yes no", "reactive clear", {"positive": "reactive"}, [1, 0, 0, 1]),
    ("malignant benign", "reactive clear", {"positive": ["malignant", "reactive"]}, [1, 0, 0, 1]),
    ("malignant benign", "clear clear", {"positive": ["malignant", "reactive"]}, [0, 0, 1, 1]),
    ("yes no no", "unsure no yes", {"negative": "unsure"}, [0, 1, 1, 1]),
    ("yes no no", "unsure no yes", {"positive": ["yes", "unsure"]}, [1, 1, 0, 1]),
    ("yes no no", "unsure no yes", {"positive": "yes", "negative": "unsure"}, [0, 1, 1, 1]),
    ("yes no no", "Unsure no yes", {"indeterminate": "unsure"}, [0, 1, 0, 1]),
    ("yes no", "invalid invalid", {"indeterminate": "invalid"}, [0, 0, 0, 0]),
    ("a b c", "b a c", {"positive": ["a", "b"], "negative": "c"}, [2, 0, 0, 1]),
]
REFUSED = [
    ("1 2", "1 2", {}, "Which label is positive: '1' or '2'"),
    ("1 1", "1 2", {}, "Which label is positive"),
    ("2 3", "1 1", {"positive": 3}, "share no label"),
    ("1 1", "pos neg", {"positive": 2}, "occurs nowhere"),
    ("0 1 Total", "0 1 1", {}, "row of totals"),
    ("0 1", "-1 1", {}, "third"),
    ("yes no no", "yes unsure no", {}, r"'unsure' in 'predicted' \(1 case, at position 1\)"),
    ("a b c", "a b b", {"positive": "a"}, "third: 'c'"),
    ("case control", "case unsure", {"positive": "case", "negative": "control"}, "third: 'unsure'"),
    ("1 0", "0.9 0.2", {}, "score="),
    ("1 0 1", "1.0 0.0 0.4", {}, "score="),
    ("case control", "case control", {"positive": "cases"}, "occurs nowhere.*Did you mean 'case'"),
    ("malignant malignant", "pos neg", {"positive": "malignnat"}, "occurs nowhere"),
    ("yes yes", "yes yes", {"positive": 1}, "occurs nowhere"),
    ("malignant benign", "reactive reactive", {"positive": "malignant"}, "share no label"),
    ("malignant benign", "reactive clear", {"positive": "malignant"}, "share no label"),
    ("no yes", "1 0", {"positive": "no"}, "share no label"),
    ("case Control control", "case control case", {"positive": "case"}, "letter case"),
    ("4.1 4.10 5", "5 5 5", {"positive": 5}, "third"),
    ("yes unsure", "yes no", {"indeterminate": "unsure"}, "truth must be known"),
    ("a b", "a c", {"positive": "a", "labels": ["a", "b"]}, "'c'.*not among"),
    ("a b", "a b", {"positive": "a", "negative": "a "}, "both"),
    ("a b", "a b", {"positive": []}, "a label"),
]


@pytest.mark.parametrize(("truth", "predicted", "options", "expected"), READ)
def test_labels_that_are_read(truth, predicted, options, expected):
    result = ff.evaluate(truth.split(), predicted.split(), **options)
    assert cells(result) == expected
    assert result.to_dict()["positive"]


@pytest.mark.parametrize(("truth", "predicted", "options", "cause"), REFUSED)
def test_labels_that_are_refused(truth, predicted, options, cause):
    with pytest.raises(ff.InputError, match=cause):
        ff.evaluate(truth.split(), predicted.split(), **options)


def test_spaces_and_unused_categories_do_not_count():
    truth = pd.Categorical([" yes", "no\xa0", "yes"], categories=[" yes", "no\xa0", "yes", "maybe"])
    assert cells(ff.evaluate(truth, np.array([True, False, False]))) == [1, 0, 1, 1]


def test_a_label_on_a_row_of_weight_zero_is_absent():
    result = ff.evaluate(["yes", "no", "odd", None], ["yes", "no", "no", "no"], weight=[1, 1, 0, 0])
    assert (cells(result), result.rows.used, result.rows.dropped) == ([1, 0, 0, 1], 2, 0)


def test_dropped_rows_are_counted_once_as_rows():
    table = {"y": [1, None, 0, None, 1], "p": [1, None, None, 1, 0], "n": [5, 5, 5, None, 2]}
    result = ff.evaluate("y", "p", count="n", data=table, missing="drop")
    assert (cells(result), result.to_dict()["rows"]) == ([5, 0, 2, 0], {"read": 5, "used": 2, "dropped": 3})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"weight": [1, -2]}, "-2 at position 1"),
        ({"weight": [np.inf, 1]}, "inf at position 0"),
        ({"weight": [1, 2, 3]}, "same length"),
        ({"weight": [0, 0]}, "no rows"),
        ({"count": [1, 1.5]}, "1.5.*weight="),
        ({"count": np.array([1, 2**63], np.uint64)}, "add up"),
        ({"cluster": [1, None]}, "missing"),
        ({"threshold": 0.5}, "score="),
        ({"reference": "a"}, "by="),
        ({"sheet": "Data"}, "file"),
    ],
)
def test_designs_and_options_that_are_refused(options, cause):
    with pytest.raises(ff.InputError, match=cause):
        ff.evaluate([1, 0], [1, 0], **options)
