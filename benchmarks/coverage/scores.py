"""Metrics of scores and probabilities, one study at a time, through `evaluate`."""

import numpy as np

import fourfold as ff
from fourfold._formulas.linear import UndefinedError
from fourfold._inference.scores import variance_of

from .measuring import BOOTSTRAP, DEFAULT, RESAMPLES, WALD, Part, Z
from .population import Model, scenarios, true_value

LINEAR = {
    "ROC AUC": "roc_auc",
    "Average precision": "average_precision",
    "Brier score": "brier",
    "Scaled Brier score": "brier_scaled",
    "Log loss": "log_loss",
    "Observed / expected": "observed_expected",
    "Calibration intercept": "calibration_intercept",
    "Calibration slope": "calibration_slope",
}
DRAWN = {
    "Partial AUC to 0.1": "partial_auc(0.1)",
    "KS statistic": "ks",
    "Sensitivity at specificity 0.9": "sensitivity_at_specificity(0.9)",
    "Specificity at sensitivity 0.9": "specificity_at_sensitivity(0.9)",
    "Precision in the top 10%": "precision_at(0.1)",
    "Recall, lift in the top 10%": "recall_at(0.1)",
}
NAMES = LINEAR | DRAWN
# The bootstrap of a large study is slow, so as a yardstick it gets this many rows in all, and 50 studies at least.
_BOOTSTRAPPED_ROWS = 10_000


def is_bootstrapped(scenario, study, methods):
    return BOOTSTRAP in methods and study < max(50, _BOOTSTRAPPED_ROWS / scenario.cases)


def wald(result, name):
    try:
        linear = result.metric(name).linear(result.ranking, None)
    except UndefinedError:
        return np.nan, np.nan
    reach = Z * variance_of(linear) ** 0.5
    return linear.value - reach, linear.value + reach


def simulate(scenario, random, studies, rows, methods, outcomes):
    for study, sample in enumerate(scenario.samples(random, studies)):
        asked = {"score": scenario.risks(sample), "prevalence": scenario.stated, "resamples": RESAMPLES, "seed": study}
        results = {DEFAULT: ff.evaluate(sample.truth, **asked, **sample.design)}
        if is_bootstrapped(scenario, study, methods):
            results[BOOTSTRAP] = ff.evaluate(sample.truth, **asked, interval="bootstrap")
        for row in rows:
            truth = true_value(scenario.model, scenario.prevalence, NAMES[row])
            for method, result in results.items():
                found = result[NAMES[row]]
                outcomes.add(row, method, truth, found.low, found.high)
            if WALD in methods and row in LINEAR:
                outcomes.add(row, WALD, truth, *wald(results[DEFAULT], NAMES[row]))


# Their AUCs are 0.70, 0.90, 0.96 and 0.99.
MODELS = [Model(0.645, 0.645), Model(0.82, 0.82, boldness=1.5), Model(0.9, 0.92, spread=1.6), Model(0.95, 0.95)]
SMALL = [(10, 0.5), (30, 0.5), (100, 0.1)]
SCORES = Part(
    "scores",
    list(LINEAR),
    [
        *scenarios(SMALL, MODELS),
        *scenarios([(1000, 0.3)], MODELS[1::2]),
        *scenarios([(100, 0.5), (1000, 0.01)], MODELS, ["plain"]),
        *scenarios([(100_000, 0.0002)], MODELS[::3], ["plain"]),
        *scenarios([(10_000, 0.1)], MODELS[::3]),
    ],
    simulate,
    lambda scenario: 300 if scenario.cases <= 1000 else 150,
)
RANKS = Part(
    "ranks",
    list(DRAWN),
    [
        *scenarios(SMALL, MODELS, ["plain"]),
        *scenarios(SMALL, MODELS[::2], ["weights", "clusters", "both", "oversampled"]),
        *scenarios([(400, 0.5)], MODELS[:2], ["plain"]),
        *scenarios([(400, 0.3)], MODELS[:1], ["weights", "clusters", "both", "oversampled"]),
        *scenarios([(100_000, 0.0002), (10_000, 0.1)], MODELS[1:2], ["plain"]),
    ],
    simulate,
    lambda scenario: 200 if scenario.cases <= 400 else 100,
)
