"""Any metric as a scorer for scikit-learn, which is imported only if it asks about metadata routing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from fourfold._api import custom
from fourfold._api.bare import EITHER_WAY, takes_scores, value_of
from fourfold._core.errors import InputError, listed, option, shown
from fourfold._formulas.class_metrics import MULTICLASS_METRICS
from fourfold._formulas.measures import ClassMetric
from fourfold._formulas.metric import Metric, registry_of, spelled
from fourfold._inputs import values
from fourfold._inputs.classes import in_order, is_number, key_of
from fourfold._inputs.label_sets import width_of
from fourfold._inputs.polarity import known_positive
from fourfold._results.classes import OF_ONE_CLASS


def scorer(
    name: str,
    *,
    prevalence: float | str | Mapping[Any, float | str] | None = None,
    positive: Any = None,
    labels: Iterable[Any] | None = None,
) -> "Scorer":
    """A scorer for `cross_val_score`, `GridSearchCV` and their like.

    Args:
        name: Any metric, such as "specificity", "f1_macro", "fbeta(2)" or "recall[cat]". scikit-learn takes higher
            for better, so where lower is better the name is "neg_fpr", and the value is negated.
        prevalence: Score for a population with this share of positives, or with these shares of the classes.
        positive: The positive class, or several, where the labels are no pair such as 0/1. All others are negative.
        labels: The classes from the lowest to the highest, for a weighted kappa of grades that are not numbers.
    """
    negated = isinstance(name, str) and spelled(name).startswith("neg_")
    own = name.strip()[4:] if negated else name
    if isinstance(own, str) and (parts := OF_ONE_CLASS.fullmatch(own)):
        if positive is not None:
            raise InputError(f"{shown(name)} names its class, so leave {option('positive')} out.")
        own, positive = parts[1].strip(), parts[2]
    metric: Metric = registry_of(own)[own]
    if metric.better is None:
        raise InputError(f"{metric.name} cannot be a scorer: neither higher nor lower is better.")
    if negated != (metric.better == "lower"):
        right = "neg_" * (not negated) + metric.name
        raise InputError(
            f"A scorer must be higher for a better model, but {metric.better} is better in {metric.name}. "
            f"Use {shown(right)}."
        )
    if not hasattr(prevalence, "items"):
        values.prevalence_of(prevalence)
    return Scorer(metric.name, negated, prevalence, values.several(positive), values.several(labels))


@dataclass(eq=False)
class Scorer:
    name: str
    negated: bool
    prevalence: Any
    positive: list[Any]
    labels: list[Any]
    weights: bool | str | None = True
    """What is asked of metadata routing."""

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process has to register the user's own metrics anew, if this is one of them."""
        own = custom.declarations()
        needed = own if any(self.name.startswith(name) for name in own) else {}
        return _restored, (needed, *(getattr(self, each.name) for each in fields(self)))

    @property
    def _metric(self) -> Metric:
        metric: Metric = registry_of(self.name)[self.name]
        return metric

    def _options(self) -> dict[str, Any]:
        return {} if self.prevalence is None else {"prevalence": self.prevalence}

    def __call__(self, estimator: Any, X: Any, y_true: Any, sample_weight: Any = None) -> float:
        metric, options, positive = self._metric, self._options(), self.positive
        scored = takes_scores(metric)
        if width_of(y_true) > 1 or not hasattr(estimator, "classes_"):
            output = _scores(estimator, X, metric, several=False) if scored else estimator.predict(X)
        else:
            known = values.several(estimator.classes_)
            # A fold's training rows may lack a class, as may its test rows.
            classes = list({key_of(each): each for each in (*known, *np.unique(np.asarray(y_true)).tolist())}.values())
            positive = self._positive(classes)
            if positive:
                options["negative"] = [each for each in classes if key_of(each) not in map(key_of, positive)] or None
            else:
                options["labels"] = classes if scored else self._in_order(classes)
            output = _columns(estimator, X, metric, known, classes, positive) if scored else estimator.predict(X)
        return self._sign * value_of(metric, y_true, output, sample_weight, positive or None, options)

    def _positive(self, classes: list[Any]) -> list[Any]:
        """The classes to judge against the rest; none to judge them all."""
        metric = self._metric
        if self.positive:
            return [_among(classes, label) for label in self.positive]
        if isinstance(metric, ClassMetric) or len(classes) > 2 or hasattr(self.prevalence, "items"):
            return []
        if (known := known_positive(classes)) is not None:
            return [known]
        either = metric.name in EITHER_WAY or metric.name in MULTICLASS_METRICS.names()
        if either and values.prevalence_of(self.prevalence) in (None, 0.5):
            return classes[-1:]
        raise InputError(f"Which class is positive: {listed(classes)}? Tell the scorer with {option('positive')}.")

    def _in_order(self, classes: list[Any]) -> list[Any]:
        by_key = {key_of(each): each for each in classes}
        needs_order = getattr(self._metric, "needs", None) == "order" and len(classes) > 2
        if needs_order and not self.labels and not all(map(is_number, by_key)):
            raise InputError(
                f"{self.name} needs the order of the classes ({listed(classes)}). "
                f"Give the scorer {option('labels')}, from the lowest to the highest."
            )
        return self.labels or [by_key[key] for key in in_order(by_key)]

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """Whether metadata routing passes the weights, which by default it does; or the name they go by."""
        self.weights = sample_weight
        return self

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        request.score.add_request(param="sample_weight", alias=self.weights)
        return request

    # TunedThresholdClassifierCV takes a scorer apart into these three, and calls the function on labels.

    @property
    def _sign(self) -> int:
        return -1 if self.negated else 1

    @property
    def _kwargs(self) -> dict[str, Any]:
        return {"pos_label": self.positive[0]} if self.positive else {}

    def _score_func(self, y_true: Any, y_pred: Any, sample_weight: Any = None, pos_label: Any = None) -> float:
        """A threshold at which the metric is undefined must not win, as NaN would."""
        value = value_of(self._metric, y_true, y_pred, sample_weight, pos_label, self._options())
        return -self._sign * 1e300 if value != value else value

    def _accept_sample_weight(self) -> bool:
        """scikit-learn's searches ask this when routing is off."""
        return True


