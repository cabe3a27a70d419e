"""`plan`: the size of a study."""

from collections.abc import Sequence
from typing import Literal

from fourfold._analyses.planning import AucGoal, RateGoal
from fourfold._analyses.requirements import Rule
from fourfold._core.errors import InputError, option, shown
from fourfold._formulas.cells import TABLE_METRICS
from fourfold._formulas.score_metrics import SCORE_METRICS
from fourfold._inference.bounds import level_of
from fourfold._inference.proportions import PROPORTION_RULES, rule_name
from fourfold._inputs import values
from fourfold._results.plan import Need, Plan

_OPTION = {"sensitivity": "sensitivity", "specificity": "specificity", "roc_auc": "auc"}
_ERROR_RATES = {"fnr": "sensitivity", "fpr": "specificity"}


def plan(
    *,
    sensitivity: float | str | None = None,
    specificity: float | str | None = None,
    auc: float | str | None = None,
    prevalence: float | str | None = None,
    margin: float | str | None = None,
    require: str | Sequence[str] | None = None,
    power: float | str | None = None,
    confidence: float = 0.95,
    interval: Literal["auto", "wilson", "clopper-pearson", "jeffreys"] = "auto",
) -> Plan:
    """How many positives, negatives and people a study needs.

    >>> plan(sensitivity=0.9, specificity=0.85, prevalence=0.1, margin=0.05).people
    1410

    Args:
        sensitivity: The value that you expect. So too `specificity` and `auc`; give one or more.
        prevalence: The share of positives among the people enrolled. Without it, the classes are recruited apart.
        margin: Half the width that each interval may have, at the expected value.
        require: Rules such as "sensitivity>=0.8" that the study should pass.
        power: The chance that it passes them all; 0.8 if not given.
        confidence: The level of the intervals.
        interval: The method that the study will use for its rates.
    """
    given = {"sensitivity": sensitivity, "specificity": specificity, "roc_auc": auc}
    expected = {n: values.share(_OPTION[n], each, ends=n != "roc_auc") for n, each in given.items() if each is not None}
    rules = [Rule.parse(each) for each in values.several(require)]
    if not expected:
        raise InputError(f"Say what you expect: {option('sensitivity')}, {option('specificity')} or {option('auc')}.")
    if margin is None and not rules:
        raise InputError(
            f"Give the study a goal: an interval's half-width as {option('margin')}, or {option('require')}."
        )
    if power is not None and not rules:
        raise InputError(
            f"{option('power')} is the chance of passing a requirement. Give one with {option('require')}."
        )
    share, confidence = values.prevalence_of(prevalence), values.share("confidence", confidence)
    chance = values.share("power", 0.8 if power is None else power) if rules else None
    level = level_of(confidence)
    rule = PROPORTION_RULES[
        rule_name(values.choice("interval", interval, ("auto", "wilson", "clopper-pearson", "jeffreys")))
    ]
    goals = {
        name: AucGoal(value, 1 / (share or 0.5) - 1, level) if name == "roc_auc" else RateGoal(value, rule, level)
        for name, value in expected.items()
    }

    def need(name: str, goal: str, size: int) -> Need:
        study = goals[name]
        if isinstance(study, AucGoal):
            return Need(name, expected[name], goal, size, study.negatives(size))
        return Need(name, expected[name], goal, *((size, 0) if name == "sensitivity" else (0, size)))

    needs = []
    if margin is not None:
        reach = values.share("margin", margin)
        if reach >= 0.5:
            raise values.refusal("margin", margin, "below 0.5, since it is half the width of an interval")
        needs += [need(name, f"within ±{reach:g}", goal.for_margin(reach)) for name, goal in goals.items()]
    for each in rules:
        assert chance is not None
        name, least = _floor(each, expected)
        its_share = share and (1 - share if name == "specificity" else share)
        # Passing one rule does not make passing another less likely, so each may take an equal part of the risk.
        needs.append(
            need(name, f"pass {each.text}", goals[name].for_power(least, chance ** (1 / len(rules)), its_share))
        )
    return Plan(tuple(needs), share, confidence, chance)


def _floor(rule: Rule, expected: dict[str, float]) -> tuple[str, float]:
    """The metric that a rule puts a floor under, and that floor."""
    metric = TABLE_METRICS.find(rule.metric) or SCORE_METRICS[rule.metric]
    name = _ERROR_RATES.get(metric.name, metric.name)
    if name not in _OPTION or rule.against_baseline or rule.at_least != (metric.better == "higher"):
        raise InputError(f"Cannot plan for {shown(rule.text)}. Require a least sensitivity, specificity or AUC.")
    rule.require_in_range(metric)
    if name not in expected:
        raise InputError(f"To plan for {shown(rule.text)}, say what you expect with {option(_OPTION[name])}.")
    least = rule.limit if rule.at_least else 1 - rule.limit
    if expected[name] <= least + 1e-12:
        raise InputError(
            f"No study is likely to pass {shown(rule.text)} when the expected {name} is {expected[name]:g}: "
            "the requirement must lie below what you expect."
        )
    return name, least
