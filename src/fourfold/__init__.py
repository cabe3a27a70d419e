"""How good is a classifier or diagnostic test, really? Every rate, with a sound interval.

>>> import fourfold as ff
>>> print(ff.from_counts(tp=125, fp=10, fn=15, tn=50).sensitivity)
0.893 (0.831 to 0.934)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fourfold._core.errors import InputError

if TYPE_CHECKING:
    from fourfold import metrics
    from fourfold._analyses.requirements import Check
    from fourfold._api.accumulator import Accumulator
    from fourfold._api.custom import register_metric
    from fourfold._api.demo import demo_path
    from fourfold._api.evaluation import compare, compare_independent, evaluate
    from fourfold._api.explaining import explain
    from fourfold._api.loading import load
    from fourfold._api.planning import plan
    from fourfold._api.rebalancing import rebalance
    from fourfold._api.tables import from_counts, from_matrix, from_rates
    from fourfold._core.estimate import Difference, Estimate
    from fourfold._results.base import Result
    from fourfold._results.binary import BinaryResult
    from fourfold._results.comparison import Comparison
    from fourfold._results.multiclass import MulticlassResult
    from fourfold._results.multilabel import MultilabelResult
    from fourfold._results.score import ScoreResult

__all__ = [
    "Accumulator",
    "BinaryResult",
    "Check",
    "Comparison",
    "Difference",
    "Estimate",
    "InputError",
    "MulticlassResult",
    "MultilabelResult",
    "Result",
    "ScoreResult",
    "compare",
    "compare_independent",
    "demo_path",
    "evaluate",
    "explain",
    "from_counts",
    "from_matrix",
    "from_rates",
    "load",
    "metrics",
    "plan",
    "rebalance",
    "register_metric",
]

# Each name is imported when first used, so that `fourfold --help` loads no NumPy.
_HOMES = {
    "_analyses.requirements": ("Check",),
    "_api.accumulator": ("Accumulator",),
    "_api.custom": ("register_metric",),
    "_api.demo": ("demo_path",),
    "_api.evaluation": ("compare", "compare_independent", "evaluate"),
    "_api.explaining": ("explain",),
    "_api.loading": ("load",),
    "_api.planning": ("plan",),
    "_api.rebalancing": ("rebalance",),
    "_api.tables": ("from_counts", "from_matrix", "from_rates"),
    "_core.estimate": ("Difference", "Estimate"),
    "_results.base": ("Result",),
    "_results.binary": ("BinaryResult",),
    "_results.comparison": ("Comparison",),
    "_results.multiclass": ("MulticlassResult",),
    "_results.multilabel": ("MultilabelResult",),
    "_results.score": ("ScoreResult",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "metrics":
            return import_module("fourfold.metrics")
        if name == "__version__":
            return import_module("importlib.metadata").version("fourfold")
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = found = getattr(import_module(f"fourfold.{module}"), name)
                return found
        raise AttributeError(f"module 'fourfold' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
