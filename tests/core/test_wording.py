import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fourfold._core import wording


@pytest.mark.parametrize(
    ("rate", "text"),
    [(125 / 140, "89.3%"), (0, "0.0%"), (1, "100.0%"), (0.00107, "0.107%"), (0.9998, "99.98%"), (0.0002, "0.02%")],
)
def test_percentages(rate, text):
    assert wording.percent(rate) == text


@given(st.floats(0, 1, exclude_min=True, exclude_max=True) | st.integers(1, 15).map(lambda k: 1 - 10**-k))
def test_a_rate_inside_the_range_never_reads_as_an_end(rate):
    assert 0 < float(wording.percent(rate)[:-1]) < 100


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.8, "0.800"), (0.99996, "0.999960"), (0.0021, "0.0021"), (41.67, "41.7"), (math.inf, "∞"), (-0.0, "0.000")],
)
def test_numbers(value, text):
    assert wording.number(value) == text
