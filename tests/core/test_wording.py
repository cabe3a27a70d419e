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


@pytest.mark.parametrize(
    ("interval", "is_rate", "texts"),
    [
        ((0.00756, 0.043, 0.142), True, ("0.8%", "14.2%")),
        ((0.971, 0.995, 0.99974), True, ("97.1%", "99.97%")),
        ((0.983, 0.999, 0.99999985), False, ("0.983", ">0.9999")),
        ((0.0083, 0.047, 0.157), False, ("0.008", "0.157")),
        ((0.000644, 0.00107, 0.00186), True, ("0.0644%", "0.186%")),
        ((0.0076, 0.0078, 0.02), True, ("0.76%", "2.0%")),
        ((0, 0.5, 1), True, ("0.0%", "100.0%")),
    ],
)
def test_limits_have_the_digits_that_their_width_deserves(interval, is_rate, texts):
    assert wording.limits(*interval, is_rate) == texts


@given(st.floats(0, 0.5, exclude_min=True), st.floats(0.5, 1, exclude_max=True))
def test_a_limit_inside_the_range_never_reads_as_an_end(low, high):
    assert all(0 < float(text.strip(">%")) < 100 for text in wording.limits(low, 0.5, high, True))
