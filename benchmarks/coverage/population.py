"""Populations whose true metrics are known, and samples of them under each design."""

from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri, stdtr, stdtrit

import fourfold as ff

DESIGNS = ("plain", "weights", "clusters", "both", "oversampled")
LOG_WEIGHT_SPREAD = 0.7
WEIGHT_CORRELATION = 0.3
CLUSTER_CORRELATION = 0.5
MEAN_CLUSTER = 4


@dataclass(frozen=True)
class Model:
    """A normal marker in each class, which has these rates at its cut."""

    sensitivity: float
    specificity: float
    spread: float = 1.0
    """The positives' standard deviation; the negatives' is 1."""
    boldness: float = 1.0
    """What the evidence is multiplied by in its probabilities. At 1, with a spread of 1, they are calibrated."""

    quantile, share_below = staticmethod(ndtri), staticmethod(ndtr)

    def __str__(self):
        kind = "" if type(self) is Model else f" ({type(self).__name__})"
        return f"rates {self.sensitivity:.3g}/{self.specificity:.3g}{kind}"

    @cached_property
    def cut(self):
        return self.quantile(self.specificity)

    @cached_property
    def shift(self):
        return self.cut + self.spread * self.quantile(self.sensitivity)

    def marker(self, truth, noise):
        return np.where(truth, self.shift + self.spread * noise, noise)

    def risk(self, marker, prevalence):
        slope = self.boldness * self.shift / self.spread**2
        return expit(np.clip(logit(prevalence) + slope * (marker - self.shift / 2), -30, 30))

    def cells(self, prevalence, cut=None):
        """The population's shares of TP, FP, FN and TN."""
        cut = self.cut if cut is None else cut
        found, cleared = self.share_below((self.shift - cut) / self.spread), self.share_below(cut)
        rest = 1 - prevalence
        return np.array([prevalence * found, rest * (1 - cleared), prevalence * (1 - found), rest * cleared])

    def weaker(self):
        """The same with twice the odds of either error."""
        sensitivity, specificity = (rate / (2 - rate) for rate in (self.sensitivity, self.specificity))
        return replace(self, sensitivity=sensitivity, specificity=specificity)


class HeavyTailed(Model):
    """Student's t on 3 degrees of freedom. Its outliers are of either class, and get confident probabilities."""

    quantile, share_below = staticmethod(partial(stdtrit, 3)), staticmethod(partial(stdtr, 3))
    _NORMAL = np.linspace(-7, 7, 1401)
    _STUDENT = stdtrit(3, ndtr(_NORMAL))

    def marker(self, truth, noise):
        return super().marker(truth, np.interp(noise, self._NORMAL, self._STUDENT))


class Graded(Model):
    """The marker is read as one of five grades, a standard deviation apart, so that nearly all scores tie."""

    def marker(self, truth, noise):
        return self.cut + np.clip(np.floor(super().marker(truth, noise) - self.cut), -2, 2) + 0.5

    def cells(self, prevalence, cut=None):
        """A cut is one of the grades."""
        if cut is not None:
            cut = cut - 0.5 if cut > self.cut - 1 else -np.inf
        return super().cells(prevalence, cut)


class Sample(NamedTuple):
    study: np.ndarray
    """Which of several studies each row belongs to."""
    truth: np.ndarray
    noise: np.ndarray
    """Standard normal in the population, with a row per model."""
    design: dict
    """The `weight`, `cluster` and `count` columns, where the design has them."""


