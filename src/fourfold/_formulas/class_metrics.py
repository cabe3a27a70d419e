"""The metrics of several classes and of several labels, apart from the averages. A new one is one declaration here."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from fourfold._core.arrays import Array, dot, quotient
from fourfold._formulas.averages import averaged
from fourfold._formulas.linear import UndefinedError
from fourfold._formulas.measures import ClassMetric, Measure, Working, mean_of, of_sums
from fourfold._formulas.metric import Registry
from fourfold._formulas.table_metrics import SENSITIVITY
from fourfold._summaries.classes import ClassPairs, ClassRows, LabelSets
from fourfold._summaries.table import FN, FP, TP

MULTICLASS_METRICS: Registry[ClassMetric] = Registry("multiclass")
MULTILABEL_METRICS: Registry[ClassMetric] = Registry("multilabel")
_ONE_CLASS = "every case is of one class, actually and as predicted"


def _beyond_chance(found: Measure, chance_error: float) -> Measure:
    """Agreement beyond chance is the share of agreement, stretched so that chance is 0."""
    value = float(np.clip(found.value, -1, 1))
    return replace(found, value=value, scale=(min(1 - 1 / chance_error, value), 1.0))


def _chance_error(rows: ClassRows) -> float:
    tp, _, fn, tn = rows.tables.cells / rows.design.total()
    return float((tp + fn) @ (fn + tn))


def _mcc(metric: ClassMetric, rows: ClassPairs) -> Measure:
    """Gorodkin (2004), from the classes' own tables."""

    def terms(cells: Array) -> tuple[Array, ...]:
        tp, fp, fn, tn = cells
        return tp * tn - fp * fn, (tp + fn) * (fp + tn), (tp + fp) * (fn + tn)

    undefined = "every case is actually of one class, or every case was predicted as one"
    found = of_sums(rows, terms, lambda both, actual, said: both / np.sqrt(actual * said), undefined)
    sums = [each.sum() for each in terms(rows.tables.cells * rows.design.unit)]
    return _beyond_chance(replace(found, working=Working("{} / √({} × {})", sums)), _chance_error(rows))


def _kappa(metric: ClassMetric, rows: ClassPairs) -> Measure:
    def terms(cells: Array) -> tuple[Array, ...]:
        tp, fp, fn, tn = cells
        return tp * tn - fp * fn, (tp + fn) * (fn + tn)

    found, chance_error = of_sums(rows, terms, quotient, _ONE_CLASS), _chance_error(rows)
    observed, chance = rows.tables.cells[TP].sum() / rows.design.total(), 1 - chance_error
    working = Working("({} − {}) / (1 − {})", (observed, chance, chance))
    return _beyond_chance(replace(found, working=working), chance_error)


def _weighted_kappa(power: int, metric: ClassMetric, rows: ClassPairs) -> Measure:
    """Cohen (1968): 1 less the distance between the grades, over the distance that chance would give."""
    grades = np.arange(rows.classes, dtype=float)
    distances = np.abs(grades[rows.truth] - grades[rows.predicted]) ** power

    def from_each_grade(totals: Array) -> Array:
        """The sum of distances to all cases, without a matrix of all pairs of grades."""
        if power == 2:
            sums = [(totals @ grades**k)[..., None] for k in range(3)]
            return np.asarray(grades**2 * sums[0] - 2 * grades * sums[1] + sums[2])
        below, moment = totals.cumsum(-1), (totals * grades).cumsum(-1)
        return np.asarray(grades * (2 * below - below[..., -1:]) + moment[..., -1:] - 2 * moment)

    def parts(totals: Array, cells: Array) -> tuple[Any, Any, Any]:
        chance = np.vecdot(cells[TP] + cells[FN], from_each_grade(cells[TP] + cells[FP]))
        return totals.sum(-1), dot(totals, distances), chance

    def kappa(whole: Any, observed: Any, chance: Any) -> Any:
        return 1 - quotient(whole * observed, chance)

    cells = rows.tables.cells
    occurring = np.flatnonzero(cells[:3].sum(0))
    if len(occurring) < 2:
        raise UndefinedError(_ONE_CLASS)
    whole, observed, chance = parts(rows.design.totals(), cells)
    value = float(kappa(whole, observed, chance))

    def influence() -> Array:
        step = rows.step or 1e-7 * whole
        lost = (
            from_each_grade(cells[TP] + cells[FP])[rows.truth] + from_each_grade(cells[TP] + cells[FN])[rows.predicted]
        )
        without = kappa(whole - step, observed - step * distances, chance - step * (lost - step * distances))
        return np.asarray((value - np.where(np.isfinite(without), without, 0)) / step)

    found = Measure(value, influence, (0, 1), lambda drawn: kappa(*parts(drawn, rows.drawn_cells(drawn))))
    found = replace(found, working=Working("1 − {} / {}", (observed / whole, chance / whole**2)))
    return _beyond_chance(found, chance / whole**2 / float(np.ptp(occurring)) ** power)


