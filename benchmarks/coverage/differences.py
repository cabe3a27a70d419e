"""Differences between models on the same cases and between groups, and the verdicts that rest on them."""

from dataclasses import replace

import numpy as np

import fourfold as ff
from fourfold._summaries.table import cell_of

from . import scores, tables
from .measuring import BOOTSTRAP, DEFAULT, WALD, Part
from .population import DESIGNS, Model, scenarios, true_value

LABELS = {
    scores.PAIRED + title: tables.METRICS[title]
    for title in ("Sensitivity", "Accuracy", "Precision", "F1", "MCC", "LR+", "Odds ratio")
}
SCORES = [scores.PAIRED + title for title in scores.LINEAR]
RANKS = [scores.PAIRED + title for title in list(scores.DRAWN)[:5]]
GROUPS = {
    "Group against the rest: Sensitivity": "sensitivity",
    "Group against the rest: ROC AUC": "roc_auc",
    "Independent difference: Brier score": "brier",
}
VERDICTS = {
    f"No verdict on {models} equal models' {kind}": (models, kind) for kind in ("labels", "scores") for models in (2, 3)
}


def of_labels(scenario, random, studies, rows, methods, outcomes):
    a, b = (model.cells(scenario.prevalence) for model in (scenario.model, scenario.rival))
    joint = []
    for sample in scenario.samples(random, studies, 2):
        calls = {"a": scenario.calls(sample, 0), "b": scenario.calls(sample, 1)}
        found = ff.compare(sample.truth, calls, prevalence=scenario.stated, **sample.design)
        joint.append(np.bincount(4 * cell_of(sample.truth, calls["a"]) + cell_of(sample.truth, calls["b"]), None, 16))
        for row in rows:
            metric = LABELS[row]
            outcomes.add(row, DEFAULT, metric(a) - metric(b), *found.gap("a", "b", metric).at(found.level))
    if WALD not in methods:
        return
    joint = np.transpose(joint).astype(float)
    drawn = tables.redrawn(joint, random)
    for row in rows:

        def gap(joint, metric=LABELS[row]):
            square = joint.reshape(4, 4, *joint.shape[1:])
            return metric(square.sum(1)) - metric(square.sum(0))

        truth = LABELS[row](a) - LABELS[row](b)
        outcomes.add(row, WALD, truth, *tables.wald(gap, joint))
        outcomes.add(row, BOOTSTRAP, truth, *tables.percentile(gap(drawn)))


def of_groups(scenario, random, studies, rows, methods, outcomes):
    """A third of the units get the rival, and are compared with two groups that get the model."""
    for sample in scenario.samples(random, studies, 2):
        group = sample.design.get("cluster", np.arange(len(sample.truth))) % 3
        calls, risks = (np.where(group, each(sample, 0), each(sample, 1)) for each in (scenario.calls, scenario.risks))
        for row in rows:
            name = GROUPS[row]
            if name == "sensitivity":
                output, truth = {"predicted": calls}, scenario.rival.sensitivity - scenario.model.sensitivity
            else:
                a, b = (true_value(model, scenario.prevalence, name) for model in (scenario.rival, scenario.model))
                output, truth = {"score": risks}, a - b
            found = ff.evaluate(sample.truth, **output, by=group, prevalence=scenario.stated, **sample.design)
            own, rest = found.grouping.sides(found.metric(name))
            low, high = tables.independent(own, rest).at(found.level)
            first = found.grouping.names.index("0")
            outcomes.add(row, DEFAULT, truth, low[first], high[first])


def of_verdicts(scenario, random, studies, rows, methods, outcomes):
    for row in rows:
        models, kind = VERDICTS[row]
        for sample in scenario.samples(random, studies, models):
            output = scenario.calls if kind == "labels" else scenario.risks
            outputs = {"predicted" if kind == "labels" else "score": {str(k): output(sample, k) for k in range(models)}}
            verdicts = ff.compare(sample.truth, **outputs, **sample.design).verdicts
            outcomes.add_claim(row, all(each.outcome == "too close to call" for each in verdicts))


def rivalled(each):
    """The rival is weaker and loosely related, or equal and closely related, or much weaker, in turn."""
    found, models = [], len({scenario.model for scenario in each})
    for k, scenario in enumerate(each):
        model = scenario.model
        rivals = (model.weaker(), 0.5), (model, 0.9), (model.weaker().weaker(), 0.8)
        rival, likeness = rivals[(k + k // models) % 3 if models % 3 == 0 else k % 3]
        found.append(replace(scenario, rival=rival, likeness=likeness))
    return found


def _pairs(*grid):
    return rivalled(scenarios(*grid))


_TESTS = [Model(0.8, 0.8), Model(0.9, 0.95), Model(0.99, 0.99)]
_OTHERS = DESIGNS[1:]
_RARE = [(100_000, 0.0002)]
PAIRED_LABELS = Part(
    "paired-labels",
    list(LABELS),
    [
        *_pairs([(10, 0.5), (30, 0.5), (100, 0.1), (100, 0.5), (1000, 0.01), (2000, 0.3)], _TESTS, ["plain"]),
        *_pairs(_RARE, _TESTS[1:2], ["plain"]),
        *_pairs([(40, 0.3), (1000, 0.2)], _TESTS[:2], _OTHERS),
    ],
    of_labels,
    lambda scenario: 250 if scenario.cases <= 2000 else 100,
)
PAIRED_SCORES = Part(
    "paired-scores",
    SCORES,
    [
        *_pairs([(10, 0.5), (30, 0.5), (100, 0.1), (1000, 0.3)], scores.MODELS[1:], ["plain"]),
        *_pairs([(30, 0.5), (1000, 0.01)], scores.MODELS[:1], ["plain"]),
        *_pairs(_RARE, scores.MODELS[1:2], ["plain"]),
        *_pairs([(60, 0.3), (600, 0.3)], scores.MODELS[1::2], _OTHERS),
        *_pairs([(60, 0.3), (600, 0.3)], scores.AWKWARD, ["plain"]),
        *_pairs([(60, 0.3), (600, 0.3)], scores.AWKWARD[1:], _OTHERS),
    ],
    scores.simulate,
    lambda scenario: 200 if scenario.cases <= 1000 else 60,
)
PAIRED_RANKS = Part(
    "paired-ranks",
    RANKS,
    [
        *_pairs([(10, 0.5), (30, 0.5), (100, 0.1)], scores.MODELS[::2], ["plain"]),
        *_pairs([(400, 0.5)], scores.MODELS[:2], ["plain"]),
        *_pairs([(60, 0.3)], scores.MODELS[::2], _OTHERS),
        *_pairs([(400, 0.3)], scores.MODELS[:2], _OTHERS[:-1]),
        *_pairs([(60, 0.3), (400, 0.3)], scores.AWKWARD, ["plain"]),
    ],
    scores.simulate,
    lambda scenario: 150,
)
BY_GROUP = Part(
    "groups",
    list(GROUPS),
    _pairs([(90, 0.3), (900, 0.4)], scores.MODELS[::3]),
    of_groups,
    lambda scenario: 400,
)
EQUAL_MODELS = Part(
    "verdicts",
    list(VERDICTS),
    scenarios([(60, 0.3), (1000, 0.3)], [Model(0.75, 0.8)]),
    of_verdicts,
    lambda scenario: 300 if scenario.cases < 1000 else 1000,
)
