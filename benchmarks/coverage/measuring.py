"""Running a part of the study, and summing its scenarios up."""

import math
import zlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

import fourfold as ff

FLOOR, CEILING = 0.92, 0.98
Z = 1.959963984540054
DEFAULT, WALD, BOOTSTRAP = "default", "wald", "bootstrap"
RESAMPLES = 199
_MOST_REPEATS = 4
_STUDIES_OF_A_MEAN = 1500
# The bootstrap of a large study is slow, so as a yardstick it gets this many rows in all, and 50 studies at least.
_BOOTSTRAPPED_ROWS = 10_000


class Figure(NamedTuple):
    coverage: float
    width: float
    studies: int

    @property
    def error(self):
        return (self.coverage * (1 - self.coverage) / self.studies) ** 0.5

    @property
    def has_width(self):
        """A promise and a verdict are one-sided or adjusted, and have no width to waste."""
        return not np.isnan(self.width)


class Outcomes:
    """Intervals beside the truth, by row of the table and by method."""

    def __init__(self):
        self._found, self._claims, self._exact = defaultdict(list), defaultdict(list), {}

    def add(self, row, method, truth, low, high):
        """One study's limits, or arrays of them. A study without an interval claims nothing, and does not count."""
        self._found[row, method].append(np.broadcast_arrays(truth, low, high))

    def add_found(self, row, method, truth, found, name):
        """A metric of a result, or the difference in it between models "a" and "b" of a comparison."""
        if isinstance(found, ff.Comparison):
            self.add(row, method, truth, *found.gap("a", "b", found.metric(name)).at(found.level))
        else:
            self.add(row, method, truth, found[name].low, found[name].high)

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


def results_of(function, scenario, study, methods, truth, **asked):
    """What `evaluate` or `compare` gives by default and, for the first studies, with the bootstrap."""
    asked |= {"resamples": RESAMPLES, "seed": study}
    results = {DEFAULT: function(truth, **asked)}
    if BOOTSTRAP in methods and study < max(50, _BOOTSTRAPPED_ROWS / scenario.cases):
        results[BOOTSTRAP] = function(truth, **asked, interval="bootstrap")
    return results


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
    large: Figure | None
    """The mean over the large scenarios."""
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
    settled = {key: _settled(part, key, figures, effort) for key, figures in found.items()}
    summaries, large = {}, _means_in_large(part, settled, effort)
    for key, figures in found.items():
        where, lowest = min(settled[key].items(), key=lambda each: each[1].coverage)
        coverages, widths, _ = zip(*figures.values(), strict=True)
        summaries[key] = Summary(lowest, where, np.mean(coverages), large.get(key), np.median(widths))
    return summaries


def _mean(figures):
    """Each scenario counts alike. Its studies are as many as would give one figure the same error."""
    coverages, widths, studies = np.array(figures).T
    return Figure(coverages.mean(), np.median(widths), len(figures) ** 2 / (1 / studies).sum())


def _means_in_large(part, found, effort):
    """A mean that is above the ceiling, or within a standard error of it, gives way to a larger, fresh simulation."""
    large = {key: [scenario for scenario in figures if scenario.is_large] for key, figures in found.items()}
    with np.errstate(divide="ignore"):
        means = {key: _mean([found[key][scenario] for scenario in each]) for key, each in large.items() if each}
    enough = effort * _STUDIES_OF_A_MEAN
    doubtful = [
        key
        for key, mean in means.items()
        if key[2] == DEFAULT and mean.has_width and mean.coverage + mean.error > CEILING and mean.studies < enough
    ]
    again = {}
    for scenario in part.scenarios:
        if keys := [key for key in doubtful if scenario in large[key]]:
            studies = math.ceil(enough / min(len(large[key]) for key in keys))
            again[scenario] = part.measure(scenario, studies, [row for row, _, _ in keys], seed=2)
    return means | {key: _mean([again[scenario][key[0], DEFAULT] for scenario in large[key]]) for key in doubtful}


def _settled(part, key, figures, effort):
    """The lowest of many noisy figures is too low, so one under the floor gives way to a larger, fresh simulation."""
    (row, _, method), figures, repeated = key, dict(figures), set()
    while method == DEFAULT and len(repeated) < _MOST_REPEATS:
        where = min(figures, key=lambda scenario: figures[scenario].coverage)
        if where in repeated or figures[where].coverage >= FLOOR:
            break
        repeated.add(where)
        again = part.measure(where, int(4 * effort * part.studies(where)), [row], seed=1)
        figures[where] = again.get((row, DEFAULT), figures[where])
    return figures
