"""What a test does in a population, in whole people."""

import math
from typing import NamedTuple

from fourfold._core import wording
from fourfold._formulas.cells import from_rates

# A smaller share than this may be only the rounding error of a rate that is 1.
NEGLIGIBLE = 1e-12


class Frequencies(NamedTuple):
    """Natural frequencies: a round number of people, and how many of them end in each cell."""

    people: int
    tp: int
    fp: int
    fn: int
    tn: int

    @classmethod
    def of(
        cls, prevalence: float, sensitivity: float, specificity: float, *, people: int | None = None
    ) -> "Frequencies":
        """Unless told how many, among enough people for ten in the rarer class and one in every cell that has any."""
        if people is None:
            shares = from_rates(prevalence, sensitivity, specificity).tolist()
            needed = max(10 / min(prevalence, 1 - prevalence), *(1 / each for each in shares if each > NEGLIGIBLE))
            people = int(10 ** max(3, math.ceil(math.log10(needed) - 1e-9)))
        positives = round(people * prevalence)
        tp, fp = round(positives * sensitivity), round((people - positives) * (1 - specificity))
        return cls(people, tp, fp, positives - tp, people - positives - fp)

    def to_dict(self) -> dict[str, int | str]:
        return {**self._asdict(), "text": str(self)}

    def __str__(self) -> str:
        people, positives, found, alarmed = map(wording.count, (self.people, self.tp + self.fn, self.tp, self.fp))
        return (
            f"Of {people} people, {positives} are actually positive; the test finds {found} of them, "
            f"and wrongly alarms {alarmed} who are not."
        )
