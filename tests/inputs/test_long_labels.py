import numpy as np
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


def test_long_indicator_matrices_of_few_labels():
    truth, predicted = np.random.default_rng(0).random((2, 20_000, 3)) < 0.3
    result = ff.evaluate(truth, predicted)
    assert result["subset_accuracy"].value == (truth == predicted).all(1).mean()
    assert result.classes["2"].counts.tp == (truth & predicted)[:, 2].sum()
