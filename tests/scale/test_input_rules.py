"""The input rules hold on every engine."""

from decimal import Decimal

import numpy as np
import polars as pl
import pytest
from scale.lazy import assert_same

import fourfold as ff

ROWS = 10_000
RANDOM = np.random.default_rng(8)
Y = (RANDOM.random(ROWS) < 0.3).astype(np.int8)
X = RANDOM.normal(size=ROWS) + Y
AT = np.arange(ROWS)
RANKS = np.argsort(np.argsort(X))


@pytest.fixture
def agrees(on_engine):
    def check(columns, *names, **options):
        table = pl.DataFrame(columns)
        found = ff.evaluate(*names, **on_engine(table), **options)
        assert_same(found, ff.evaluate(*names, data=table, **options))
        return found

    return check


@pytest.mark.parametrize(
    ("score", "threshold"),
    [
        pytest.param(np.where(AT % 9, X, 0.7).astype(np.float32), 0.7, id="float32"),
        pytest.param(np.where(X > 2, np.inf, np.where(X < -1.5, -np.inf, X)), np.inf, id="infinities"),
        pytest.param(np.where(AT % 3, X, np.copysign(0, X)), 0, id="both zeros"),
        pytest.param(2**62 + RANKS, 2**62 + 5001, id="64-bit integers"),
        pytest.param(pl.Series([Decimal(f"{x:.6f}") for x in X], dtype=pl.Decimal(12, 6)), 0.1, id="decimals"),
        pytest.param(X > 0.5, 1, id="booleans"),
        pytest.param(np.sort(np.exp(40 * X)), 1e300, id="sorted and skewed"),
    ],
)
def test_scores_rank_and_meet_a_threshold_in_their_own_type(agrees, score, threshold):
    agrees({"y": Y, "s": score}, "y", score="s", threshold=threshold, metric="auc,ap,sensitivity")


