"""Choosing a threshold, and allowing for having chosen it on the rows at hand."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fourfold._analyses.rules import Optimum, Promise, ThresholdRule
from fourfold._core import wording
from fourfold._core.arrays import Array, in_blocks, quotient
from fourfold._core.errors import InputError
from fourfold._core.estimate import to_json
from fourfold._core.policy import Policy
from fourfold._inference.bounds import Level, level_of, percentiles
from fourfold._inference.proportions import PROPORTION_RULES, ProportionRule, effective_size, rule_name
from fourfold._summaries.draws import draws
from fourfold._summaries.grid import grid_cells, grid_of, ladder_of
from fourfold._summaries.ladder import Ladder
from fourfold._summaries.ranking import Ranking
from fourfold._summaries.running import running_shares

# The correction is a mean, which this many draws know to within 5% of its own spread.
_ENOUGH_DRAWS = 500


@dataclass(frozen=True)
class Threshold:
    """Where "yes" begins. A threshold that a rule chose has an interval of its own."""

    value: float
    rule: str | None = None
    ties: tuple[float, ...] = ()
    """Every equally good cut, the strictest first."""
    low: float = math.nan
    high: float = math.nan
    optimism: tuple[float, float] | None = None
    """By how much sensitivity and specificity are flattered at this cut."""

    def __float__(self) -> float:
        return float(self.value)

    def __str__(self) -> str:
        """In full, since a rounded threshold might call other cases positive."""
        return repr(self.value).removesuffix(".0")

    def to_dict(self) -> dict[str, Any]:
        ties = [to_json(each) for each in self.ties or (self.value,)]
        limits = {"low": to_json(self.low), "high": to_json(self.high)}
        return {"value": to_json(self.value), "rule": self.rule, "ties": ties, **limits}


def choose(ranking: Ranking, rule: ThresholdRule, policy: Policy, prevalence: float | None) -> Threshold:
    if isinstance(rule, Promise):
        return _promised(ranking, rule, policy)
    if not isinstance(rule, Optimum):
        return Threshold(rule)
    if not all(ranking.totals):
        raise InputError(f"The threshold rule '{rule}' needs both positive and negative cases. Give a number instead.")
    merit = _merit(ranking.ladder, rule, prevalence)
    if any(side.scores[-1] == math.inf for side in ranking.sides):
        # No threshold lies above an infinite score.
        merit[-1] = -math.inf
    best = np.flatnonzero(_is_best(merit))[::-1]
    # Calling nobody positive, the last candidate, is no observed score: it is taken only if nothing is as good.
    if observed := [rung for rung in best.tolist() if rung < len(ranking.rungs.scores)]:
        ties = scores_as_given(ranking, ranking.rungs.scores[observed])
    else:
        ties = [_nobody(ranking)]
    return _with_draws(Threshold(ties[0], str(rule), tuple(ties)), ranking, rule, policy, prevalence)


def scores_as_given(ranking: Ranking, scores: Array) -> list[Any]:
    """Python's numbers for some scores. A float32 0.7 becomes 0.7, which meets the same rows."""
    given = ranking.original(scores)
    return list((given.astype(str).astype(float) if given.dtype.kind == "f" and given.itemsize < 8 else given).tolist())


def _nobody(ranking: Ranking) -> float:
    return -math.inf if ranking.lower else math.inf


def _merit(ladder: Ladder, rule: Optimum, prevalence: float | None) -> Array:
    """How good each rung is as the threshold, and last, how good it is to call nobody positive."""
    sign = 1 if rule.metric.better == "higher" else -1
    nobody = np.zeros((*ladder.tp.shape[:-1], 1))

    def merit(tp: Array, fp: Array) -> Array:
        return np.asarray(sign * rule.metric.at(ladder._replace(tp=tp, fp=fp).cells(), prevalence))

    parts = in_blocks(lambda rungs: merit(ladder.tp[..., rungs], ladder.fp[..., rungs]), ladder.tp.shape[-1])
    return np.concatenate([*parts, merit(nobody, nobody)], axis=-1)


def _is_best(merit: Array) -> Array:
    best = merit.max(axis=-1, keepdims=True)
    return np.asarray(merit >= best - 1e-12 * np.abs(best) - 1e-15 * (best >= 0))


def _with_draws(
    threshold: Threshold, ranking: Ranking, rule: Optimum, policy: Policy, prevalence: float | None
) -> Threshold:
    """Chooses again in each bootstrap draw, and sees how much worse that choice does on the original rows."""
    grid = grid_of(ranking)
    codes, design = grid_cells(ranking, grid)
    whole = ladder_of(np.bincount(codes, design.totals(), 2 * len(grid)), 0)
    original = _rates(whole)
    cuts, lenient, flattery = [], [], []
    for (totals,) in draws([(codes, 2 * len(grid))], design, min(policy.resamples, _ENOUGH_DRAWS), policy.seed):
        ladder = ladder_of(totals[np.all(totals.reshape(len(totals), 2, -1).sum(2) > 0, axis=1)], 0)
        merit = _merit(ladder, rule, prevalence)
        best = _is_best(merit)[:, :-1] & (ladder.hits > 0)
        cut = np.where(best.any(1), len(grid) - 1 - best[:, ::-1].argmax(1), len(grid))
        cuts.append(cut)
        lenient.append(_lowest_equal_cut(ladder, np.where(best.any(1), best.argmax(1), len(grid))))
        flattery.append(_rates(ladder)[:, np.arange(len(cut)), cut] - original[:, cut])
    chosen = np.concatenate(cuts)
    if not len(chosen):
        return threshold
    sensitivity, specificity = np.concatenate(flattery, axis=1).mean(1).tolist()
    threshold = replace(threshold, optimism=(sensitivity, specificity))
    if policy.interval == "none" or design.units() < 2:
        return threshold
    ends = (percentiles(0, each.astype(float)) for each in (np.concatenate(lenient), chosen))
    places = np.array([end.limits(level_of(policy.confidence))[side] for side, end in enumerate(ends)])
    if np.isnan(places).any():
        return threshold
    one_case = [side.total / side.design.units() for side in ranking.sides]
    places = np.append(places, _within_one_case(whole, rule, prevalence, *one_case))
    candidates = [*scores_as_given(ranking, grid), _nobody(ranking)]
    limits = [threshold.value, *(candidates[int(place)] for place in places.clip(0, len(grid)))]
    return replace(threshold, low=min(limits), high=max(limits))


