"""A proportion's coverage, summed exactly over every count. Its dips are narrow, and only a dense grid finds them."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import binom

from fourfold._inference.bounds import level_of
from fourfold._inference.proportions import modified_wilson

from .measuring import BOOTSTRAP, DEFAULT, WALD, Part, Z

ROW = "Any proportion, exact on a dense grid"


@dataclass(frozen=True)
class Binomial:
    cases: int
    rate: float
    design = "plain"

    def __str__(self):
        return f"{self.cases:,} cases, rate {self.rate:g}"

    @property
    def is_large(self):
        return self.cases >= 100 and self.cases * (1 - self.rate) >= 9.99


def enumerate_counts(scenario, random, studies, rows, methods, outcomes):
    cases, counts = scenario.cases, np.arange(scenario.cases + 1)
    shares, chances = counts / cases, binom.pmf(counts, cases, scenario.rate)
    reach = Z * np.sqrt(shares * (1 - shares) / cases)
    limits = {
        DEFAULT: modified_wilson(shares, np.full(len(counts), float(cases)), level_of(0.95)),
        WALD: (shares - reach, shares + reach),
        BOOTSTRAP: binom.ppf([[0.025], [0.975]], cases, shares) / cases,
    }
    for method in methods:
        outcomes.add_exact(ROW, method, scenario.rate, *limits[method], chances)


PROPORTIONS = Part(
    "proportions",
    [ROW],
    [
        Binomial(cases, rate / 200)
        for cases in (10, 12, 15, 20, 25, 30, 40, 50, 70, 100, 300)
        for rate in range(100, 199)
    ],
    enumerate_counts,
    lambda scenario: 1,
)