@dataclass(frozen=True)
class Scenario:
    cases: int
    prevalence: float
    model: Model
    design: str = "plain"
    shared_truth: bool = False
    """Whether a cluster's rows all have one class, as a patient's visits do, or each its own, as lesions do."""
    rival: Model | None = None
    likeness: float = 0.7
    """The correlation between the models' markers within a class."""
    classes: int = 2

    def __str__(self):
        classes = f" of {self.classes} classes" if self.classes > 2 else ""
        return f"{self.cases:,} cases{classes}, prevalence {self.prevalence:g}, {self.model}"

    @property
    def is_large(self):
        """At least 100 positives, and 10 errors of each kind, are expected."""
        tp, fp, fn, _ = self.cases * self.model.cells(self.prevalence)
        return tp + fn >= 100 and min(fp, fn) >= 9.99

    @property
    def stated(self):
        """An oversampled file is read at the prevalence that it came from."""
        return self.prevalence if self.design == "oversampled" else None

    def sample(self, random, studies=1, models=1):
        clustered, weighted = self.design in ("clusters", "both"), self.design in ("weights", "both")
        per_study = round(self.cases / MEAN_CLUSTER) if clustered else self.cases
        units = studies * per_study
        unit = np.repeat(np.arange(units), 1 + random.poisson(MEAN_CLUSTER - 1, units) if clustered else 1)
        study, rows = unit // per_study, len(unit)
        truth = (random.random(units)[unit] if self.shared_truth else random.random(rows)) < self.prevalence
        noise, design = random.standard_normal((models + (models > 1), rows), np.float32).astype(float), {}
        if clustered:
            noise = mixed(random.standard_normal((len(noise), units))[:, unit], noise, CLUSTER_CORRELATION**0.5)
            design["cluster"] = unit
        if models > 1:
            noise = mixed(noise[0], noise[1:], self.likeness**0.5)
        if weighted:
            # Units are sampled in proportion to 1/weight, which shifts this normal trait, and with it the markers.
            trait = random.normal(-LOG_WEIGHT_SPREAD, 1, units)[unit]
            noise, design["weight"] = mixed(trait, noise, WEIGHT_CORRELATION), np.exp(LOG_WEIGHT_SPREAD * trait)
        if self.design == "oversampled":
            positives = np.maximum(np.bincount(study, truth), 1)
            copies = np.maximum((self.cases - positives) / positives, 1)[study[truth]]
            design = {"cluster": unit, "count": np.ones(rows, np.int64)}
            design["count"][truth] = copies + random.random(len(copies))
        return Sample(study, truth, noise, design)

    def samples(self, random, studies, models=1):
        """One study after another, leaving out those that lack a class."""
        for _ in range(studies):
            sample = self.sample(random, 1, models)
            if 0 < sample.truth.sum() < len(sample.truth):
                yield sample

    def risks(self, sample, model=0):
        which = (self.model, self.rival or self.model)[min(model, 1)]
        return which.risk(which.marker(sample.truth, sample.noise[model]), self.prevalence)

    def calls(self, sample, model=0):
        which = (self.model, self.rival or self.model)[min(model, 1)]
        return which.marker(sample.truth, sample.noise[model]) >= which.cut


def mixed(shared, own, correlation):
    return correlation * shared + (1 - correlation**2) ** 0.5 * own


@cache
def true_value(model, prevalence, metric, read_at=None):
    """A metric of scores in the whole population, which stands on a fine grid with its density as the weights."""
    noise = np.tile(np.linspace(-7, 7, 40_001), 2)
    truth = np.arange(len(noise)) < len(noise) // 2
    weight = np.exp(-(noise**2) / 2) * np.where(truth, prevalence, 1 - prevalence)
    risk = model.risk(model.marker(truth, noise), prevalence)
    return ff.evaluate(truth, score=risk, weight=weight, prevalence=read_at, interval="none")[metric].value


def scenarios(sizes, models, designs=DESIGNS):
    """Each (cases, prevalence) with each model under each design.

    Weights and clusters start at 30 cases. Every other clustered scenario with 10 positive clusters shares its truth.
    """
    return [
        Scenario(cases, prevalence, model, design, shared and design in ("clusters", "both"))
        for design in designs
        for row, (cases, prevalence) in enumerate(sizes)
        for column, model in enumerate(models)
        for shared in [(row + column) % 2 == 0 and cases * prevalence >= 10 * MEAN_CLUSTER]
        if design == "plain" or (cases >= 30 and (design != "oversampled" or prevalence < 0.5))
    ]
