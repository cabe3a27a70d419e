"""Short notes, each given only when it applies."""

from collections.abc import Iterator, Mapping

from fourfold._core import wording
from fourfold._core.errors import shown
from fourfold._core.estimate import Note

FEW = 10


def few_cases(cases: Mapping[str, int], clusters: Mapping[str, int] | None = None) -> Iterator[Note]:
    """Both are keyed by what to call a class: "positive", or a label in quotes."""
    few = [_cases_of(name, size) for name, size in cases.items() if size < FEW]
    few += [
        f"only {wording.plural(size, 'cluster')} with {_cases_of(name, None)}"
        for name, size in (clusters or {}).items()
        if size < FEW <= cases[name]
    ]
    if few:
        listed = wording.joined(few if len(few) <= 4 else [*few[:3], f"{len(few) - 3:,} more classes as small"])
        yield Note("few-cases", f"The study has {listed}: go by the intervals, not the estimates.")


def _cases_of(name: str, size: int | None) -> str:
    amount = "" if size is None else f"only {size} " if size else "no "
    noun = "case" if size == 1 else "cases"
    return f"{amount}{name} {noun}" if name.isalpha() else f"{amount}{noun} of {name}"


def accuracy_below_baseline(accuracy: float, commonest_share: float, commonest: str) -> Iterator[Note]:
    if accuracy <= commonest_share + 1e-12:
        yield Note(
            "accuracy-below-baseline",
            f"Always answering {commonest} would be {wording.percent(commonest_share)} accurate, which is at least "
            "as good: accuracy is a poor measure here. Go by sensitivity and specificity.",
        )


def auc_below_half(auc: float, lower: bool) -> Iterator[Note]:
    if auc < 0.5:
        yield Note(
            "auc-below-half",
            f"The AUC is below 0.5: positives tend to score {'higher' if lower else 'lower'} than negatives. If that "
            f"is meant, set the direction to {'higher' if lower else 'lower'}; else check the positive class.",
        )


def threshold_from_same_data(corrected: bool) -> Note:
    if corrected:
        text = "which flatters it. The rates are corrected for that; confirm them on new cases."
    else:
        text = "with a margin, so that the promise should hold on new cases too."
    return Note("threshold-from-same-data", f"The threshold was chosen on these same cases, {text}")


def threshold_beyond_scores(tp: float, fp: float, fn: float, tn: float) -> Iterator[Note]:
    if not (tp + fp and fn + tn):
        text = (
            f"The threshold calls {'every' if tp + fp else 'no'} case positive. Check that it is in the scores' units."
        )
        yield Note("threshold-beyond-scores", text)


def rows_dropped(dropped: int, columns: list[str]) -> Iterator[Note]:
    if dropped:
        names = wording.joined([shown(name) for name in columns], "or")
        verbs = ("has", "was") if dropped == 1 else ("have", "were")
        text = f"{wording.plural(dropped, 'row')} {verbs[0]} no value in {names} and {verbs[1]} left out."
        yield Note("rows-dropped", text)


def rebalanced(restated: bool) -> Note:
    text = "These rows were rebalanced; copies of a case count once in the intervals."
    if not restated:
        text += " Precision, NPV, accuracy and F1 hold only at this balance: state the real prevalence to restore them."
    return Note("rebalanced", text)


def small_groups(names: list[str]) -> Iterator[Note]:
    if names:
        verb = "has" if len(names) == 1 else "have"
        yield Note("small-groups", f"{wording.plural(len(names), 'group')} {verb} under {FEW} cases in a class.")
