"""The size of a planned study."""

import math
from dataclasses import asdict, dataclass
from typing import Any

from fourfold._core import wording
from fourfold._core.document import Cell, Document, Paragraph, Row, Table
from fourfold._results.base import FORMAT_VERSION
from fourfold._results.documents.parts import count_cell


@dataclass(frozen=True)
class Need:
    """What one goal takes."""

    metric: str
    expected: float
    goal: str
    positives: int
    negatives: int


@dataclass(frozen=True, repr=False)
class Plan:
    """How many positives, negatives and people a study needs to meet all its goals."""

    needs: tuple[Need, ...]
    prevalence: float | None
    confidence: float
    power: float | None

    @property
    def positives(self) -> int:
        return max(need.positives for need in self.needs)

    @property
    def negatives(self) -> int:
        return max(need.negatives for need in self.needs)

    @property
    def people(self) -> int:
        """Enough to expect that many of both classes at the prevalence; without one, just the two added up."""
        if self.prevalence is None:
            return self.positives + self.negatives
        return math.ceil(max(self.positives / self.prevalence, self.negatives / (1 - self.prevalence)) * (1 - 1e-12))

    def to_dict(self) -> dict[str, Any]:
        sizes = {"positives": self.positives, "negatives": self.negatives, "people": self.people}
        return {"format_version": FORMAT_VERSION, "kind": "plan", **sizes, **asdict(self), "needs": self._needs()}

    def _needs(self) -> list[dict[str, Any]]:
        return [asdict(need) for need in self.needs]

    def records(self) -> list[dict[str, Any]]:
        total = {"metric": "all", "positives": self.positives, "negatives": self.negatives, "people": self.people}
        return [*self._needs(), total]

    def document(self) -> Document:
        rows = tuple(
            Row(
                (
                    Cell(f"{need.metric} near {need.expected:g}"),
                    Cell(need.goal),
                    *map(_amount, (need.positives, need.negatives)),
                )
            )
            for need in self.needs
        )
        sizes = (self.positives, "positive"), (self.negatives, "negative")
        text = f"The study needs {wording.joined([wording.plural(size, noun) for size, noun in sizes if size])}."
        if self.prevalence is not None:
            text += f" At a prevalence of {wording.percent(self.prevalence)}, enrol {self.people:,} people."
        terms = f"For {wording.level(self.confidence)} intervals"
        if self.power is not None:
            terms += f", and a chance of {wording.level(self.power)} that every requirement passes"
        return Document(
            "Study size",
            (
                Table("", ("Expected", "Goal", "Positives", "Negatives"), rows, 2, "plan"),
                Paragraph(text),
                Paragraph(f"{terms}. Add more for dropouts, weights or clusters.", "muted"),
            ),
        )

    def __repr__(self) -> str:
        from fourfold._render import terminal

        return terminal.text(self.document())


def _amount(cases: int) -> Cell:
    return count_cell(cases) if cases else Cell("")
