"""Every metric as a function that returns a bare float: `metrics.sensitivity(y_true, y_pred)`.

The functions are made from the registry when first used. Editors read their signatures from metrics.pyi, which
scripts/metric_stubs.py writes.
"""

from collections.abc import Callable

from fourfold._api import bare as _bare


def __getattr__(name: str) -> Callable[..., float]:
    if name == "__all__":
        return _bare.names()
    function = _bare.function_for(name)
    if function is None:
        raise AttributeError(f"module 'fourfold.metrics' has no metric {name!r}")
    globals()[name] = function
    return function


def __dir__() -> list[str]:
    return _bare.names()