def _lowest_equal_cut(ladder: Ladder, cut: Array) -> Array:
    """In each draw, the lowest rung that calls the same cases positive as the cut: the draw cannot tell them apart."""
    rungs = np.arange(ladder.hits.shape[-1])
    filled = (ladder.hits > 0) | (ladder.fp > ladder.fp_above)
    return np.asarray(np.where(filled & (rungs < cut[:, None]), rungs + 1, 0).max(1))


def _within_one_case(
    ladder: Ladder, rule: Optimum, prevalence: float | None, positive: float, negative: float
) -> tuple[int, int]:
    """The lowest and the highest rung that one more error at the best would bring level with it.

    No draw has a case where the sample has none, so with a small class the draws alone stay too close.
    """
    merit = _merit(ladder, rule, prevalence)[:-1]
    best = int(merit.argmax())
    tp, fp = np.maximum(ladder.tp[best] - [positive, 0], 0), ladder.fp[best] + [0, negative]
    one_missed, one_alarm, _ = np.minimum(_merit(ladder._replace(tp=tp, fp=fp), rule, prevalence), merit[best])
    return int(np.argmax(merit >= one_missed)), len(merit) - 1 - int(np.argmax(merit[::-1] >= one_alarm))


def _rates(ladder: Ladder) -> Array:
    """Sensitivity and specificity at each rung, and when nobody is called positive."""
    found = np.array([quotient(ladder.tp, ladder.positives), quotient(ladder.fp, ladder.negatives)])
    found = np.concatenate([found, np.zeros((*found.shape[:-1], 1))], axis=-1)
    found[1] = 1 - found[1]
    return found


def _promised(ranking: Ranking, promise: Promise, policy: Policy) -> Threshold:
    """The cut nearest to breaking the promise at which the rate's whole interval still keeps it."""
    level, rule = level_of(policy.confidence), PROPORTION_RULES[rule_name(policy.interval)]
    sensitive = promise.rate == "sensitivity"
    side = ranking.sides[0 if sensitive else 1]
    # Scores in the order in which a more lenient cut gets their cases right.
    scores, share_at = running_shares(side, from_top=sensitive)

    def limits(steps: slice) -> Array:
        share = share_at(steps)
        with np.errstate(all="ignore"):
            return np.array(rule(np.minimum(share.part / share.whole, 1), effective_size(share, level), level))

    low, high = np.concatenate(in_blocks(limits, len(scores)), axis=1) if len(scores) else np.empty((2, 0))
    kept = np.flatnonzero(low >= promise.least)
    if not len(kept):
        raise _too_few(promise, side.design.case_count(), side.design.plain, rule, level, policy.confidence)
    cuts = scores[[kept[0], np.argmax(high >= promise.least)]]
    if not sensitive:
        cuts = _next_above(ranking, cuts, promise)
    value, other = scores_as_given(ranking, cuts)
    if policy.interval == "none":
        return Threshold(value, str(promise), (value,))
    return Threshold(value, str(promise), (value,), min(value, other), max(value, other))


def _next_above(ranking: Ranking, scores: Array, promise: Promise) -> Array:
    """The lowest observed scores that clear the negatives at these."""
    found = []
    for score in scores:
        above = [side.scores[side.scores.searchsorted(score, "right") :][:1] for side in ranking.sides]
        if not sum(map(len, above)):
            raise InputError(
                f"No observed score keeps the promise '{promise}': only calling nobody positive would. "
                "Promise less, or check the direction of the score."
            )
        found.append(np.concatenate(above).min())
    return np.array(found)


def _too_few(
    promise: Promise, cases: int, plain: bool, rule: ProportionRule, level: Level, confidence: float
) -> InputError:
    from bisect import bisect_left

    with np.errstate(all="ignore"):
        needed = 1 + bisect_left(
            range(1, 2**53), True, key=lambda size: bool(rule(np.float64(1), size, level)[0] >= promise.least)
        )
    noun = "positive" if promise.rate == "sensitivity" else "negative"
    have = f"there are {cases:,}" + ("" if plain else ", which the weights or clusters make worth fewer")
    return InputError(
        f"No threshold can promise {promise} with {wording.level(confidence)} confidence: that takes at least "
        f"{wording.plural(needed, noun + ' case')}, and {have}. Collect more cases, or promise less."
    )
