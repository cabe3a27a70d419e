"""Any metric as a scorer for scikit-learn, which is imported only if it asks about metadata routing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from fourfold._api import custom
from fourfold._api.bare import EITHER_WAY, takes_scores, value_of
from fourfold._api.build_classes import known_positive
from fourfold._core.errors import InputError, listed, option, shown
from fourfold._formulas.class_metrics import MULTICLASS_METRICS
from fourfold._formulas.measures import ClassMetric
from fourfold._formulas.metric import Metric, registry_of, spelled
from fourfold._inputs import values
from fourfold._inputs.classes import key_of
from fourfold._inputs.label_sets import width_of


def scorer(
    name: str, *, prevalence: float | str | Mapping[Any, float | str] | None = None, positive: Any = None
) -> "Scorer":
    """A scorer for `cross_val_score`, `GridSearchCV` and their like.

    Args:
        name: Any metric, such as "specificity", "f1_macro" or "fbeta(2)". scikit-learn takes higher for better, so
            where lower is better the name is "neg_fpr", and the value is negated.
        prevalence: Score for a population with this share of positives, or with these shares of the classes.
        positive: The positive class, where the labels are no pair such as 0/1. All other classes are negative.
    """
    negated = isinstance(name, str) and spelled(name).startswith("neg_")
    own = name.strip()[4:] if negated else name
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
    return Scorer(metric.name, negated, prevalence, positive)


@dataclass(eq=False)
class Scorer:
    name: str
    negated: bool
    prevalence: Any
    positive: Any
    weights: bool | str | None = True
    """What is asked of metadata routing."""

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process has to register the user's own metrics anew, if this is one of them."""
        own = custom.declarations()
        needed = own if any(self.name.startswith(name) for name in own) else {}
        return _restored, (needed, self.name, self.negated, self.prevalence, self.positive, self.weights)

    def __call__(self, estimator: Any, X: Any, y_true: Any, sample_weight: Any = None) -> float:
        metric: Metric = registry_of(self.name)[self.name]
        options = {} if self.prevalence is None else {"prevalence": self.prevalence}
        positive = self.positive
        if width_of(y_true) > 1 or not hasattr(estimator, "classes_"):
            output = _scores(estimator, X, metric, several=False) if takes_scores(metric) else estimator.predict(X)
        else:
            known = values.several(estimator.classes_)
            # A fold's training rows may lack a class, as may its test rows.
            classes = list({key_of(each): each for each in (*known, *np.unique(np.asarray(y_true)).tolist())}.values())
            positive = self._positive(metric, classes)
            if positive is None:
                options["labels"] = classes if takes_scores(metric) else sorted(classes)
            else:
                options["negative"] = [each for each in classes if key_of(each) != key_of(positive)] or None
            output = (
                _columns(estimator, X, metric, known, classes, positive)
                if takes_scores(metric)
                else estimator.predict(X)
            )
        value = value_of(metric, y_true, output, sample_weight, positive, options)
        return -value if self.negated else value

    def _positive(self, metric: Metric, classes: list[Any]) -> Any:
        """The class to judge against the rest; None to judge them all."""
        if self.positive is not None:
            found = [each for each in classes if key_of(each).casefold() == key_of(self.positive).casefold()]
            if not found and len(classes) > 1:
                raise InputError(f"{option('positive', self.positive)} is not among the classes {listed(classes)}.")
            return found[0] if len(found) == 1 else self.positive
        if isinstance(metric, ClassMetric) or len(classes) > 2 or hasattr(self.prevalence, "items"):
            return None
        if (known := known_positive(classes)) is not None:
            return known
        either = metric.name in EITHER_WAY or metric.name in MULTICLASS_METRICS.names()
        if either and values.prevalence_of(self.prevalence) in (None, 0.5):
            return classes[-1]
        raise InputError(f"Which class is positive: {listed(classes)}? Tell the scorer with {option('positive')}.")

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """Whether metadata routing passes the weights, which by default it does; or the name they go by."""
        self.weights = sample_weight
        return self

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        request.score.add_request(param="sample_weight", alias=self.weights)
        return request

    def _accept_sample_weight(self) -> bool:
        """scikit-learn's searches ask this when routing is off."""
        return True


def _restored(own_metrics: Mapping[str, dict[str, Any]], *fields: Any) -> Scorer:
    custom.register_missing(own_metrics)
    return Scorer(*fields)


def _scores(estimator: Any, X: Any, metric: Metric, several: bool) -> Any:
    """A decision function ranks without the ties of rounded probabilities, but only probabilities compare classes."""
    probabilities = getattr(metric, "needs_probabilities", False) or getattr(metric, "needs", None) == "probabilities"
    ways = ["predict_proba", "decision_function"][: 1 if probabilities else 2]
    way = next((each for each in (ways if several else ways[::-1]) if hasattr(estimator, each)), None)
    if way is None:
        raise InputError(f"{metric.name} needs {' or '.join(ways)}, which {type(estimator).__name__} does not have.")
    return np.asarray(getattr(estimator, way)(X))


def _columns(estimator: Any, X: Any, metric: Metric, known: list[Any], classes: list[Any], positive: Any) -> Any:
    """The positive class's score, or a column for each of the classes."""
    scores = _scores(estimator, X, metric, several=len(classes) > 2 or positive is None)
    if scores.ndim == 1:
        scores = np.column_stack([-scores, scores])
    if len(classes) > len(known):
        scores = np.column_stack(
            [scores, np.full((len(scores), len(classes) - len(known)), 0 if scores.min() >= 0 else -np.inf)]
        )
    return scores if positive is None else scores[:, [*map(key_of, classes)].index(key_of(positive))]
