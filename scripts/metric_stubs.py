"""Writes src/fourfold/metrics.pyi from the registries, so that editors and type checkers see every metric.

Run it after declaring a metric: python scripts/metric_stubs.py
"""

import textwrap
from pathlib import Path

from fourfold._api.bare import takes_scores
from fourfold._formulas.metric import REGISTRIES

STUB = Path(__file__).parent.parent / "src" / "fourfold" / "metrics.pyi"
_HEAD = """\
# Written by scripts/metric_stubs.py from the registries of metrics.
# ruff: noqa
# fmt: off
from collections.abc import Callable
from typing import Any

from fourfold._api.scoring import scorer as scorer

# Metrics that users register.
def __getattr__(name: str) -> Callable[..., float]: ...
"""


def stub() -> str:
    functions, aliases = {}, {}
    for registry in REGISTRIES.values():
        for metric in registry:
            if metric.name in functions or metric.name in aliases:
                continue
            output = "y_score" if takes_scores(metric) else "y_pred"
            parameter = f"*, {metric.parameter.name}: float, " if metric.parameter else ""
            about = textwrap.fill(f'"""{metric.meaning} NaN where it is undefined."""', 116)
            functions[metric.name] = (
                f"def {metric.name}(y_true: Any, {output}: Any, sample_weight: Any = None, positive: Any = None, "
                f"{parameter}**options: Any) -> float:\n{textwrap.indent(about, '    ')}\n"
            )
            aliases |= {each: f"{each} = {metric.name}" for each in metric.aliases if each not in functions | aliases}
    return "\n".join([_HEAD, *functions.values(), *aliases.values()]) + "\n"


if __name__ == "__main__":
    STUB.write_text(stub(), encoding="utf-8")
