"""Requirements such as "sensitivity>=0.9", and whether an interval meets them."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from fourfold._core import wording
from fourfold._core.errors import InputError, shown
from fourfold._core.estimate import Estimate
from fourfold._formulas.metric import Metric
from fourfold._inference.bounds import Bounds, Level

Verdict = Literal["pass", "fail", "inconclusive"]
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_RULE = re.compile(
    rf"(?P<metric>[^<>=\[]+(?:\[.*\] ?)?)(?P<sign>[<>]=?) ?(?:(?P<baseline>baseline)|(?=[-+.\d]))"
    rf"(?: ?(?P<side>(?(baseline)[-+]|[-+]?)) ?(?P<number>{_NUMBER}) ?(?P<percent>%?))?",
    re.ASCII,
)


@dataclass(frozen=True)
class Rule:
    text: str
    metric: str
    at_least: bool
    strict: bool
    limit: float
    """With `against_baseline`, the limit on the difference from the baseline."""
    against_baseline: bool

    @classmethod
    def parse(cls, text: object) -> "Rule":
        plain = " ".join(str(text)[:500].lower().translate({0x2265: ">=", 0x2264: "<=", 0x2212: "-"}).split())
        found = _RULE.fullmatch(plain) if isinstance(text, str) and len(text) <= 500 else None
        if not found or not (found["baseline"] or found["number"]) or not math.isfinite(float(found["number"] or 0)):
            raise InputError(
                f"Cannot read the requirement {shown(text)}. Write a metric, >= or <=, and a number, as in "
                "'sensitivity>=0.9', 'fpr<=5%' or 'sensitivity>=baseline-0.02'. In a shell, put it in quotes."
            )
        limit = float((found["side"] or "") + (found["number"] or "0")) / (100 if found["percent"] else 1)
        sign = found["sign"]
        return cls(
            str(text).strip(), found["metric"].strip(), sign[0] == ">", len(sign) == 1, limit, bool(found["baseline"])
        )

    def holds(self, value: float) -> bool:
        return not self.strict if value == self.limit else (value > self.limit) == self.at_least

    def require_in_range(self, metric: Metric) -> None:
        lowest, highest = metric.range
        if self.against_baseline:
            lowest, highest = lowest - highest, highest - lowest
        if not lowest <= self.limit <= highest:
            hint = (
                f" For {abs(self.limit):g}%, write {abs(self.limit):g}% or {abs(self.limit) / 100:g}."
                if metric.is_rate
                else ""
            )
            raise InputError(
                f"The requirement {shown(self.text)} is outside the range of {metric.name}, "
                f"which is {metric.range[0]:g} to {metric.range[1]:g}.{hint}"
            )


@dataclass(frozen=True)
class Check:
    """Whether a requirement is met. It is true only on a pass, so that `assert result.check(...)` works."""

    rule: str
    verdict: Verdict
    text: str
    """The grounds for the verdict, in words."""
    more_cases: int | None = None
    """When inconclusive: about how many more cases like these would settle it, if the estimate stays where it is."""
    parts: dict[str, "Check"] = field(default_factory=dict)
    """The check of each model or group, where the rule is asked of several."""

    def __bool__(self) -> bool:
        return self.verdict == "pass"

    def __repr__(self) -> str:
        return f"{self.rule}: {self.verdict}. {self.text}"

    def to_dict(self) -> dict[str, Any]:
        entry: dict[str, Any] = {"rule": self.rule, "verdict": self.verdict, "text": self.text}
        if self.more_cases is not None:
            entry["more_cases"] = self.more_cases
        if self.parts:
            entry["parts"] = {name: part.to_dict() for name, part in self.parts.items()}
        return entry


def judge(
    rule: Rule, metric: Metric, estimates: list[Estimate], bounds: Bounds | None, level: Level, cases: int
) -> Check:
    """Passes when every interval satisfies the rule throughout, and fails when none does anywhere."""
    subject = f"{metric.name} less the baseline's" if rule.against_baseline else metric.name
    for estimate in estimates:
        if math.isnan(estimate.low):
            state = "is undefined" if math.isnan(estimate.value) else "has no interval"
            cause = f": {estimate.reason.removeprefix('no interval: ')}" if estimate.reason else ""
            return Check(rule.text, "inconclusive", f"The {subject} {state}{cause}.")
    low, high = min(each.low for each in estimates), max(each.high for each in estimates)
    if low == high and estimates[0].method != "stated":
        text = (
            f"The {estimates[0].method} interval of {subject} has no width, so it proves nothing. Use the default one."
        )
        return Check(rule.text, "inconclusive", text)
    met = [rule.holds(limit) for limit in (low, high)]
    span = " to ".join(_beside(limit, rule.limit, metric) for limit in (low, high))
    text = f"The interval of {subject} is {span}" + (
        ", from the worst case to the best." if len(estimates) > 1 else "."
    )
    if all(met) or not any(met):
        return Check(rule.text, "pass" if all(met) else "fail", text)
    more = _more_cases(rule, bounds, level, cases)
    if more is None:
        return Check(rule.text, "inconclusive", text)
    hope = "pass" if rule.holds(estimates[0].value) else "fail"
    text += f" If the estimate holds, about {wording.plural(more, 'more case')} like these would make it a {hope}."
    return Check(rule.text, "inconclusive", text, more)


def _beside(limit: float, bar: float, metric: Metric) -> str:
    """A limit with enough digits to show on which side of the bar it lies."""
    text = metric.written(limit)
    if limit == bar or not math.isfinite(limit):
        return text
    scale, unit = (100, "%") if metric.is_rate else (1, "")
    read = float(text.replace(",", "").removesuffix("%")) / scale
    if (read - bar) * math.copysign(1, limit - bar) > 1e-14:
        return text
    decimals = max(1, -math.floor(math.log10(scale * abs(limit - bar))))
    return f"{scale * limit:,.{decimals}f}{unit}"


def _more_cases(rule: Rule, bounds: Bounds | None, level: Level, cases: int) -> int | None:
    """An interval depends on z²/n, so the z at which it clears the limit tells the n that would."""
    z = math.nan if bounds is None else bounds.touching(rule.limit, level).item()
    if not z > 1e-4:
        return None
    more = max(cases * ((level.z / z) ** 2 - 1), 1)
    step = 10 ** max(int(math.log10(more)) - 1, 0)
    return int(math.ceil(more / step) * step)


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    found = set(verdicts)
    return "fail" if "fail" in found else "inconclusive" if "inconclusive" in found else "pass"


def of_all(rule: Rule, parts: dict[str, Check]) -> Check:
    """One rule asked of several models or groups."""
    verdict = worst(part.verdict for part in parts.values())
    decisive = [f"{name}: {part.text}" for name, part in parts.items() if part.verdict == verdict]
    rest = f" And {len(decisive) - 3:,} more like these." if len(decisive) > 3 else ""
    more = [part.more_cases for part in parts.values()]
    return Check(rule.text, verdict, " ".join(decisive[:3]) + rest, more[0] if len(more) == 1 else None, parts)
