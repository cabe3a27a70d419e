"""Formulas over the ROC curve's corners. Each gives one value, or one per bootstrap draw."""

from typing import Any

import numpy as np

from fourfold._core.arrays import dot, quotient
from fourfold._summaries.ladder import Ladder

# Sums of weights that should be equal may differ by this share.
_ROUNDING = 1e-12


def _summed(parts: Any, whole: Any) -> Any:
    return quotient(np.sum(parts, axis=-1, keepdims=True), whole)[..., 0]


def roc_auc(ladder: Ladder) -> Any:
    outranked = dot(ladder.hits, ladder.fp)
    if ladder.fp_above is not ladder.fp:
        outranked = (outranked + dot(ladder.hits, ladder.fp_above)) / 2
    return 1 - quotient(outranked[..., None], ladder.positives * ladder.negatives)[..., 0]


def average_precision(ladder: Ladder) -> Any:
    return _summed(ladder.hits * ladder.tp / np.maximum(ladder.tp + ladder.fp, 1e-300), ladder.positives)


def partial_auc(ladder: Ladder, fpr: float) -> Any:
    """A rung's positives are found evenly while its tied negatives pass, and count from then up to the limit."""
    limit = fpr * ladder.negatives
    tied = ladder.fp - ladder.fp_above
    within = np.clip(limit - ladder.fp_above, 0, tied)
    area = np.maximum(limit - ladder.fp, 0) + within**2 / np.maximum(2 * tied, 1e-300)
    return _summed(ladder.hits * area, ladder.positives * ladder.negatives)


def standardised_partial_auc(ladder: Ladder, fpr: float) -> Any:
    chance = fpr**2 / 2
    return (1 + (partial_auc(ladder, fpr) - chance) / (fpr - chance)) / 2


def kolmogorov_smirnov(ladder: Ladder) -> Any:
    tpr, fpr = quotient(ladder.tp, ladder.positives), quotient(ladder.fp, ladder.negatives)
    just_above = quotient(ladder.fp_above, ladder.negatives) - quotient(ladder.tp - ladder.hits, ladder.positives)
    return np.maximum(tpr - fpr, just_above).max(axis=-1, initial=0)


def sensitivity_at(ladder: Ladder, specificity: float) -> Any:
    allowed = ladder.fp <= (1 - specificity + _ROUNDING) * ladder.negatives
    return _summed(ladder.hits * allowed, ladder.positives) + _undefined_without(ladder.negatives)


def specificity_at(ladder: Ladder, sensitivity: float) -> Any:
    enough = ladder.tp >= (sensitivity - _ROUNDING) * ladder.positives
    fewest = np.where(enough, ladder.fp, np.inf).min(axis=-1, keepdims=True, initial=np.inf)
    return 1 - _summed(fewest, ladder.negatives) + _undefined_without(ladder.positives)


def _undefined_without(total: Any) -> Any:
    return np.where(np.atleast_1d(total)[..., 0] > 0, 0.0, np.nan)


def top_share(cases: float, top: float) -> float:
    """`top` is a number of cases from 1 on, and a share of them below 1."""
    return top if top < 1 else top / cases


def _found_in_top(ladder: Ladder, top: float) -> tuple[Any, Any]:
    """The positives on each rung that are in the top, and the top's size. A tie at its edge is shared out."""
    size = top_share(ladder.cases, top) * (ladder.positives + ladder.negatives)
    before = ladder.tp - ladder.hits + ladder.fp_above
    on_rung = np.maximum(ladder.hits + (ladder.fp - ladder.fp_above), 1e-300)
    return ladder.hits * (np.clip(size - before, 0, on_rung) / on_rung), size


def precision_at(ladder: Ladder, top: float) -> Any:
    return _summed(*_found_in_top(ladder, top))


def recall_at(ladder: Ladder, top: float) -> Any:
    return _summed(_found_in_top(ladder, top)[0], ladder.positives)


def lift_at(ladder: Ladder, top: float) -> Any:
    return recall_at(ladder, top) / top_share(ladder.cases, top)