@pytest.mark.parametrize("engine", ["polars", "duckdb", "ibis", "parquet"])
def test_unsigned_numbers_beyond_the_signed_ones(agrees):
    high = np.uint64(2**63) + RANKS.astype(np.uint64)
    table = {"y": Y, "s": high, "g": np.uint64(2**63) + high % 2, "id": AT // 2}
    agrees(table, "y", score="s", threshold=2**63 + 5001, by="g", cluster="id", metric="sensitivity")


def test_a_threshold_asked_later_meets_float32_too(on_engine):
    table = pl.DataFrame({"y": Y, "s": np.where(AT % 500, X, 0.7).astype(np.float32), "id": AT // 2})
    found = ff.evaluate("y", score="s", cluster="id", metric="auc", **on_engine(table))
    assert found.at(0.7).counts.tp == np.sum((table["s"].to_numpy() >= np.float32(0.7)) & (Y == 1))


@pytest.mark.parametrize("score", [np.where(AT == 5, 1 - Y, 1 / (1 + np.exp(-X))), Y + (1 - 2 * Y) * AT / 3e4])
def test_certainty_and_perfection(agrees, score):
    agrees({"y": Y, "s": score}, "y", score="s")


def test_few_clusters_are_noted(agrees):
    found = agrees({"y": Y, "s": X, "id": AT % 5}, "y", score="s", cluster="id", threshold=0, metric="npv")
    assert found.class_clusters == {"positive": 5, "negative": 5}


def test_one_class_leaves_metrics_undefined(agrees):
    assert agrees({"y": 0 * Y, "s": 1 / (1 + np.exp(-X))}, "y", score="s").roc_auc.reason


@pytest.mark.parametrize("column", ["y", "s", "w", "id"])
def test_nan_and_null_are_missing(on_engine, column):
    table = pl.DataFrame({"y": 1.0 * Y, "s": X, "w": 1.0 + AT % 3, "id": 1.0 * (AT // 2)})
    table = table.with_columns(table[column].scatter([7, 9], [np.nan, None]))
    with pytest.raises(ff.InputError, match=f"'{column}' has 2 missing values.*missing=\"drop\""):
        ff.evaluate("y", score="s", threshold=0.5, weight="w", cluster="id", **on_engine(table))


def test_dropping_counts_rows_but_not_those_of_weight_zero(agrees):
    columns = {
        "y": pl.Series(np.where(Y, "yes", "no")).scatter([1, 2, 20], [None, " ", "maybe"]),
        "s": pl.Series(X).scatter([3, 4, 21], [np.nan, None, None]),
        "w": pl.Series(1.0 + AT % 3).scatter([5, 20, 21], [np.nan, 0, 0]),
        "g": pl.Series(AT % 12).scatter(6, None),
    }
    found = agrees(columns, "y", score="s", weight="w", by="g", missing="drop", threshold=0.5, metric="auc")
    assert found.rows == (ROWS - 8, 6)


def test_names_are_only_names(agrees):
    names = ["a.b", "^c.*$", 'it\'s `x` "y"; --', "score"]
    columns = dict(zip(names, [Y, X, AT % 2, 1 + AT % 3], strict=True))
    agrees(columns, names[0], score=names[1], by=names[2], weight="SCORE ", metric="auc")


def test_labels_of_any_type(agrees):
    words = np.where(Y, np.where(AT % 2, "it's", " it's"), "b\\")
    categories = pl.Series(words, dtype=pl.Enum(["unused", "it's", " it's", "b\\"]))
    agrees({"y": categories, "p": X > 0.5, "id": AT // 3}, "y", "p", positive="it's", cluster="id")
    agrees({"y": categories, "s": X}, "y", score="s", positive="it's", metric="auc")
    decimals = pl.Series(Y).cast(pl.Decimal(5, 2))
    agrees({"y": decimals, "s": X, "g": (AT % 3 / 10).astype(np.float32)}, "y", score="s", by="g", metric="auc")


@pytest.mark.parametrize("groups", [(AT % 11 / 7).astype(np.float32), AT % 11 / 7e30, [f"it's {k % 11}\\" for k in AT]])
def test_many_groups_of_any_type(agrees, groups):
    agrees({"y": Y, "s": X.round(1), "g": groups}, "y", score="s", by="g", metric="auc")


def test_ids_as_text_mean_what_they_mean_in_memory(agrees):
    ids = [(f"{k // 3}", f" {k // 3}.0\xa0", f"0{k // 3}")[k % 3] for k in range(ROWS)]
    agrees({"y": Y, "p": X > 0.5, "id": ids}, "y", "p", cluster="id")


def test_sums_do_not_overflow(agrees):
    found = agrees({"y": Y, "p": X > 0.5, "n": np.full(ROWS, 2**31 - 1, np.int32)}, "y", "p", count="n")
    assert found.cases == ROWS * (2**31 - 1)
    agrees({"y": Y, "s": X, "w": 1e200 * (1 + AT % 3)}, "y", score="s", weight="w", metric="auc,ap")


@pytest.mark.parametrize(
    ("role", "value", "message"),
    [
        ("weight", -1.0, "holds -1 at .*finite and not negative"),
        ("weight", np.inf, "holds inf at .*finite and not negative"),
        ("count", 2.5, "holds 2.5 at .*whole number"),
        ("count", np.inf, "holds inf at .*finite and not negative"),
        ("count", 1e30, "add up to more than"),
    ],
)
def test_unsound_weights_and_counts_are_refused(on_engine, role, value, message):
    table = pl.DataFrame({"y": Y, "p": Y, "n": np.where(AT == 9000, value, 3)})
    with pytest.raises(ff.InputError, match=message):
        ff.evaluate("y", "p", **on_engine(table), **{role: "n"})


def test_ids_scores_and_lists_are_no_labels(on_engine):
    given = on_engine(pl.DataFrame({"y": Y, "s": X, "id": AT, "list": [[1]] * ROWS}))
    with pytest.raises(ff.InputError, match="id column"):
        ff.evaluate("y", score="s", by="id", **given)
    with pytest.raises(ff.InputError, match="look like scores"):
        ff.evaluate("y", "s", **given)
    with pytest.raises(ff.InputError, match="one value per row"):
        ff.evaluate("y", "list", **given)
    with pytest.raises(ff.InputError, match=r"no column 'idd'. Did you mean 'id'"):
        ff.evaluate("y", "idd", **given)


def test_no_rows_are_refused(on_engine):
    table = pl.DataFrame({"y": Y, "s": X, "w": 0 * X})
    with pytest.raises(ff.InputError, match="no rows"):
        ff.evaluate("y", score="s", **on_engine(table.clear()))
    with pytest.raises(ff.InputError, match=r"no rows.*weight is 0"):
        ff.evaluate("y", score="s", weight="w", **on_engine(table))
