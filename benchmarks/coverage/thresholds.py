"""Thresholds chosen from the data: the corrected rates, the threshold's own interval, and promises."""

import numpy as np

import fourfold as ff

from . import tables
from .measuring import BOOTSTRAP, DEFAULT, RESAMPLES, WALD, Part
from .population import DESIGNS, Graded, Model, scenarios
from .scores import AWKWARD

CORRECTED = {
    "Sensitivity at Youden's cut": ("youden", "sensitivity"),
    "Specificity at Youden's cut": ("youden", "specificity"),
    "Youden's index at its cut": ("youden", "youden"),
    "Youden's cut itself": ("youden", None),
    "F1 at its best cut": ("f1", "f1"),
}
PROMISES = {
    "Promise kept: sensitivity ≥ 0.8": ("sensitivity", 0.8),
    "Promise kept: specificity ≥ 0.9": ("specificity", 0.9),
}


def of_optima(scenario, random, studies, rows, methods, outcomes):
    """The truth is what the chosen cut does in the population. The yardsticks take the counted table as it is."""
    model = scenario.model
    for study, sample in enumerate(scenario.samples(random, studies)):
        asked = {"score": model.marker(sample.truth, sample.noise[0]), "resamples": RESAMPLES, "seed": study}
        results = {
            rule: ff.evaluate(sample.truth, **asked, threshold=rule, prevalence=scenario.stated, **sample.design)
            for rule in {CORRECTED[row][0] for row in rows}
        }
        for row in rows:
            rule, name = CORRECTED[row]
            result = results[rule]
            if name is None:
                # With equal spreads, Youden's index peaks halfway between the classes.
                # Of grades, it is the first above that.
                best = model.shift / 2 + 0.5 * isinstance(model, Graded)
                outcomes.add(row, DEFAULT, best, result.threshold.low, result.threshold.high)
                continue
            metric, found = result.metric(name), result[name]
            truth = metric(model.cells(scenario.prevalence, result.threshold.value))
            outcomes.add(row, DEFAULT, truth, found.low, found.high)
            if WALD in methods:
                cells = np.array(result.counts, float)[:, None]
                outcomes.add(row, WALD, truth, *tables.wald(metric, cells))
                outcomes.add(row, BOOTSTRAP, truth, *tables.percentile(metric(tables.redrawn(cells, random))))


def of_promises(scenario, random, studies, rows, methods, outcomes):
    """A study too small to promise anything is refused, and so makes none."""
    for sample in scenario.samples(random, studies):
        marker = scenario.model.marker(sample.truth, sample.noise[0])
        for row in rows:
            name, least = PROMISES[row]
            try:
                found = ff.evaluate(sample.truth, score=marker, threshold=f"{name}>={least}", **sample.design)
            except ff.InputError:
                continue
            cells = scenario.model.cells(scenario.prevalence, found.threshold.value)
            outcomes.add_claim(row, found.metric(name)(cells) >= least)


_MODELS = [Model(0.645, 0.645), Model(0.82, 0.82), Model(0.95, 0.95)]
OPTIMA = Part(
    "optima",
    list(CORRECTED),
    [
        *scenarios([(10, 0.5), (40, 0.5), (100, 0.1)], _MODELS, ["plain"]),
        *scenarios([(400, 0.5)], _MODELS[:2], ["plain"]),
        *scenarios([(100_000, 0.0002)], _MODELS[1:2], ["plain"]),
        *scenarios([(80, 0.3)], _MODELS[::2], DESIGNS[1:]),
        *scenarios([(400, 0.3)], _MODELS[1:2], DESIGNS[1:]),
        *scenarios([(40, 0.5), (400, 0.3)], AWKWARD, ["plain"]),
    ],
    of_optima,
    lambda scenario: 600 if scenario.cases <= 100 else 200 if scenario.cases <= 400 else 100,
)
KEPT = Part(
    "promises",
    list(PROMISES),
    [*scenarios([(150, 0.4), (500, 0.3), (3000, 0.3)], _MODELS[1:2]), *scenarios([(500, 0.3)], AWKWARD, ["plain"])],
    of_promises,
    lambda scenario: 600,
)
