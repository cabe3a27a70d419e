"""Several classes, from labels and from scores, and several labels per row: one model, and two on the same cases."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.special import ndtr, ndtri, softmax
from scipy.stats import qmc

import fourfold as ff

from .differences import rivalled
from .measuring import Part, results_of
from .population import DESIGNS, Model, Scenario, mixed, scenarios

OF_LABELS = {
    "accuracy": "accuracy",
    "macro sensitivity": "sensitivity_macro",
    "macro specificity": "specificity_macro",
    "macro precision": "precision_macro",
    "macro F1": "f1_macro",
    "weighted F1": "f1_weighted",
    "MCC": "mcc",
    "kappa": "kappa",
    "quadratic kappa": "kappa_quadratic",
}
OF_SCORES = {
    "macro ROC AUC": "roc_auc_macro",
    "ROC AUC, one against one": "roc_auc_ovo",
    "macro average precision": "average_precision_macro",
    "log loss": "log_loss",
    "Brier score": "brier",
    "top-2 accuracy": "top_k_accuracy(2)",
    "calibration intercept": "calibration_intercept",
    "calibration slope": "calibration_slope",
}
OF_SETS = {
    "subset accuracy": "subset_accuracy",
    "Hamming loss": "hamming_loss",
    "macro sensitivity": "sensitivity_macro",
    "macro precision": "precision_macro",
    "macro F1": "f1_macro",
    "micro F1": "f1_micro",
    "F1 by row": "f1_samples",
}
_PAIRED = ["accuracy", "sensitivity_macro", "mcc", "f1_macro", "f1_micro", "roc_auc_macro", "average_precision_macro"]
_PAIRED += ["log_loss", "brier", "calibration_intercept", "calibration_slope"]
SINGLE = {
    f"Several {kind}: {title}": name
    for kind, metrics in (("classes", OF_LABELS | OF_SCORES), ("labels", OF_SETS))
    for title, name in metrics.items()
}
PAIRED = {row.replace(":", ", paired difference:"): name for row, name in SINGLE.items() if name in _PAIRED}
NAMES = SINGLE | PAIRED
_POPULATION = 1 << 16
_MOST_SCORED_CLASSES = 20


def shares(scenario):
    """Class 0 has the scenario's prevalence, and the others share the rest."""
    others = scenario.classes - 1
    return np.array([scenario.prevalence] + [(1 - scenario.prevalence) / others] * others)


class Namer(Model):
    """Finds class 0 at its sensitivity and the others at its specificity. A mistake names the next class.

    Its methods take normal variables: `lots` and `noise` with a column per class, and `ease`, which carries the design.
    """

    def truth(self, scenario, first, lots):
        return np.where(first, 0, 1 + (ndtr(lots[:, 0]) * (scenario.classes - 1)).astype(int))

    def output(self, scenario, truth, ease, noise):
        right = ease > -ndtri(np.where(truth, self.specificity, self.sensitivity))
        return np.where(right, truth, (truth + 1) % scenario.classes)


class Scorer(Namer):
    """A normal marker for each class, shifted for the actual one, and the probabilities that follow from them."""

    def output(self, scenario, truth, ease, noise):
        actual = truth[:, None] == np.arange(scenario.classes)
        evidence = self.boldness * self.shift * np.where(actual, self.shift + ease[:, None], noise)
        chances = softmax(np.log(shares(scenario)) + evidence, axis=1)
        return chances if scenario.classes <= _MOST_SCORED_CLASSES else chances.argmax(1)


class Tagger(Model):
    """Judges each label as a test with these rates would. A row's labels tend to go wrong together."""

    def truth(self, scenario, first, lots):
        return np.column_stack([first, ndtr(lots[:, 1:]) < np.maximum(shares(scenario)[1:], 0.05)])

    def output(self, scenario, truth, ease, noise):
        right = mixed(ease[:, None], noise, 0.6) > -ndtri(np.where(truth, self.sensitivity, self.specificity))
        return truth == right


@dataclass(frozen=True)
class Balanced(Scenario):
    """Read as if all classes were equally common."""

    stated = "balanced"

    def __str__(self):
        return f"{super().__str__()}, read as balanced"


def _asked(scenario, *outputs):
    role = "score" if outputs[0].dtype == float else "predicted"
    asked = {role: outputs[0] if len(outputs) == 1 else dict(zip("ab", outputs, strict=True))}
    if isinstance(scenario.model, Tagger):
        return asked
    stated = dict(enumerate(shares(scenario))) if scenario.design == "oversampled" else scenario.stated
    return asked | {"labels": range(scenario.classes), "prevalence": stated}


