"""The rules for choosing a threshold, read from what the user typed."""

from dataclasses import dataclass
from typing import ClassVar

from fourfold._analyses.requirements import Rule
from fourfold._core.errors import InputError, option, shown, suggestion
from fourfold._formulas.cells import TABLE_METRICS, TableMetric
from fourfold._formulas.table_metrics import F1, SENSITIVITY, SPECIFICITY, YOUDEN, expected_cost
from fourfold._inputs.values import as_share


@dataclass(frozen=True)
class Optimum:
    GOALS: ClassVar = ("youden", "f1", "cost")

    goal: str
    costs: tuple[float, float] | None = None

    @property
    def metric(self) -> TableMetric:
        return expected_cost(*self.costs) if self.costs else YOUDEN if self.goal == "youden" else F1

    def __str__(self) -> str:
        return self.goal


@dataclass(frozen=True)
class Promise:
    rate: str
    """Sensitivity or specificity."""
    least: float

    def __str__(self) -> str:
        return f"{self.rate}>={self.least:.12g}"


ThresholdRule = float | Optimum | Promise


def threshold_rule(given: object, costs: tuple[float, float] | None) -> ThresholdRule:
    if (number := as_share(given)) is not None:
        return number
    text = given.strip().lower() if isinstance(given, str) else ""
    if text == "cost" and costs is None:
        raise InputError(f"The threshold rule 'cost' needs {option('cost_fp')} and {option('cost_fn')}.")
    if text in Optimum.GOALS:
        return Optimum(text, costs if text == "cost" else None)
    if text.startswith(("<", ">", "≤", "≥")):
        raise InputError(
            f"Give the threshold {shown(given)} as a bare number. Scores at or above it are positive, or with "
            f"{option('direction', 'lower')}, those at or below it."
        )
    if ">" in text or "≥" in text:
        rule = Rule.parse(text)
        metric = TABLE_METRICS.declared(rule.metric)
        if metric in (SENSITIVITY, SPECIFICITY) and rule.at_least and not rule.against_baseline:
            assert metric is not None
            rule.require_in_range(metric)
            if not 0 < rule.limit < 1:
                raise InputError(
                    f"No number of cases can support the threshold rule {shown(given)}. Promise a rate between 0 and 1."
                )
            return Promise(metric.name, rule.limit)
    raise InputError(
        f"Cannot read the threshold {shown(given)}. Give a number such as 0.5, or a rule: 'youden', 'f1', 'cost', "
        f"'sensitivity>=0.95' or 'specificity>=0.9'.{suggestion(text, Optimum.GOALS)}"
    )
