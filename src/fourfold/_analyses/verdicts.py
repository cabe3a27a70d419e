"""What paired or independent differences support, in plain words. No winner is named without a significant test."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from fourfold._core import wording
from fourfold._core.estimate import Difference
from fourfold._formulas.metric import Metric

Outcome = Literal["better", "worse", "trade", "too close to call"]


@dataclass(frozen=True)
class PairVerdict:
    """How `a` stands to `b`."""

    a: str
    b: str
    outcome: Outcome
    text: str

    def to_dict(self) -> dict[str, Any]:
        return {"a": self.a, "b": self.b, "outcome": self.outcome, "text": self.text}


def verdict_on(differences: Sequence[tuple[Metric, Difference]], alpha: float, cases: int) -> PairVerdict:
    """From one pair's differences in the metrics that decide."""
    a, b = differences[0][1].a, differences[0][1].b
    # Of two equal models, one wins every single case this often.
    enough = 2.0 ** (1 - cases) < alpha
    gains, losses, close, untested = list[str](), list[str](), list[str](), list[str]()
    for metric, difference in differences:
        p = math.nan if difference.p_adjusted is None else difference.p_adjusted
        side = untested if math.isnan(p) else close
        if p < alpha and enough:
            side = gains if (difference.value > 0) == (metric.better == "higher") else losses
        side.append(in_a_sentence(metric))
    won, lost, open_ = map(wording.joined, (gains, losses, close))
    aside = f" There is no test of {wording.joined(untested, 'or')}." if untested else ""
    if gains and losses:
        text = f"It is a trade: {a} is better than {b} in {won}, but worse in {lost}."
        return PairVerdict(a, b, "trade", text + aside)
    if not gains and not losses:
        text = f"{a} against {b} is too close to call in {open_}. That does not show them to be equal."
        return PairVerdict(a, b, "too close to call", (text if close else f"{a} against {b} cannot be judged.") + aside)
    outcome: Outcome = "better" if gains else "worse"
    rest = f"; {open_} {'is' if len(close) == 1 else 'are'} not shown to differ" if close else ""
    return PairVerdict(a, b, outcome, f"{a} is {outcome} than {b} in {won or lost}{rest}.{aside}")


def in_a_sentence(metric: Metric) -> str:
    """In lower case unless named after someone, and without the comma of "F1, macro average"."""
    name, _, kind = (metric.title if metric.parameter else metric.title.partition(" (")[0]).partition(", ")
    first = name.split()[0]
    named = first.endswith("'s") or first.startswith(("Brier", "F-", "Hamming", "Kolmogorov", "Matthews"))
    if not named and first[1:].replace("-", "").islower():
        name = name[0].lower() + name[1:]
    if kind.endswith(" average"):
        return kind.removesuffix("average") + name
    return f"{name} ({kind})" if kind else name


def winner(models: Sequence[str], verdicts: Sequence[PairVerdict]) -> str | None:
    """The model shown to be better than every other, if there is one."""
    wins = [each.a if each.outcome == "better" else each.b for each in verdicts if each.outcome in ("better", "worse")]
    return next((model for model in models if wins.count(model) == len(models) - 1), None)


@dataclass(frozen=True)
class Flip:
    """Where two models' expected costs are equal. Above either figure, the more sensitive model costs less."""

    more_sensitive: str
    more_specific: str
    prevalence: float
    cost_ratio: float
    """cost_fn / cost_fp"""

    @classmethod
    def of(
        cls, rates: Mapping[str, tuple[float, float]], prevalence: float, costs: tuple[float, float]
    ) -> "Flip | None":
        """From two models' sensitivity and specificity; None if one is at least as good in both."""
        (low, low_rates), (high, high_rates) = sorted(rates.items(), key=lambda model: model[1])
        found, alarmed = high_rates[0] - low_rates[0], low_rates[1] - high_rates[1]
        if not (found > 0 and alarmed > 0 and math.isfinite(prevalence)):
            return None
        break_even = costs[0] * alarmed / (costs[0] * alarmed + costs[1] * found)
        return cls(high, low, break_even, (1 - prevalence) * alarmed / (prevalence * found))

    def __str__(self) -> str:
        return (
            f"By the estimates, {self.more_sensitive} costs less than {self.more_specific} above a prevalence of "
            f"{wording.percent(self.prevalence)}, or where a false negative costs more than {self.cost_ratio:,.3g} "
            "times a false positive. Below that, the ranking flips."
        )
