"""The result of a model that picks one of several classes, from its labels or from a score for each class."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from fourfold._analyses import curves, notes
from fourfold._core import wording
from fourfold._core.arrays import Array, quotient
from fourfold._core.cache import Cache
from fourfold._core.errors import InputError, listed, option, shown
from fourfold._core.estimate import Estimate, Note
from fourfold._formulas.averages import AVERAGES
from fourfold._formulas.class_metrics import CLASS_ACCURACY, MULTICLASS_METRICS
from fourfold._formulas.class_score_metrics import CLASS_SCORE_METRICS, RANKING_METRICS
from fourfold._formulas.measures import ClassMetric
from fourfold._formulas.metric import Metric
from fourfold._formulas.score_metrics import SCORE_METRICS
from fourfold._inference.bounds import Bounds
from fourfold._inference.classes import ClassEstimates
from fourfold._inputs import values
from fourfold._results.binary import BinaryResult
from fourfold._results.by_label import ByLabel
from fourfold._results.classes import ClassesResult, GroupCodes, OfOneClass
from fourfold._results.context import Context, View
from fourfold._results.entries import Record, entries
from fourfold._results.one_class import OneClassResult
from fourfold._results.score import ScoreResult
from fourfold._summaries.class_scores import ClassScores
from fourfold._summaries.classes import ClassPairs
from fourfold._summaries.labels import LabelSummary

_NEEDS = {
    "order": "it needs the classes' order. Give them from the lowest to the highest as {labels}.",
    "scores": "it needs a score for each class. Pass them as {score}, by class.",
    "probabilities": "it is for probabilities: a {score} for each class, from 0 to 1, that add up to 1 in every row.",
}
_OF_TOP_CLASS = ("calibration", "calibration-smooth")


class Confusion(NamedTuple):
    """One kind of error."""

    actual: str
    predicted: str
    cases: float
    """With weights, their sum."""
    share: float
    """Of the actual class's cases."""


