"""What a result knows besides its summary: the question that was asked, and of what data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from fourfold._analyses.requirements import Rule
from fourfold._core.estimate import Note
from fourfold._core.policy import Policy
from fourfold._inputs.columns import Censored


class RowCounts(NamedTuple):
    used: int
    dropped: int = 0

    def to_dict(self) -> dict[str, int]:
        return {"read": self.used + self.dropped, "used": self.used, "dropped": self.dropped}


@dataclass(frozen=True)
class Context:
    policy: Policy = field(default_factory=Policy)
    prevalence: Any = None
    """The stated share of positives; with several classes, a share for each."""
    metrics: tuple[str, ...] | None = None
    """The metrics asked for; None for the usual ones."""
    costs: tuple[float, float] | None = None
    """Of a false positive and of a false negative."""
    rules: tuple[Rule, ...] = ()
    every_group: bool = False
    reference: str | None = None

    positive: tuple[str, ...] = ("positive",)
    negative: tuple[str, ...] = ("negative",)
    predicted_positive: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By model, where it has words of its own."""
    rows: RowCounts | None = None
    """None where the cases did not come as rows: then each case counts as one."""
    notes: tuple[Note, ...] = ()
    rebalanced: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)
    """The columns' names by option: truth, predicted, score, count, weight, cluster, by."""
    files: tuple[Path, ...] = ()
    censored: Sequence[Censored] = ()
    """Those of a model's scores. No threshold may lie where they might."""


@dataclass(frozen=True)
class View:
    """How much of a result a document shows."""

    everything: bool = False
    explain: bool = False