@cache
def _true_values(scenario, model):
    """The population stands on evenly spread quasi-random points, a quarter of them in class 0 and weighted back."""
    points = ndtri(qmc.Sobol(1 + 2 * scenario.classes, seed=0).random(_POPULATION) + 2**-31)
    first = np.arange(_POPULATION) < _POPULATION / 4
    truth = model.truth(scenario, first, points[:, 1::2])
    output = model.output(scenario, truth, points[:, 0], points[:, 2::2])
    weight = np.where(first, scenario.prevalence, (1 - scenario.prevalence) / 3)
    found = ff.evaluate(truth, **_asked(scenario, output), weight=weight, interval="none")
    names = OF_SETS if isinstance(model, Tagger) else OF_LABELS | (OF_SCORES if output.dtype == float else {})
    return {name: found[name].value for name in names.values()}


def true_values(scenario, model):
    return _true_values(type(scenario)(0, scenario.prevalence, model, classes=scenario.classes), model)


def simulate(scenario, random, studies, rows, methods, outcomes):
    models = [scenario.model, scenario.rival] if scenario.rival else [scenario.model]
    truths = true_values(scenario, scenario.model)
    if scenario.rival:
        truths = {name: value - true_values(scenario, scenario.rival)[name] for name, value in truths.items()}
    kind = "Several labels" if isinstance(scenario.model, Tagger) else "Several classes"
    rows = [row for row in rows if row.startswith(kind) and NAMES[row] in truths]
    for study, sample in enumerate(scenario.samples(random, studies * bool(rows), len(models))):
        lots, shared, *own = random.standard_normal((2 + len(models), len(sample.truth), scenario.classes))
        truth = scenario.model.truth(scenario, sample.truth, lots)
        if scenario.stated and len(np.unique(truth)) < scenario.classes:
            continue
        outputs = [
            model.output(scenario, truth, ease, mixed(shared, noise, scenario.likeness**0.5))
            for model, ease, noise in zip(models, sample.noise, own, strict=True)
        ]
        asked = _asked(scenario, *outputs)
        # Averages over rankings keep their default when the bootstrap is asked for, so scores get no yardstick.
        wanted = () if "score" in asked or scenario.rival else methods
        function = ff.compare if scenario.rival else ff.evaluate
        for method, found in results_of(function, scenario, study, wanted, truth, **asked, **sample.design).items():
            for row in rows:
                outcomes.add_found(row, method, truths[NAMES[row]], found, NAMES[row])


def _with(classes, each, kind=Scenario):
    return [kind(**vars(replace(scenario, classes=classes))) for scenario in each]


_PLAIN, _UNCOPIED = ["plain"], DESIGNS[:-1]
_NAMERS = [Namer(0.6, 0.7), Namer(0.9, 0.9), Namer(0.99, 0.99)]
_SCORERS = [Scorer(0.77, 0.77), Scorer(0.84, 0.84, boldness=1.5), Scorer(0.96, 0.96)]
_TAGGERS = [Tagger(0.8, 0.85), Tagger(0.99, 0.99)]
_SCORED = [
    *_with(3, scenarios([(10, 0.33), (30, 0.33), (100, 0.8)], _SCORERS[::2], _PLAIN)),
    *_with(3, scenarios([(60, 0.2)], _SCORERS[1:2])),
    *_with(3, scenarios([(1000, 0.2)], _SCORERS[:2])),
    *_with(3, scenarios([(80, 0.1), (2000, 0.1)], _SCORERS[1:2], _PLAIN), Balanced),
    *_with(20, scenarios([(100, 0.05)], [Scorer(0.9, 0.9)], _PLAIN)),
    *_with(100, scenarios([(1000, 0.01)], [Scorer(0.93, 0.93)], _PLAIN)),
]
_TAGGED = [
    *_with(3, scenarios([(10, 0.33), (30, 0.33), (200, 0.8)], _TAGGERS, _PLAIN)),
    *_with(4, scenarios([(60, 0.3), (1000, 0.3)], _TAGGERS[:1], _UNCOPIED)),
    *_with(20, scenarios([(100, 0.05)], _TAGGERS, _PLAIN)),
    *_with(100, scenarios([(1000, 0.05)], [Tagger(0.97, 0.97)], _PLAIN)),
]
CLASSES = Part(
    "classes",
    list(SINGLE),
    [
        *_with(3, scenarios([(10, 0.33), (30, 0.33), (1000, 0.01)], _NAMERS, _PLAIN)),
        *_with(3, scenarios([(100_000, 0.0002)], _NAMERS[:1], _PLAIN)),
        *_with(3, scenarios([(100, 0.1), (2000, 0.2)], _NAMERS[:2])),
        *_with(20, scenarios([(100, 0.05), (5000, 0.05)], _NAMERS, _PLAIN)),
        *_with(20, scenarios([(200, 0.05)], _NAMERS[:1], ["weights"])),
        *_SCORED,
        *_TAGGED,
    ],
    simulate,
    lambda scenario: 250 if scenario.cases * scenario.classes < 100_000 else 100,
)
PAIRED_CLASSES = Part(
    "paired-classes",
    list(PAIRED),
    rivalled(_SCORED + _TAGGED),
    simulate,
    lambda scenario: 150 if scenario.classes < 20 else 60,
)
