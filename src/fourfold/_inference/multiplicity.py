"""Adjusting for many tests at once."""

import numpy as np

from fourfold._core.arrays import Array


def holm(p_values: Array) -> Array:
    """Holm's (1979) adjusted p-values. A test that could not be made stays NaN, and does not count."""
    order = np.argsort(p_values, kind="stable")
    tests = np.count_nonzero(~np.isnan(p_values))
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * (tests - np.arange(len(p_values)))), 1)
    return adjusted
