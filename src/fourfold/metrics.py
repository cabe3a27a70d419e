"""Every metric as a function that returns a bare float: `metrics.sensitivity(y_true, y_pred)`; and `scorer`.

The functions are made from the registry when first used. Editors read their signatures from metrics.pyi, which
scripts/metric_stubs.py writes.
"""

from typing import Any

from fourfold._api import bare as _bare
from fourfold._api.scoring import scorer  # noqa: F401


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    function = _bare.function_for(name)
    if function is None:
        raise AttributeError(f"module 'fourfold.metrics' has no metric {name!r}")
    globals()[name] = function
    return function


def __dir__() -> list[str]:
    return [*_bare.names(), "scorer"]
