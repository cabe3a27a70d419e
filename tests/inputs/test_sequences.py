import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from inputs.reading import as_list, columns, lists

from fourfold._core.errors import InputError
from fourfold._inputs.columns import FileOptions, Wanted
from fourfold._inputs.read import read

CONTAINERS = {
    "list": list,
    "tuple": tuple,
    "objects": lambda v: np.array(v, object),
    "one-item-rows": lambda v: [[each] for each in v],
    "masked": lambda v: np.ma.array([v[0] if each is None else each for each in v], mask=[e is None for e in v]),
    "pandas": pd.Series,
    "pandas-nullable": pd.array,
    "pandas-index": pd.Index,
    "pandas-categorical": pd.Categorical,
    "pandas-arrow": lambda v: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(v))),
    "pandas-frame": lambda v: pd.DataFrame({"a": v}),
    "polars": pl.Series,
    "polars-frame": lambda v: pl.DataFrame({"a": v}),
    "arrow": pa.array,
    "arrow-chunks": lambda v: pa.chunked_array([v[:1], v[1:]]),
    "arrow-dictionary": lambda v: pa.chunked_array([pa.array(p).dictionary_encode() for p in (v[:1], v[1:])]),
    "arrow-table": lambda v: pa.table({"a": v}),
}


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("values", [[1, 0, 1, -1], ["b", "NA", "b", ""], [True, False, True, True], [0.5, 2, 0.5, 1]])
@pytest.mark.parametrize("gap", [[], [None]])
def test_every_container_gives_the_same_columns(container, values, gap):
    values = values + gap
    source = CONTAINERS[container](values)
    labels, ids = lists(truth=source, cluster=source)
    assert labels == values
    assert ids[:3] + ids[4:] == [0, 1, 0, *gap]
    if not isinstance(values[0], str):
        assert lists(score=source) == [values]


@pytest.mark.parametrize("dtype", ["i1", "u1", ">i4", "i8", "u8", "f2", "f4", ">f8", "g", "U3", "U20", "S5", "T", "O"])
@pytest.mark.parametrize("pool", [[0, 1], [-1, 1], [-128, 127], range(100), [7, 30_000], range(2000)], ids=str)
def test_long_arrays_keep_every_label(dtype, pool):
    with np.errstate(all="ignore"):
        array = np.array(pool).astype(dtype)[np.random.default_rng(0).integers(len(pool) - 1, size=140_000)]
        array[-2] = np.array(pool).astype(dtype)[-1]
    array = array[::2]
    array.flags.writeable = False
    (column,) = columns(truth=array)
    expected = array.astype("U") if dtype == "S5" else array
    assert (np.array(list(column.values), expected.dtype)[column.codes] == expected).all()


def test_lists_are_not_mangled():
    mixed = [1, "1", None, float("nan"), pd.NA, pd.NaT, np.str_("a"), b"b", Decimal(2), np.float32(0.1)]
    assert lists(truth=mixed) == [[1, "1", None, None, None, None, "a", "b", 2, 0.1]]
    assert lists(truth=[float("nan") for _ in range(9000)] + ["a"])[0][-2:] == [None, "a"]
    for big in 2**53 + 1, 2**63 + 1:
        assert lists(score=[big, 0, None, float("nan")]) == [[big, 0, None, None]]
    assert lists(score=[Decimal("0.5"), "0,25", True]) == [[0.5, 0.25, 1]]
    assert columns(score=[np.float32(0.7)])[0].values.dtype == np.float32


def test_ids_agree_where_they_mean_the_same():
    assert lists(cluster=[7, 7.0, " 7", "7.0", "007", "7.5", 7.5, None]) == [[0, 0, 0, 0, 1, 2, 2, None]]
    assert lists(cluster=np.array([2**62 + 1, 2**62, -(2**62), 2**62 + 1])) == [[0, 1, 2, 0]]


def test_a_tensor_is_detached():
    class Tensor:
        dtype = "float32"

        def detach(self):
            return self

        cpu = detach

        def numpy(self):
            return np.array([[0.5], [1]], np.float32)

    assert lists(score=Tensor()) == [[0.5, 1]]


@pytest.mark.parametrize(
    ("sources", "cause"),
    [
        ({"truth": "disease"}, "data="),
        ({"truth": {0, 1}}, "set"),
        ({"truth": {"a": 1}}, "dict"),
        ({"truth": 1}, "int"),
        ({"truth": np.float64(1)}, "float64"),
        ({"truth": []}, "no rows"),
        ({"truth": [[1], [0, 1]]}, "one value per row.*position 0"),
        ({"score": [0.5, (1, 2)]}, "one value per row.*position 1"),
        ({"score": np.zeros((3, 2))}, r"\[:, 1\]"),
        ({"score": [0.5, "high"]}, "'high'.*position 1"),
        ({"score": [0.5, "<0.1"]}, "censored"),
        ({"score": np.array([1j])}, "complex"),
        ({"score": np.array(["2020-01-01"], "M8[ns]")}, "not a number"),
        ({"truth": [1, 0], "score": [1]}, "2 rows.*has 1"),
        ({"predicted": np.linspace(0, 1, 99_999)}, "score="),
        ({"by": range(6000)}, "id column"),
        ({"truth": pd.Series([1, 0], [0, 1]), "score": pd.Series([1, 0], [1, 0])}, "different order"),
    ],
)
def test_refusals(sources, cause):
    with pytest.raises(InputError, match=cause):
        columns(**sources)


@pytest.mark.parametrize("make", [dict, pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_frames_are_read_by_name(make):
    frame = make({" Actual": ["a", "b"], "y_score": [0.5, None], "x": [1, 2], "X": [3, 4]})
    assert lists(frame, truth="actual", score="X", by="X") == [["a", "b"], [3, 4], [3, 4]]
    either = [Wanted("predicted", "labels", None, True), Wanted("score", "numbers", None, True)]
    truth, predicted, score = read(
        [Wanted("truth", "labels", None), *either], frame, FileOptions(), tally=False
    ).columns
    assert (as_list(truth), predicted, as_list(score)) == (["a", "b"], None, [0.5, None])
    for name, cause in [("y_scor", "Did you mean 'y_score'"), (" x", "several"), ([1, 0], "name of a column")]:
        with pytest.raises(InputError, match=cause):
            columns(frame, truth=name)


def test_pandas_names_may_be_numbers_or_repeated():
    frame = pd.DataFrame([[1, 2, 3]], columns=[0, "a", "a"])
    assert lists(frame, truth=0) == [[1]]
    with pytest.raises(InputError, match="several"):
        columns(frame, truth="a")


def test_arrays_load_no_frame_library():
    code = (
        "import sys; from fourfold._inputs.read import read; from fourfold._inputs.columns import *;"
        "read([Wanted('score', 'numbers', ['1'])], None, FileOptions());"
        "assert not {'duckdb', 'pandas', 'narwhals'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("make", [list, pd.Series, pl.Series, pa.array])
@pytest.mark.parametrize("last", ["p0", " p0"])
def test_many_text_ids(make, last):
    ids = [f"p{row % 70_000}" for row in range(80_000)]
    assert lists(cluster=make([*ids, None, last])) == [[*range(70_000), *range(10_000), None, 0]]
