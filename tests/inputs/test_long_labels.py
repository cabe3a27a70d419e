import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.metrics import confusion_matrix

import fourfold as ff

ROWS = 300_001


@pytest.mark.parametrize("dtype", ["int64", "uint8", "int16"])
@pytest.mark.parametrize(("classes", "last"), [(2, 1), (3, 2), (3, 3), (10, 9), (10, 100), (20, 0)])
def test_the_matrix_is_right_whatever_shows_up_last(dtype, classes, last):
    truth, predicted = np.random.default_rng(0).integers(classes, size=(2, ROWS)).astype(dtype)
    truth[-1] = last
    result = ff.evaluate(truth, predicted, labels=sorted({*range(classes), last}))
    assert np.array_equal(result.matrix, confusion_matrix(truth, predicted))
    assert result.rows.used == ROWS


@pytest.mark.parametrize("stray", [2, -1, 256, 257, 2**40])
@pytest.mark.parametrize("row", [5, ROWS - 1])
def test_a_stray_label_is_found_where_it_stands(stray, row):
    truth, predicted = np.random.default_rng(0).integers(2, size=(2, ROWS))
    predicted[row] = stray
    with pytest.raises(ff.InputError, match=f"'{stray}' in 'predicted' .1 case, at position {row}"):
        ff.evaluate(truth, predicted)


TEXT = {
    "polars": pl.Series,
    "categorical": lambda words: pl.Series(words, dtype=pl.Categorical),
    "pandas": pd.Series,
    "arrow": lambda words: pa.chunked_array([words[:9], words[9:]]),
}


@pytest.mark.parametrize("library", TEXT)
@pytest.mark.parametrize("classes", [1, 2, 4, 7])
def test_long_columns_of_text_give_the_matrix_whatever_shows_up_last(library, classes):
    words = np.array([f"class {k}" for k in range(classes + 1)])
    truth, predicted = np.random.default_rng(0).integers(classes, size=(2, ROWS))
    truth[-1] = classes
    result = ff.evaluate(*(TEXT[library](words[each].tolist()) for each in (truth, predicted)), labels=words)
    assert np.array_equal(result.matrix, confusion_matrix(truth, predicted))


@pytest.mark.parametrize("library", TEXT)
@pytest.mark.parametrize(("last", "message"), [(None, "1 missing value, at"), ("maybe", "'maybe' .* at")])
def test_stray_text_is_found_where_it_stands(library, last, message):
    words = ["no", "yes"] * (ROWS // 2)
    with pytest.raises(ff.InputError, match=f"{message} position {ROWS - 1}"):
        ff.evaluate(TEXT[library]([*words, "no"]), TEXT[library]([*words, last]))


def test_long_indicator_matrices_of_few_labels():
    truth, predicted = np.random.default_rng(0).random((2, 20_000, 3)) < 0.3
    result = ff.evaluate(truth, predicted)
    assert result["subset_accuracy"].value == (truth == predicted).all(1).mean()
    assert result.classes["2"].counts.tp == (truth & predicted)[:, 2].sum()
