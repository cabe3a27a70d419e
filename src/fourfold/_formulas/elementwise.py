"""Functions of a column that may be a NumPy array or an engine's expression, so that one formula serves both."""

from typing import Any

import numpy as np


def log(values: Any) -> Any:
    return np.log(values) if isinstance(values, np.ndarray) else values.log()


def log_of_rest(values: Any) -> Any:
    """ln(1 − x)."""
    return np.log1p(-values) if isinstance(values, np.ndarray) else (1 - values).log()


def exp(values: Any) -> Any:
    return np.exp(values) if isinstance(values, np.ndarray) else values.exp()


def at_least(values: Any, floor: Any) -> Any:
    return np.maximum(values, floor) if isinstance(values, np.ndarray) else values.clip(floor)


def zero_where(condition: Any, values: Any) -> Any:
    """An array is changed in place."""
    if isinstance(values, np.ndarray):
        values[condition] = 0
        return values
    import narwhals as nw

    return nw.when(condition).then(0.0).otherwise(values)
