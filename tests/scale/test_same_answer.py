"""Every engine gives what the rows give in memory."""

import pickle

import numpy as np
import polars as pl
import pytest
from scale.lazy import assert_same, study

import fourfold as ff

TABLE = study()
EVERYTHING = {"by": "site", "count": "n", "weight": "w", "cluster": "patient"}


def named(options):
    return "+".join(options) or "plain"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"by": ["site", "sex"], "count": "n"},
        {"weight": "w", "prevalence": 0.01},
        {"cluster": "patient", "by": "site", "count": "n"},
        EVERYTHING,
    ],
    ids=named,
)
def test_labels(on_engine, options):
    assert_same(ff.evaluate("y", "old", **on_engine(TABLE), **options), ff.evaluate("y", "old", data=TABLE, **options))


@pytest.mark.parametrize("options", [{"cluster": "patient"}, EVERYTHING], ids=named)
def test_comparison_of_labels(on_engine, options):
    found = ff.compare("y", ["old", "new"], **on_engine(TABLE), **options)
    assert_same(found, ff.compare("y", ["old", "new"], data=TABLE, **options))


@pytest.mark.parametrize("options", [{"cluster": "patient"}, EVERYTHING], ids=named)
def test_several_classes(on_engine, options):
    found = ff.evaluate("kind", "guess", **on_engine(TABLE), **options)
    assert found.kind == "multiclass"
    assert_same(found, ff.evaluate("kind", "guess", data=TABLE, **options))


@pytest.mark.parametrize(
    "options",
    [
        {"threshold": 0.3},
        {"direction": "lower", "threshold": 0.3, "count": "n", "prevalence": 0.02},
        {"weight": "w", "by": "site", "threshold": 0.3},
        {"cluster": "patient", "by": ["sex", "old"], "reference": [1, 0], "threshold": 0.25, "metric": "auc,ap,npv"},
        EVERYTHING | {"threshold": 0.3, "prevalence": 0.05},
    ],
    ids=named,
)
def test_scores(on_engine, options):
    found = ff.evaluate("y", score="risk", **on_engine(TABLE), **options)
    assert "score-grid" in [note.code for note in found.notes]
    assert_same(found, ff.evaluate("y", score="risk", data=TABLE, **options))


def test_few_distinct_scores_lose_nothing(on_engine):
    table = TABLE.with_columns(pl.col("risk").round(2).clip(0.01, 0.99))
    options = {"score": "risk", "by": "site", "weight": "w", "threshold": "sensitivity>=0.8"}
    found, expected = ff.evaluate("y", **on_engine(table), **options), ff.evaluate("y", data=table, **options)
    assert found.notes == expected.notes
    assert_same(found, expected)
    assert found["partial_auc(0.2)"].value == pytest.approx(expected["partial_auc(0.2)"].value)
    for name, column in expected.curve_columns("roc").items():
        assert found.curve_columns("roc")[name] == pytest.approx(column)


def test_later_questions_are_exact_too(on_engine):
    options = {"score": "risk", "by": "sex", "metric": "ap"}
    found, expected = ff.evaluate("y", **on_engine(TABLE), **options), ff.evaluate("y", data=TABLE, **options)
    for cut in np.sort(TABLE["risk"])[[5000, 5001]].tolist():
        assert_same(found.at(cut), expected.at(cut))
        assert_same(found.groups["2"].at(cut), expected.groups["2"].at(cut))
    assert_same(found.at_prevalence(0.001), expected.at_prevalence(0.001))
    assert_same(found.brier, expected.brier)

    copy = pickle.loads(pickle.dumps(found))
    assert_same(copy, expected)
    with pytest.raises(ff.InputError, match="pickled result"):
        copy.at_prevalence(0.3)
