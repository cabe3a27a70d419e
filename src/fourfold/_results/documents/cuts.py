"""A score's threshold in words."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context

import numpy as np

from fourfold._analyses.thresholds import Threshold
from fourfold._core import wording
from fourfold._results.score import ScoreResult
from fourfold._summaries.ranking import Ranking, reaches

_GOALS = {"youden": "the highest Youden's index", "f1": "the highest F1", "cost": "the least expected cost"}
_MOST_TIES = 8
_FEWEST_DIGITS, _SHORT_ENOUGH = 4, 6


def shortened(ranking: Ranking, score: float) -> float:
    """A threshold with few digits that calls the same cases positive as this observed score."""
    # A ranking on a grid does not know the next score down.
    if type(ranking) is not Ranking or not math.isfinite(score) or ranking.sides[0].scores.dtype.kind != "f":
        return score
    if float(f"{score:.{_SHORT_ENOUGH}g}") == score:
        return score
    cut = ranking.original(np.array([score], ranking.sides[0].scores.dtype))
    below = [side.scores[: side.scores.searchsorted(cut[0])][-1:] for side in ranking.sides]
    next_down = ranking.original(np.concatenate(below))
    for digits in range(_FEWEST_DIGITS, 17):
        lenient = float(Context(digits, ROUND_CEILING if ranking.lower else ROUND_FLOOR).create_decimal(str(score)))
        if math.isfinite(lenient) and not reaches(next_down, lenient, ranking.lower).any():
            return lenient
    return score


def stated_threshold(result: ScoreResult, threshold: Threshold | None = None) -> Threshold:
    """The threshold to print: as typed, or if a rule chose it, without the digits that decide no case."""
    threshold = threshold or result.threshold
    assert threshold is not None
    return Threshold(shortened(result.ranking, threshold.value)) if threshold.rule else threshold


def sign(result: ScoreResult) -> str:
    return "≤" if result.ranking.lower else "≥"


def condition(result: ScoreResult, threshold: Threshold | None = None) -> str:
    """When a case is positive, as in "radius ≥ 15": at the result's own threshold, unless given another."""
    return f"{result.context.columns.get('score', 'score')} {sign(result)} {stated_threshold(result, threshold)}"


def purpose(rule: str, confidence: float) -> str:
    """What follows "chosen"."""
    if rule in _GOALS:
        return f"for {_GOALS[rule]}"
    return f"to promise {rule} with {wording.level(confidence)} confidence"


def how_chosen(result: ScoreResult) -> str:
    def written(score: float) -> str:
        return str(Threshold(shortened(result.ranking, score)))

    threshold = result.threshold
    assert threshold is not None and threshold.rule
    text = f"Chosen {purpose(threshold.rule, result.confidence)}."
    if not math.isnan(threshold.low):
        subject = "the best threshold" if threshold.rule in _GOALS else "the threshold that gives just that rate"
        limits = f"{written(threshold.low)} to {written(threshold.high)}"
        text += f" The {wording.level(result.confidence)} interval of {subject} is {limits}."
    if others := threshold.ties[1:]:
        more = [f"{len(others) - _MOST_TIES:,} more"] if len(others) > _MOST_TIES else []
        text += f" Equally good: {wording.joined([*map(written, others[:_MOST_TIES]), *more])}."
    return text
