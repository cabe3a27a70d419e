"""Averages over several classes, from predicted labels."""

from dataclasses import replace
from functools import cache

import numpy as np

import fourfold as ff

from .measuring import BOOTSTRAP, DEFAULT, RESAMPLES, Part
from .population import Model, scenarios
from .scores import is_bootstrapped

AVERAGES = {
    "Several classes: accuracy": "accuracy",
    "Several classes: macro sensitivity": "sensitivity_macro",
    "Several classes: macro precision": "precision_macro",
    "Several classes: macro F1": "f1_macro",
    "Several classes: weighted F1": "f1_weighted",
    "Several classes: MCC": "mcc",
    "Several classes: kappa": "kappa",
}


def shares(scenario):
    """Class 0 has the scenario's prevalence, and the others share the rest."""
    others = scenario.classes - 1
    return np.array([scenario.prevalence] + [(1 - scenario.prevalence) / others] * others)


@cache
def true_value(scenario, row):
    """Class 0 is found at the model's sensitivity, the others at its specificity. A mistake names the next class."""
    classes = np.arange(scenario.classes)
    right = np.where(classes, scenario.model.specificity, scenario.model.sensitivity)
    predicted, weights = np.append(classes, np.roll(classes, -1)), np.append(right, 1 - right)
    weights *= np.tile(shares(scenario), 2)
    return ff.evaluate(np.tile(classes, 2), predicted, weight=weights, interval="none")[AVERAGES[row]].value


def simulate(scenario, random, studies, rows, methods, outcomes):
    stated = scenario.stated and dict(enumerate(shares(scenario)))
    for study, sample in enumerate(scenario.samples(random, studies)):
        truth = np.where(sample.truth, 0, random.integers(1, scenario.classes, len(sample.truth)))
        if len(np.unique(truth)) < scenario.classes:
            continue
        predicted = np.where(scenario.calls(sample) == sample.truth, truth, (truth + 1) % scenario.classes)
        results = {DEFAULT: ff.evaluate(truth, predicted, prevalence=stated, **sample.design)}
        if is_bootstrapped(scenario, study, methods):
            results[BOOTSTRAP] = ff.evaluate(truth, predicted, interval="bootstrap", resamples=RESAMPLES, seed=study)
        for row in rows:
            for method, result in results.items():
                found = result[AVERAGES[row]]
                outcomes.add(row, method, true_value(scenario, row), found.low, found.high)


_MODELS = [Model(0.6, 0.7), Model(0.9, 0.9), Model(0.99, 0.99)]
_STUDIES = {
    3: [
        *scenarios([(10, 0.33), (30, 0.33), (1000, 0.01)], _MODELS, ["plain"]),
        *scenarios([(100_000, 0.0002)], _MODELS[:1], ["plain"]),
        *scenarios([(100, 0.1), (2000, 0.2)], _MODELS[:2]),
    ],
    20: scenarios([(100, 0.05), (5000, 0.05)], _MODELS, ["plain"]),
}
CLASSES = Part(
    "classes",
    list(AVERAGES),
    [replace(scenario, classes=classes) for classes, each in _STUDIES.items() for scenario in each],
    simulate,
    lambda scenario: 250 if scenario.cases <= 5000 else 100,
)
