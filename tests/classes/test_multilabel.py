import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx
from scipy import sparse

import fourfold as ff

RANDOM = np.random.default_rng(1)
TAGS = ["art", "news", "sport"]
TRUTH = RANDOM.random((60, 3)) < 0.35
PREDICTED, OTHER = TRUTH ^ (RANDOM.random((2, 60, 3)) < 0.15)
SITES = RANDOM.choice([*"abc"], 60)


def sets(marks, kind=set):
    return [kind(np.array(TAGS)[row].tolist()) for row in marks]


def frame(marks):
    return pd.DataFrame(marks, columns=TAGS)


def answers(result):
    ends = [[each.value, each.low, each.high] for each in result.metrics.values()]
    return result.labels, np.round(ends, 9).tolist(), [each.counts for each in result.classes.values()]


FORMS = {
    "sets": lambda: ff.evaluate(sets(TRUTH), sets(PREDICTED)),
    "lists of words": lambda: ff.evaluate(pd.Series(sets(TRUTH, list)), sets(PREDICTED, tuple)),
    "lists of bits": lambda: ff.evaluate(TRUTH.astype(int).tolist(), PREDICTED.tolist(), labels=TAGS),
    "a column of rows of bits": lambda: ff.evaluate(pd.Series(list(TRUTH * 1)), pl.Series(PREDICTED * 1), labels=TAGS),
    "sparse": lambda: ff.evaluate(sparse.csc_matrix(TRUTH), sparse.coo_array(PREDICTED * 1.0), labels=TAGS),
    "sparse and dense": lambda: ff.evaluate(sparse.csr_array(TRUTH), PREDICTED, labels=TAGS),
    "frames in another order": lambda: ff.evaluate(frame(TRUTH), frame(PREDICTED).iloc[:, ::-1]),
    "a frame and an array": lambda: ff.evaluate(frame(TRUTH), PREDICTED),
    "yes and no": lambda: ff.evaluate(np.where(TRUTH, "yes", "no"), PREDICTED, labels=TAGS),
    "columns of lists": lambda: ff.evaluate(
        "y", "p", data=pl.DataFrame({"y": sets(TRUTH, list), "p": sets(PREDICTED, list)})
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_result(form):
    assert answers(FORMS[form]()) == answers(ff.evaluate(TRUTH, PREDICTED, labels=TAGS))


def test_columns_of_a_file(tmp_path):
    frame(TRUTH).join(frame(PREDICTED).add_prefix("p_")).to_csv(tmp_path / "tags.csv")
    found = ff.evaluate(TAGS, [f"p_{tag}" for tag in TAGS], data=tmp_path / "tags.csv")
    assert answers(found) == answers(ff.evaluate(TRUTH, PREDICTED, labels=TAGS))


def test_an_empty_set_is_a_row_and_none_is_missing():
    truth, predicted = [set(), {"a"}, {"a", "b"}, None], [set(), set(), {"a", "b"}, {"a"}]
    with pytest.raises(ff.InputError, match="missing value"):
        ff.evaluate(truth, predicted)
    result = ff.evaluate(truth, predicted, missing="drop")
    assert result.rows == (3, 1)
    assert (result.subset_accuracy.value, result.hamming_loss.value, result.f1_samples.value) == approx(
        (2 / 3, 1 / 6, 0.5)
    )


def test_rows_without_any_label_are_all_right():
    result = ff.evaluate(np.zeros((5, 3)), np.zeros((5, 3)))
    assert result.subset_accuracy.value == 1
    assert result.f1_macro.reason
    assert "undefined" in str(result)


@pytest.mark.parametrize("design", [{"weight": RANDOM.random(60)}, {"cluster": np.arange(60) // 3}, {"by": SITES}])
def test_each_label_is_a_yes_no_result(design):
    result = ff.evaluate(TRUTH, PREDICTED, **design)
    found, expected = result.classes[1].mcc, ff.evaluate(TRUTH[:, 1], PREDICTED[:, 1], **design).mcc
    assert (found.value, found.low, found.high) == approx((expected.value, expected.low, expected.high))


def test_models_are_compared_on_the_same_rows():
    comparison = ff.compare(TRUTH, {"a": PREDICTED, "b": OTHER}, by=SITES)
    found = comparison.groups["a"].difference("a", "b", "hamming_loss")
    assert found.value == approx(((TRUTH != PREDICTED) * 1.0 - (TRUTH != OTHER))[SITES == "a"].mean())
    assert found.low < found.value < found.high
    assert "Hamming" in str(comparison)


def test_a_saved_or_pickled_result_is_the_same(tmp_path):
    result = ff.evaluate(sets(TRUTH), sets(PREDICTED), by=SITES)
    result.save(tmp_path / "saved.json")
    for again in ff.load(tmp_path / "saved.json"), pickle.loads(pickle.dumps(result)):
        assert again.to_dict() == result.to_dict()


def test_the_terminal_output(snapshot):
    assert str(ff.evaluate(sets(TRUTH), sets(PREDICTED))) == snapshot


REFUSALS = {
    "probabilities": lambda: ff.evaluate(TRUTH, PREDICTED * 0.7),
    "a short row": lambda: ff.evaluate([[1, 0, 0], [1, 0]], [[1, 0, 0], [0, 1, 1]]),
    "lists of numbers": lambda: ff.evaluate([[1, 2], [0, 3]], [[1, 2], [0, 2]]),
    "shapes": lambda: ff.evaluate(TRUTH, PREDICTED[:, :2]),
    "one column": lambda: ff.evaluate(TRUTH, PREDICTED[:, 0]),
    "sparse counts": lambda: ff.evaluate(sparse.csr_array([[0, 2]]), sparse.csr_array([[0, 1]])),
    "a word for a set": lambda: ff.evaluate([{"a"}, "ab"], [{"a"}, {"b"}]),
    "undeclared": lambda: ff.evaluate([{"a"}, {"c"}], [{"a"}, {"b"}], labels=["a", "b"]),
    "prevalence": lambda: ff.evaluate(TRUTH, PREDICTED, prevalence=0.1),
    "other names": lambda: ff.evaluate(frame(TRUTH), frame(PREDICTED).rename(columns={"art": "film"})),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_refusals_name_the_cause_and_the_fix(case, snapshot):
    with pytest.raises(ff.InputError) as refusal:
        REFUSALS[case]()
    assert str(refusal.value) == snapshot
