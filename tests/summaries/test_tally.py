import numpy as np
import pandas as pd
import pytest
from pytest import approx

from fourfold._core.design import Design
from fourfold._summaries.tally import tally


@pytest.mark.parametrize("sizes", [(2,), (2, 2), (2, 2, 2), (1, 256), (16, 16), (300, 300), (5000,) * 6])
@pytest.mark.parametrize("rows", [1, 1001, 600_001])
@pytest.mark.parametrize("weighted", [False, True])
def test_sums_agree_with_pandas(sizes, rows, weighted):
    random = np.random.default_rng(0)
    keys = [
        (random.integers(max(size - 9, 0), size, rows).astype(np.min_scalar_type(size - 1)), size) for size in sizes
    ]
    weights = random.random(rows)
    codes, summed = tally(keys, Design(rows, weights=weights if weighted else None))
    frame = pd.DataFrame({"w": weights, "ww": weights**2, "n": 1})
    expected = frame.groupby([each for each, _ in keys]).sum()
    assert np.array_equal(np.transpose(codes), expected.index.to_frame().to_numpy())
    assert np.array_equal(summed.cases, expected.n)
    if weighted:
        np.testing.assert_allclose([summed.weights, summed.squares], [expected.w, expected.ww])


def test_counts_add_up_exactly_beyond_what_floats_hold():
    _, summed = tally([(np.zeros(2, np.uint8), 1)], Design(2, np.array([2**60, 1])))
    assert summed.cases.tolist() == [2**60 + 1]
    assert summed.total() == approx(2.0**60)