def _restored(own_metrics: Mapping[str, dict[str, Any]], *settings: Any) -> Scorer:
    custom.register_missing(own_metrics)
    return Scorer(*settings)


def _among(classes: list[Any], label: Any) -> Any:
    found = [each for each in classes if key_of(each).casefold() == key_of(label).casefold()]
    if not found and len(classes) > 1:
        raise InputError(f"{option('positive', label)} is not among the classes {listed(classes)}.")
    return found[0] if len(found) == 1 else label


def _scores(estimator: Any, X: Any, metric: Metric, several: bool) -> Any:
    """A decision function ranks without the ties of rounded probabilities, but only probabilities compare classes."""
    probabilities = getattr(metric, "needs_probabilities", False) or getattr(metric, "needs", None) == "probabilities"
    ways = ["predict_proba", "decision_function"][: 1 if probabilities else 2]
    way = next((each for each in (ways if several else ways[::-1]) if hasattr(estimator, each)), None)
    if way is None:
        raise InputError(f"{metric.name} needs {' or '.join(ways)}, which {type(estimator).__name__} does not have.")
    scores = getattr(estimator, way)(X)
    # With several labels, some estimators give a pair of columns for each.
    return np.column_stack([each[:, -1] for each in scores]) if isinstance(scores, list) else np.asarray(scores)


def _columns(estimator: Any, X: Any, metric: Metric, known: list[Any], classes: list[Any], positive: list[Any]) -> Any:
    """The positive class's score, or a column for each of the classes."""
    if len(positive) > 1:
        raise InputError(
            f"{metric.name} ranks by one class's score, but {option('positive')} names {listed(positive)}."
        )
    scores = _scores(estimator, X, metric, several=len(classes) > 2 or not positive)
    if scores.ndim == 1:
        scores = np.column_stack([-scores, scores])
    if len(classes) > len(known):
        scores = np.column_stack(
            [scores, np.full((len(scores), len(classes) - len(known)), 0 if scores.min() >= 0 else -np.inf)]
        )
    return scores[:, [*map(key_of, classes)].index(key_of(positive[0]))] if positive else scores
