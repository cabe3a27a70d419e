"""A number with its interval, and a difference between two of them."""

import math
from dataclasses import dataclass
from typing import Any

from fourfold._core import wording


def to_json(value: float) -> float | str | None:
    """Strict JSON has no NaN or infinity."""
    if math.isfinite(value):
        return value
    return None if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"


@dataclass(frozen=True, slots=True)
class Estimate:
    """A metric's value and interval. Where either is NaN, `reason` says why."""

    value: float
    low: float = math.nan
    high: float = math.nan
    method: str = "none"
    reason: str | None = None

    def __float__(self) -> float:
        return self.value

    def __round__(self, digits: int | None = None) -> float:
        return round(self.value, digits)

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else str(self)

    def __str__(self) -> str:
        if math.isnan(self.value):
            return f"undefined: {self.reason}"
        if math.isnan(self.low):
            return wording.number(self.value)
        low, high = wording.limits(self.low, self.value, self.high, is_rate=False)
        return f"{wording.number(self.value)} ({low} to {high})"

    def to_dict(self) -> dict[str, Any]:
        return {
            "value": to_json(self.value),
            "low": to_json(self.low),
            "high": to_json(self.high),
            "method": self.method,
            "reason": self.reason,
        }


@dataclass(frozen=True, slots=True)
class Difference(Estimate):
    """`a` minus `b` in one metric. The p-value inverts the interval; `p_adjusted` is Holm's, where it applies."""

    a: str = ""
    b: str = ""
    metric: str = ""
    p_value: float = math.nan
    p_adjusted: float | None = None
    p_mcnemar: float | None = None

    @classmethod
    def of(
        cls,
        gap: Estimate,
        a: str,
        b: str,
        metric: str,
        p_value: float,
        p_adjusted: float | None = None,
        p_mcnemar: float | None = None,
    ) -> "Difference":
        return cls(gap.value, gap.low, gap.high, gap.method, gap.reason, a, b, metric, p_value, p_adjusted, p_mcnemar)

    def to_dict(self) -> dict[str, Any]:
        entry = {"a": self.a, "b": self.b, "metric": self.metric, **Estimate.to_dict(self)}
        entry["p_value"] = to_json(self.p_value)
        entry["p_adjusted"] = None if self.p_adjusted is None else to_json(self.p_adjusted)
        if self.p_mcnemar is not None:
            entry["p_mcnemar"] = self.p_mcnemar
        return entry


@dataclass(frozen=True, slots=True)
class Note:
    """Something that the reader of a result should know. Programs read `code`; people read `text`."""

    code: str
    text: str
