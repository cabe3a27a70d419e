"""What a test does in a population, in whole people."""

import math
from typing import NamedTuple

from fourfold._core import wording
from fourfold._formulas.cells import from_rates


class Frequencies(NamedTuple):
    """Natural frequencies: a round number of people, and how many of them end in each cell."""

    people: int
    tp: int
    fp: int
    fn: int
    tn: int

    @classmethod
    def of(cls, prevalence: float, sensitivity: float, specificity: float) -> "Frequencies":
        """Among enough people for ten or more in the rarer class."""
        people = int(10 ** max(3, math.ceil(1 - math.log10(min(prevalence, 1 - prevalence)) - 1e-9)))
        positives = round(people * prevalence)
        tp, fp, _, _ = from_rates(positives / people, sensitivity, specificity, people).round().tolist()
        return cls(people, int(tp), int(fp), positives - int(tp), people - positives - int(fp))

    def to_dict(self) -> dict[str, int | str]:
        return {**self._asdict(), "text": str(self)}

    def __str__(self) -> str:
        people, positives, found, alarmed = map(wording.count, (self.people, self.tp + self.fn, self.tp, self.fp))
        return (
            f"Of {people} people, {positives} are actually positive; the test finds {found} of them, "
            f"and wrongly alarms {alarmed} who are not."
        )