class MulticlassResult(ClassesResult):
    """The confusion matrix, each class against the rest in `classes`, their averages, and the overall agreement."""

    kind = "multiclass"
    noun = "class", "classes"
    registries = CLASS_SCORE_METRICS, MULTICLASS_METRICS, AVERAGES
    summary: ClassPairs

    accuracy: Estimate
    balanced_accuracy: Estimate
    mcc: Estimate
    kappa: Estimate

    def __init__(
        self,
        context: Context,
        labels: Sequence[str],
        summary: ClassPairs,
        by_group: GroupCodes | None = None,
        paired: bool = False,
        ordered: bool = False,
    ) -> None:
        super().__init__(context, labels, summary, by_group, paired)
        self.ordered = ordered

    @property
    def primary_names(self) -> tuple[str, ...]:  # type: ignore[override]
        return ("roc_auc_macro", "accuracy") if self.has_scores else ("accuracy", "f1_macro")

    @property
    def has_scores(self) -> bool:
        return isinstance(self.summary, ClassScores)

    # The population.

    def at_prevalence(self, prevalence: Any) -> Self:
        """What the same model does where the classes have these shares: `{"cat": 0.9, "dog": "10%"}`, or "balanced"."""
        if self.saved and prevalence is not None:
            raise InputError("A saved result keeps no clusters, so it cannot be restated. Evaluate the data again.")
        return self.asking(prevalence=None if prevalence is None else self._shares_from(prevalence))

    def _shares_from(self, given: Any) -> dict[str, float]:
        present = self._labels_where(self.summary.actual > 0)
        if isinstance(given, str) and given.strip().lower() == "balanced":
            return dict.fromkeys(present, 1 / len(present))
        if not hasattr(given, "items"):
            wanted = f"a share for each class ({listed(present, 4)}), by its name, or 'balanced'"
            raise values.refusal("prevalence", given, wanted)
        shares: dict[str, float] = {}
        for label, share in given.items():
            position = self.classes.position(label)
            if position is None or self.labels[position] in shares:
                fault = "is not one of the classes" if position is None else "is there twice"
                raise InputError(
                    f"In {option('prevalence')}, {shown(label)} {fault}. The classes are {listed(self.labels)}."
                )
            shares[self.labels[position]] = values.share("prevalence", share, ends=True)
        if lacking := [label for label in present if not shares.get(label)]:
            raise InputError(f"{option('prevalence')} needs a share above 0 for {listed(lacking)} too.")
        if unseen := sorted({label for label, share in shares.items() if share} - set(present)):
            raise InputError(
                f"{option('prevalence')} gives {shown(unseen[0])} a share, but it has no actual case to go by."
            )
        if abs((total := sum(shares.values())) - 1) > 0.0101:
            raise InputError(f"The shares in {option('prevalence')} add up to {wording.percent(total)}, not to 100%.")
        return {label: shares[label] / (total if abs(total - 1) > 1e-12 else 1) for label in present}

    @property
    def shares(self) -> Array | None:
        """The stated share of each class. A group that lacks some class has the others in proportion."""
        stated = self.context.prevalence
        if stated is None:
            return None

        def shares() -> Array:
            found = np.array([stated.get(label, 0.0) for label in self.labels]) * (self.summary.actual > 0)
            return np.asarray(found / found.sum())

        return self._cache.fetch(("shares",), shares)

    def _lacking(self) -> str | None:
        """Why a group cannot stand for the stated population, if it cannot."""
        stated = self.context.prevalence or {}
        lacking = [label for label in self._labels_where(self.summary.actual == 0) if label in stated] if stated else []
        return f"no case is actually {shown(lacking[0])}, so the stated shares cannot be applied" if lacking else None

    def estimates_for(self, metric: Metric | None = None) -> ClassEstimates:
        """Metrics of labels need only the rows added up; those of scores need every row."""
        scored = isinstance(metric, ClassMetric) and metric.needs in ("scores", "probabilities")

        def work() -> ClassEstimates:
            rows = self.summary
            if isinstance(rows, ClassScores) and not scored:
                rows = rows.labels_only() if self.paired else rows.labels_only().merged()
            return ClassEstimates(rows if self.shares is None else rows.at_shares(self.shares), self.context.policy)

        return self._cache.fetch(("estimates", scored), work)

    @property
    def as_counted(self) -> "MulticlassResult | None":
        """Plain arithmetic on the counts, where stated shares make the answers differ from it."""
        if self.context.prevalence is None:
            return None

        def plain() -> MulticlassResult:
            counted = self.asking(prevalence=None, rules=())
            if self.saved:
                counted.saved = replace(
                    self.saved, estimates=self.saved.as_counted, asked=counted.context, classes={}, groups={}
                )
            return counted

        return self._cache.fetch(("as counted",), plain)

    # Metrics.

    def _has(self, metric: ClassMetric) -> bool:
        if metric.needs == "probabilities":
            return isinstance(self.summary, ClassScores) and self.summary.are_probabilities
        return {"order": self.ordered, "scores": self.has_scores, "labels": False}.get(metric.needs or "", True)

    def usual_metrics(self) -> list[Metric]:
        usual = super().usual_metrics()
        return [*usual, self.metric("top_k_accuracy(5)")] if self.has_scores and len(self.labels) >= 10 else usual

    def shown_metrics(self, view: View) -> list[Metric]:
        first = super().shown_metrics(view)
        repeated = self.context.metrics is None and not view.everything
        return [metric for metric in first if not (repeated and metric.name == "sensitivity_macro")]

    def _why_unavailable(self, name: str) -> str:
        declared = next((found for registry in self.registries if (found := registry.declared(name))), None)
        if declared is not None and declared.needs in _NEEDS:
            return _NEEDS[declared.needs].format(labels=option("labels"), score=option("score"))
        if (base := SCORE_METRICS.declared(name)) is not None:
            if not self.has_scores:
                return _NEEDS["scores"].format(score=option("score"))
            averages = [each.name for each in CLASS_SCORE_METRICS if each.name.startswith(f"{base.name}_")]
            one = shown(f"{name}[{self.labels[0]}]")
            return (
                f"there is one for each class. Ask for {''.join(f'{each}, ' for each in averages)}or one class: {one}."
            )
        return super()._why_unavailable(name)

    def bounds(self, metric: Metric) -> Bounds:
        lacking = self._lacking()
        return (
            Bounds(math.nan, reason=lacking)
            if lacking and not isinstance(metric, OfOneClass)
            else super().bounds(metric)
        )

    # The matrix.

    @property
    def _filled(self) -> tuple[ClassPairs, Array]:
        def work() -> tuple[ClassPairs, Array]:
            cells = self.summary.confusions()
            design = cells.design
            weighed = design.weights is not None or design.unit != 1
            return cells, design.totals() * design.unit if weighed else design.case_counts()

        return self._cache.fetch(("filled",), work)

    @property
    def matrix(self) -> Array:
        """Rows are the actual classes and columns the predicted, in the order of `labels`. With weights, their sums."""
        cells, amounts = self._filled
        matrix = np.zeros((len(self.labels),) * 2, amounts.dtype)
        matrix[cells.truth, cells.predicted] = amounts
        return matrix

    def matrix_shares(self, of: Literal["actual", "predicted", "all"] = "actual") -> Array:
        """The matrix as shares of each row ("actual"), of each column ("predicted") or of "all"; NaN where empty."""
        axis = {"actual": 1, "rows": 1, "predicted": 0, "columns": 0, "all": None}
        matrix = self.matrix.astype(float)
        if self.shares is not None:
            matrix *= np.nan_to_num(quotient(self.shares, matrix.sum(1)))[:, None]
        return np.asarray(quotient(matrix, matrix.sum(axis[values.choice("of", of, axis)], keepdims=True)))

    def confusions(self, most: int | None = 10) -> list[Confusion]:
        """The most frequent errors, the commonest first."""
        cells, amounts = self._filled
        wrong = np.flatnonzero(cells.truth != cells.predicted)
        top = wrong[np.argsort(-amounts[wrong], kind="stable")[: most and values.whole("most", most)]]
        shares = cells.design.totals()[top] / cells.actual[cells.truth[top]]
        columns = (each.tolist() for each in (cells.truth[top], cells.predicted[top], amounts[top], shares))
        return [Confusion(self.labels[a], self.labels[p], *rest) for a, p, *rest in zip(*columns, strict=True)]

    # Each class.

    def _per_class(self, name: str) -> str | None:
        found = None if "[" in name else CLASS_SCORE_METRICS.find(name)
        averaged = (each.name for each in RANKING_METRICS if found and found.name.startswith(f"{each.name}_"))
        return next(averaged, None) or super()._per_class(name)

    def class_context(self, label: int) -> Context:
        context, shares = super().class_context(label), self.shares
        return (
            replace(context, prevalence=float(shares[label]))
            if shares is not None and 0 < shares[label] < 1
            else context
        )

    def _class(self, label: int) -> BinaryResult:
        def together() -> tuple[LabelSummary, Cache]:
            counted = self.shares is None or self.saved is not None
            return LabelSummary(self.tables if counted else self.estimates_for().rows.tables), Cache()

        summary, shared = self._cache.fetch(("tables",), together)
        result = OneClassResult(self.class_context(label), summary, label, shared, self)
        result.remember(self.saved.classes.get(self.labels[label], {}) if self.saved else {})
        return result

    def _score_rows(self) -> ClassScores:
        rows = self.estimates_for(CLASS_SCORE_METRICS["roc_auc_macro"]).rows
        if not isinstance(rows, ClassScores):
            raise InputError(f"This result has no scores: {_NEEDS['scores'].format(score=option('score'))}")
        return rows

    def score_result(self, label: int) -> ScoreResult:
        rows, context = self._score_rows(), replace(self.class_context(label), metrics=None)
        return ScoreResult(context, rows.ranking(label, self.paired), probabilities=rows.are_probabilities)

    @property
    def scores(self) -> ByLabel:
        """With scores: each class ranked against the rest by its own score, with curves and thresholds."""
        self._score_rows()
        return self._cache.fetch(("scores",), lambda: ByLabel(self.labels, self.score_result))

    @property
    def top_class(self) -> ScoreResult:
        """With scores: how well the top score tells whether the top class is right."""
        rows = self._score_rows()
        context = replace(
            self.class_context(0), metrics=None, prevalence=None, positive=("right",), negative=("wrong",)
        )
        return self._cache.fetch(
            ("top",), lambda: ScoreResult(context, rows.top_ranking, None, None, rows.are_probabilities)
        )

    def curve_columns(self, name: str, at: Iterable[Any] | None = None) -> curves.Columns:
        """With scores: "roc" or "precision-recall" for each class, or the top class's "calibration"."""
        if not self.has_scores:
            raise InputError(f"There is no {option('curve', name)}: {_NEEDS['scores'].format(score=option('score'))}")
        name = values.choice("curve", name, ("roc", "precision-recall", *_OF_TOP_CLASS))
        if name in _OF_TOP_CLASS:
            return self.top_class.curve_columns(name, at)
        present = np.flatnonzero(self.summary.actual).tolist()
        each = [self.score_result(label).curve_columns(name, at) for label in present]
        lengths = [len(next(iter(columns.values()))) for columns in each]
        joined = {column: np.concatenate([columns[column] for columns in each]) for column in each[0]}
        return {"class": np.repeat(np.array(self.labels)[present], lengths), **joined}

    # Output.

    def _own_notes(self) -> Iterator[Note]:
        actual = self.summary.actual if self.shares is None else self.shares
        if np.count_nonzero(actual) > 1 and CLASS_ACCURACY in self.chosen_metrics():
            accuracy, commonest = self.estimate(CLASS_ACCURACY).value, shown(self.labels[actual.argmax()])
            for note in notes.accuracy_below_baseline(accuracy, actual.max() / actual.sum(), commonest):
                yield replace(note, text=note.text.replace("sensitivity and specificity", "each class's own rates"))
        yield from super()._own_notes()

    def _details(self) -> Record:
        shared = super()._details()
        found = {"labels": shared.pop("labels"), "ordered": self.ordered, "scored": self.has_scores}
        found |= {
            "matrix": self.matrix.tolist(),
            **shared,
            "confusions": [each._asdict() for each in self.confusions()],
        }
        if self.as_counted is not None:
            found["as_counted"] = entries(self.as_counted.metrics)
        design = self._filled[0].design
        if design.weights is not None or design.unit != 1:
            # By filled cell of the matrix, row by row.
            sums = {"cases": design.case_counts(), "weights": design.totals(), "squares": design.square_totals()}
            found["design"] = {name: each.tolist() for name, each in sums.items()} | {"unit": design.unit}
        return found