def _declare(name: str, title: str, formula: str, **facts: Any) -> ClassMetric:
    registry = MULTILABEL_METRICS if facts.setdefault("needs", "classes") == "labels" else MULTICLASS_METRICS
    return registry.declare(ClassMetric(name=name, title=title, formula=formula, **facts))


CLASS_ACCURACY = _declare(
    "accuracy",
    "Accuracy",
    "cases given their actual class / all cases",
    aliases=("opa", "overall_percent_agreement"),
    meaning="The share of all cases that are given the right class.",
    caution="Where one class is much the commonest, always answering with it is very accurate.",
    measure=lambda metric, rows: mean_of(rows, rows.truth == rows.predicted, metric.range),
    shown="first",
)
_declare(
    "balanced_accuracy",
    "Balanced accuracy",
    "mean over classes of sensitivity",
    meaning="The accuracy that the model would have if all classes were equally common.",
    caution="Guessing among K classes gives 1/K. It equals the macro average of sensitivity.",
    measure=lambda metric, rows: averaged(SENSITIVITY, rows, by_size=False),
    shown="first",
)
_AGREEMENT = {"range": (-1.0, 1.0), "is_rate": False}
_declare(
    "mcc",
    "Matthews correlation (MCC)",
    "Σ (TP × TN − FP × FN) / √(Σ (TP + FN) × (FP + TN) × Σ (TP + FP) × (FN + TN)), over classes",
    aliases=("matthews_corrcoef", "phi"),
    meaning="The correlation between the actual and the predicted classes: 1 is perfect, 0 is chance.",
    caution="It is undefined, not 0, when either column holds only one class.",
    measure=_mcc,
    shown="first",
    **_AGREEMENT,
)
_declare(
    "kappa",
    "Cohen's kappa",
    "(observed agreement − chance agreement) / (1 − chance agreement)",
    aliases=("cohen_kappa", "cohens_kappa"),
    meaning="Agreement beyond chance: 1 is perfect, 0 is chance.",
    caution="A near miss counts as much as any other. For ordered grades, see kappa_linear and kappa_quadratic.",
    measure=_kappa,
    shown="first",
    **_AGREEMENT,
)
for _power, _word, _distance in (1, "linear", "distance"), (2, "quadratic", "squared distance"):
    _declare(
        f"kappa_{_word}",
        f"Kappa, {_word} weights",
        f"1 − mean {_distance} between the grades / the mean that chance would give",
        aliases=(f"{_word}_kappa", *["qwk"] * (_power == 2)),
        meaning=f"Agreement beyond chance on ordered grades, where an error costs the {_distance} between them.",
        caution="Neighbours in the order of the labels are one step apart, whatever they are called.",
        measure=partial(_weighted_kappa, _power),
        needs="order",
        **_AGREEMENT,
    )


def _errors(rows: LabelSets) -> Array:
    return np.asarray(rows.row_cells[FP] + rows.row_cells[FN])


def _hamming_loss(metric: ClassMetric, rows: LabelSets) -> Measure:
    """Few rows come near having every label wrong, so the scale ends at the most labels that a row shows."""
    most = max(rows.row_cells[:3].sum(0).max(), 1) + 1
    found = mean_of(rows, _errors(rows) / rows.classes, (0.0, min(1.0, most / rows.classes)))
    cells = rows.tables.cells * rows.design.unit
    numbers = cells[FN].sum(), cells[FP].sum(), cells[:, 0].sum(), rows.classes
    return replace(found, working=Working("({} + {}) / ({} × {})", numbers))


_declare(
    "subset_accuracy",
    "Subset accuracy",
    "rows with every label right / all rows",
    aliases=("exact_match", "accuracy"),
    meaning="The share of rows whose predicted labels are exactly their actual ones.",
    caution="One wrong label among a hundred counts as much as a hundred wrong.",
    measure=lambda metric, rows: mean_of(rows, _errors(rows) == 0, metric.range),
    needs="labels",
    shown="first",
)
_declare(
    "hamming_loss",
    "Hamming loss",
    "(labels missed + labels wrongly given) / (rows × labels)",
    meaning="Of all decisions, one for each row and label, the share that are wrong.",
    caution="With many rare labels, giving no label at all has a very low loss.",
    measure=_hamming_loss,
    needs="labels",
    better="lower",
    shown="first",
)
