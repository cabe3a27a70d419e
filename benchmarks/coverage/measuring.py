"""Running a part of the study, and summing its scenarios up."""

import zlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

FLOOR = 0.92
Z = 1.959963984540054
DEFAULT, WALD, BOOTSTRAP = "default", "wald", "bootstrap"
RESAMPLES = 199
_MOST_REPEATS = 4


class Figure(NamedTuple):
    coverage: float
    width: float
    studies: int

    @property
    def error(self):
        return (self.coverage * (1 - self.coverage) / self.studies) ** 0.5


class Outcomes:
    """Intervals beside the truth, by row of the table and by method."""

    def __init__(self):
        self._found, self._claims, self._exact = defaultdict(list), defaultdict(list), {}

    def add(self, row, method, truth, low, high):
        """One study's limits, or arrays of them. A study without an interval claims nothing, and does not count."""
        self._found[row, method].append(np.broadcast_arrays(truth, low, high))

    def add_exact(self, row, method, truth, low, high, chances):
        """The limits of every possible study, with each one's chance."""
        width = np.quantile(high - low, 0.5, weights=chances, method="inverted_cdf")
        self._exact[row, method] = Figure(min(chances @ ((low <= truth) & (truth <= high)), 1), width, np.inf)

    def add_claim(self, row, right):
        """Whether a verdict or a promise was right."""
        self._claims[row].append(right)

    def figures(self):
        found = {(row, DEFAULT): Figure(np.mean(each), np.nan, len(each)) for row, each in self._claims.items()}
        for key, each in self._found.items():
            truth, low, high = np.hstack([np.reshape(one, (3, -1)) for one in each])
            given = ~(np.isnan(low) | np.isnan(high))
            if given.sum() >= 30:
                held = (low - 1e-12 <= truth) & (truth <= high + 1e-12)
                with np.errstate(invalid="ignore"):
                    width = np.median(np.where(low == high, 0, high - low)[given])
                found[key] = Figure(held[given].mean(), width, int(given.sum()))
        return found | self._exact


@dataclass(frozen=True)
class Part:
    name: str
    rows: list[str]
    scenarios: list
    simulate: Callable
    """Takes the scenario, a generator, the number of studies, the rows wanted, the methods wanted, and `Outcomes`."""
    studies: Callable
    """How many studies to simulate of a scenario."""

    def measure(self, scenario, studies, rows=None, methods=(DEFAULT,), seed=0):
        outcomes = Outcomes()
        random = np.random.default_rng([seed, zlib.crc32(repr(scenario).encode())])
        with np.errstate(all="ignore"):
            self.simulate(scenario, random, studies, rows or self.rows, methods, outcomes)
        return outcomes.figures()


class Summary(NamedTuple):
    lowest: Figure
    where: object
    """The scenario of the lowest figure."""
    mean: float
    mean_in_large: float
    width: float


def run(part, effort=1.0):
    """A summary for each (row, design, method)."""
    found = defaultdict(dict)
    for scenario in part.scenarios:
        methods = (DEFAULT, WALD, BOOTSTRAP) if scenario.design == "plain" else (DEFAULT,)
        for (row, method), figure in part.measure(
            scenario, int(effort * part.studies(scenario)), None, methods
        ).items():
            found[row, scenario.design, method][scenario] = figure
    summaries = {}
    for (row, design, method), figures in found.items():
        where, lowest = _lowest(part, row, figures, effort, _MOST_REPEATS if method == DEFAULT else 0)
        large = [figure.coverage for scenario, figure in figures.items() if scenario.is_large]
        coverages, widths, _ = zip(*figures.values(), strict=True)
        summaries[row, design, method] = Summary(
            lowest, where, np.mean(coverages), np.mean(large) if large else np.nan, np.median(widths)
        )
    return summaries


def _lowest(part, row, figures, effort, repeats):
    """The lowest of many noisy figures is too low, so one under the floor gives way to a larger, fresh simulation."""
    figures, repeated = dict(figures), set()
    while True:
        where = min(figures, key=lambda scenario: figures[scenario].coverage)
        if where in repeated or len(repeated) == repeats or figures[where].coverage >= FLOOR:
            return where, figures[where]
        repeated.add(where)
        again = part.measure(where, int(4 * effort * part.studies(where)), [row], seed=1)
        figures[where] = again.get((row, DEFAULT), figures[where])
