"""NumPy's functions for values that are arrays or single numbers. On a single number, its own take far longer.

Single numbers stay NumPy's, so that 0/0 is NaN and raises nothing.
"""

from typing import Any

import numpy as np
from numpy import float64, ndarray

quietly = np.errstate(all="ignore")
"""Decorates a function in which undefined and infinite values are answers, not accidents."""


def where(condition: Any, a: Any, b: Any) -> Any:
    if type(condition) is ndarray or type(a) is ndarray or type(b) is ndarray:
        return np.where(condition, a, b)
    return float64(a if condition else b)


def minimum(a: Any, b: Any) -> Any:
    if type(a) is ndarray or type(b) is ndarray:
        return np.minimum(a, b)
    return float64(a if a <= b or a != a else b)


def maximum(a: Any, b: Any) -> Any:
    if type(a) is ndarray or type(b) is ndarray:
        return np.maximum(a, b)
    return float64(a if a >= b or a != a else b)


def clip(value: Any, lowest: Any, highest: Any) -> Any:
    return minimum(maximum(value, lowest), highest)


def anywhere(condition: Any) -> bool:
    return bool(np.count_nonzero(condition) if type(condition) is ndarray else condition)


def single(value: Any) -> float:
    """Python's float for a number, or for an array of one."""
    return float(value.item() if type(value) is ndarray else value)
