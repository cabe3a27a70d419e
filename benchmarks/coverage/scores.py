"""Metrics of scores and probabilities, one study at a time, through `evaluate`."""

import numpy as np

import fourfold as ff
from fourfold._formulas.linear import UndefinedError
from fourfold._inference.influence import variance_of
from fourfold._inference.paired_scores import gap_of

from .measuring import DEFAULT, WALD, Part, Z, results_of
from .population import DESIGNS, Graded, HeavyTailed, Model, scenarios, true_value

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
PAIRED = "Paired difference: "


def linear_of(found, name):
    """A result's metric as a sum of influences, or a comparison's difference in it."""
    if not isinstance(found, ff.Comparison):
        return found.metric(name).linear(found.ranking, None)
    a, b = found.models.values()
    return gap_of(linear_of(a, name), a.ranking, linear_of(b, name), b.ranking)[0]


def wald(found, name):
    try:
        linear = linear_of(found, name)
    except UndefinedError:
        return np.nan, np.nan
    reach = Z * variance_of(linear) ** 0.5
    return linear.value - reach, linear.value + reach


def simulate(scenario, random, studies, rows, methods, outcomes):
    """One model, or where the scenario has a rival, the paired difference between the two."""
    function, models = (ff.compare, 2) if scenario.rival else (ff.evaluate, 1)
    for study, sample in enumerate(scenario.samples(random, studies, models)):
        score = {"ab"[k]: scenario.risks(sample, k) for k in range(2)} if scenario.rival else scenario.risks(sample)
        asked = {"score": score, "prevalence": scenario.stated, **sample.design}
        results = results_of(function, scenario, study, methods, sample.truth, **asked)
        for row in rows:
            name = NAMES[row.removeprefix(PAIRED)]
            truth = true_value(scenario.model, scenario.prevalence, name)
            if scenario.rival:
                truth -= true_value(scenario.rival, scenario.prevalence, name)
            for method, found in results.items():
                outcomes.add_found(row, method, truth, found, name)
            if WALD in methods and name in LINEAR.values():
                outcomes.add(row, WALD, truth, *wald(results[DEFAULT], name))


# Their AUCs are 0.70, 0.90, 0.96 and 0.99.
MODELS = [Model(0.645, 0.645), Model(0.82, 0.82, boldness=1.5), Model(0.9, 0.92, spread=1.6), Model(0.95, 0.95)]
AWKWARD = [Graded(0.82, 0.82), HeavyTailed(0.82, 0.82)]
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
        *scenarios([*SMALL[1:], (1000, 0.3)], AWKWARD, ["plain"]),
        *scenarios([(200, 0.3)], AWKWARD),
    ],
    simulate,
    lambda scenario: 300 if scenario.cases <= 1000 else 150,
)
RANKS = Part(
    "ranks",
    list(DRAWN),
    [
        *scenarios(SMALL, MODELS, ["plain"]),
        *scenarios(SMALL, MODELS[::2], DESIGNS[1:]),
        *scenarios([(400, 0.5)], MODELS[:2], ["plain"]),
        *scenarios([(400, 0.3)], MODELS[:1], DESIGNS[1:]),
        *scenarios([(100_000, 0.0002), (10_000, 0.1)], MODELS[1:2], ["plain"]),
        *scenarios([*SMALL[1:], (400, 0.3)], AWKWARD, ["plain"]),
        *scenarios([(200, 0.3)], AWKWARD),
        # One grade's specificity is next to the stated 0.9, so the sensitivity there jumps.
        *scenarios([(150, 0.2)], [Graded(0.7, 0.895)]),
    ],
    simulate,
    lambda scenario: 200 if scenario.cases <= 400 else 100,
)
