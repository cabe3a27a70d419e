import csv
import shlex

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from studies import codes, rows_of

import fourfold as ff


@given(st.lists(st.integers(1, 30), min_size=2, max_size=12), st.integers(0, 9))
def test_classes_end_equal_and_rows_are_used_evenly(sizes, seed):
    truth = np.random.default_rng(seed).permutation(np.repeat(np.arange(len(sizes)), sizes))
    for method, each in ("oversample", max(sizes)), ("undersample", min(sizes)):
        rows = ff.rebalance(truth, method=method, seed=seed)
        times = np.bincount(rows, minlength=len(truth))
        assert np.bincount(truth[rows]).tolist() == [each] * len(sizes)
        assert all(np.ptp(times[truth == label]) <= 1 for label in range(len(sizes)))
        assert np.array_equal(rows, ff.rebalance(truth, method=method, seed=seed))


@pytest.mark.parametrize(
    ("method", "ratio", "sizes"),
    [
        ("undersample", 4, [40, 10]),
        ("oversample", 4, [100, 25]),
        ("undersample", 0.5, [5, 10]),
        ("oversample", 0.5, [100, 200]),
    ],
)
def test_any_ratio(method, ratio, sizes):
    truth = np.repeat([0, 1], [100, 10])
    assert np.bincount(truth[ff.rebalance(truth, method=method, ratio=ratio)]).tolist() == sizes


@pytest.mark.parametrize(
    ("truth", "options", "cause"),
    [
        ([0, 0], {}, "no rows"),
        (["well", "well"], {"positive": "ill"}, "no rows"),
        ([0, 0, 1], {"ratio": 5}, "already"),
        ([0, 0, 1], {"ratio": 0}, "ratio"),
        ([0, 0, 1], {"ratio": 1e-12}, "more than"),
        ([0, None, 1], {}, "missing"),
        ([0, 1], {"method": "smote"}, "oversample"),
    ],
)
def test_refusals(truth, options, cause):
    with pytest.raises(ff.InputError, match=cause):
        ff.rebalance(truth, **{"method": "oversample"} | options)


def test_positions_count_the_rows_that_were_dropped():
    assert ff.rebalance([None, 1, None, 0, 0], method="oversample", missing="drop").tolist() == [1, 1, 3, 4]


def test_the_printed_command_restores_the_population(cli, tmp_path):
    source, balanced = tmp_path / "rare cases.csv", tmp_path / "it's balanced.csv"
    rows = zip(*rows_of(tp=4, fp=12, fn=1, tn=483), strict=True)
    source.write_text("id,y,COLUMN\n" + "".join(f"{k:04},{y},{p}\n" for k, (y, p) in enumerate(rows)))
    _, printed, _ = cli("rebalance", source, "--truth", "y", "--method", "oversample", "--output", balanced)
    with balanced.open() as file:
        assert all(int(row["fourfold_row"]) == int(row["id"]) and len(row["id"]) == 4 for row in csv.DictReader(file))
    assert "25.0%" in cli(*shlex.split(printed.splitlines()[-1])[1:], "--metric", "precision")[1]
    result, original = (ff.evaluate("y", "COLUMN", data=path) for path in (balanced, source))
    assert result.precision.value == approx(original.at_prevalence("balanced").precision.value)
    assert result.sensitivity.low < original.sensitivity.low
    assert codes(result) >= {"rebalanced", "few-cases"}


def test_the_input_is_never_overwritten(cli, tmp_path):
    source = tmp_path / "study.csv"
    source.write_text("y\n1\n0\n0\n")
    assert cli("rebalance", source, "--truth", "y", "--method", "oversample", "--output", source)[0] == 2
    assert source.read_text() == "y\n1\n0\n0\n"
