"""What a result has to show: its yes/no tests and its scores, by model."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from fourfold._core.arrays import Array
from fourfold._results.base import Result
from fourfold._results.binary import BinaryResult
from fourfold._results.comparison import Comparison
from fourfold._results.score import ScoreResult

MOST_MODELS = 6
"""More lines than this cannot be told apart."""


def models_of(result: Result) -> Mapping[str, Any]:
    """The first few models by name. A single result has the empty name."""
    return dict(islice(result.models.items(), MOST_MODELS)) if isinstance(result, Comparison) else {"": result}


def models_left_out(result: Result) -> str:
    count = len(result.models) if isinstance(result, Comparison) else 1
    return f" The first {MOST_MODELS} of {count:,} models are shown." if count > MOST_MODELS else ""


def cut_of(result: Result) -> BinaryResult | None:
    if isinstance(result, ScoreResult):
        return result.cut
    return result if isinstance(result, BinaryResult) else None


def cells_of(test: BinaryResult) -> Array:
    """The four cells that the test's rates rest on."""
    return test.estimates.cells[:, test.table]


def counted_at_threshold(score: ScoreResult) -> Array | None:
    """The cells at the score's own threshold, without any correction."""
    return None if score.cut is None else score.cut.summary.tables.cells[:, score.cut.table]


def has_both_classes(model: Result) -> bool:
    if isinstance(model, BinaryResult):
        tp, fp, fn, tn = cells_of(model)
        return bool(tp + fn > 0 and fp + tn > 0)
    return isinstance(model, ScoreResult) and all(model.ranking.totals)


def tests_of(result: Result) -> dict[str, BinaryResult]:
    """The yes/no tests that have both a sensitivity and a specificity."""
    cuts = {name: cut_of(model) for name, model in models_of(result).items()}
    return {name: cut for name, cut in cuts.items() if cut is not None and has_both_classes(cut)}


def scores_of(result: Result) -> dict[str, ScoreResult]:
    """The scores that have cases of both classes."""
    models = models_of(result).items()
    return {name: model for name, model in models if isinstance(model, ScoreResult) and has_both_classes(model)}


def prevalence_of(model: BinaryResult | ScoreResult) -> float:
    """The stated prevalence, or else the sample's."""
    if model.context.prevalence is not None:
        return float(model.context.prevalence)
    if isinstance(model, ScoreResult):
        return model.ranking.totals[0] / sum(model.ranking.totals)
    tp, fp, fn, tn = cells_of(model).tolist()
    return float((tp + fn) / (tp + fp + fn + tn))


def short(name: str, longest: int = 60) -> str:
    return name if len(name) <= longest else name[: longest - 1] + "…"
