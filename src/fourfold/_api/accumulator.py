"""An evaluation that is fed batch by batch."""

import os
from collections.abc import Iterable, Sized
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, Literal, Self

import numpy as np

from fourfold._analyses import notes
from fourfold._api.build import build
from fourfold._api.evaluation import Direction, Names
from fourfold._api.options import declared_of, refuse_indeterminate_scores, settled
from fourfold._api.study import Asked, study_of
from fourfold._core import wording
from fourfold._core.arrays import Array
from fourfold._core.design import Design
from fourfold._core.errors import InputError, option, shown
from fourfold._core.policy import Interval
from fourfold._inputs import values
from fourfold._inputs.batches import SUMS, Batch, ScoreTypes, join
from fourfold._inputs.classes import name_of
from fourfold._inputs.columns import MOST_LABELS, Columns, FileOptions, Labels, Numbers, Wanted, too_many
from fourfold._inputs.polarity import SIDE_OPTIONS
from fourfold._inputs.sequences import read_sequences
from fourfold._inputs.state import damaged, read_state, write_state
from fourfold._inputs.usable import MOST_CASES, DesignColumns, too_many_cases, usable_rows
from fourfold._results.context import RowCounts

_LABEL_OPTIONS = (*SIDE_OPTIONS.values(), "labels")


@dataclass(frozen=True)
class _Seen:
    """What is known of some batches without going through their rows."""

    role: str | None = None
    """"predicted" or "score"; None before the first rows."""
    truths: frozenset[str] = frozenset()
    predictions: frozenset[str] = frozenset()
    types: ScoreTypes = ScoreTypes()  # noqa: RUF009  (it is a tuple)
    cases: int = 0
    dropped: int = 0
    incomplete: frozenset[str] = frozenset()

    @classmethod
    def of(cls, role: str | None, batch: Batch | None, dropped: int, incomplete: Iterable[str]) -> "_Seen":
        if batch is None:
            return cls(role, dropped=dropped, incomplete=frozenset(incomplete))

        def used(codes: Array) -> frozenset[str]:
            return frozenset(compress(batch.names, np.bincount(codes).tolist()))

        if role == "score":
            truths, predictions, types = frozenset(batch.names), frozenset[str](), ScoreTypes.of(batch.output)
        else:
            truths, predictions, types = used(batch.truth), used(batch.output), ScoreTypes()
        return cls(role, truths, predictions, types, batch.design.case_count(), dropped, frozenset(incomplete))

    def beside(self, other: "_Seen") -> "_Seen":
        if len({self.role, other.role} - {None}) > 1:
            raise InputError(
                f"One accumulator takes either {option('predicted')} labels or a {option('score')}, and this one "
                f"already holds {'scores' if self.role == 'score' else 'labels'}. Keep one for each."
            )
        both = _Seen(
            self.role or other.role,
            self.truths | other.truths,
            self.predictions | other.predictions,
            self.types.beside(other.types),
            self.cases + other.cases,
            self.dropped + other.dropped,
            self.incomplete | other.incomplete,
        )
        for role, names in ("truth", both.truths), ("predicted", both.predictions):
            if len(names) > MOST_LABELS:
                raise too_many(role, role, sorted(names)[:64])
        if both.cases > MOST_CASES:
            raise too_many_cases("count")
        return both


class Accumulator:
    """Collects batches of labels or scores, and gives what `evaluate` would give for all of them together.

    >>> state = Accumulator(positive=1)
    >>> state.update([1, 1], [1, 0]).update([0, 0], [0, 0]).result().sensitivity.value
    0.5

    Labels are kept as counts, in a fixed size. Scores are kept exactly, one for each row. The options are those of
    `evaluate` that say how to read the rows; `result` takes the others.
    """

    __module__ = "fourfold"

    def __init__(
        self,
        *,
        positive: Any = None,
        negative: Any = None,
        indeterminate: Any = None,
        labels: Iterable[Any] | None = None,
        direction: Direction = "higher",
        missing: Literal["raise", "drop"] = "raise",
    ) -> None:
        pairs = zip(_LABEL_OPTIONS, (positive, negative, indeterminate, labels), strict=True)
        given = {name: list(values.several(each)) for name, each in pairs if each is not None}
        declared_of(given)
        self._options: dict[str, Any] = {name: [*map(name_of, each)] for name, each in given.items()}
        self._options["direction"] = values.choice("direction", direction, ("higher", "lower"))
        self._options["missing"] = values.choice("missing", missing, ("raise", "drop"))
        self._seen = _Seen()
        self._batches: list[Batch] = []

    def update(
        self, truth: Any, predicted: Any = None, *, score: Any = None, weight: Any = None, count: Any = None
    ) -> Self:
        """Adds a batch, in place. It may be empty or hold one class. If it is refused, nothing has changed."""
        if (predicted is None) == (score is None):
            raise InputError(f"Give each batch either {option('predicted')} labels or a {option('score')}.")
        if score is not None:
            refuse_indeterminate_scores(self._options)
        role = "predicted" if score is None else "score"
        wanted = _wanted(role, truth, predicted if score is None else score)
        if all(_is_empty(each) for each in (truth, predicted, score, weight, count) if each is not None):
            return self
        wanted += [Wanted(name, "numbers", each, True) for name, each in (("count", count), ("weight", weight))]
        columns: Any = read_sequences(wanted, FileOptions()).columns
        labels, scores = (columns[:2], []) if score is None else (columns[:1], columns[1:2])
        drop = self._options["missing"] == "drop"
        usable = usable_rows(labels, scores, DesignColumns(*columns[2:]), drop=drop, may_be_empty=True)
        batch = Batch.of(usable) if usable.design.size else None
        return self._add(_Seen.of(role, batch, usable.dropped, usable.incomplete), [batch] if batch else [])

    def merge(self, other: "Accumulator") -> Self:
        """Adds another accumulator's batches, in place, and leaves that one as it is. The order does not matter."""
        if not isinstance(other, Accumulator):
            raise InputError(f"`merge` takes another Accumulator, not {type(other).__name__}. For rows, use `update`.")
        if other is self:
            raise InputError("An accumulator cannot be merged with itself: every case would count twice.")
        for name in (*_LABEL_OPTIONS, "direction"):
            ours, theirs = (each._options.get(name) for each in (self, other))
            if _meaning(name, ours) != _meaning(name, theirs):
                raise InputError(
                    f"The accumulators differ in {option(name)} ({shown(ours)} and {shown(theirs)}), so their rows "
                    "do not mean the same. Make both with the same options."
                )
        return self._add(other._seen, other._batches)

    def result(
        self,
        *,
        threshold: float | str | None = None,
        prevalence: Any = None,
        cost_fp: float | None = None,
        cost_fn: float | None = None,
        metric: Names | None = None,
        require: Names | None = None,
        interval: Interval = "auto",
        confidence: float = 0.95,
        resamples: int = 2000,
        seed: int = 0,
        positive: Any = None,
        negative: Any = None,
        indeterminate: Any = None,
        labels: Iterable[Any] | None = None,
        direction: Direction | None = None,
    ) -> Any:
        """The result of all batches so far, which later ones do not change. The options are those of `evaluate`.

        The last five take the place of the accumulator's own, for labels that nobody foresaw.
        """
        options = self._options | {name: each for name, each in locals().items() if each is not None}
        asked, seen, batch = Asked.of(options), self._seen, self._whole()
        if batch is None or seen.role is None:
            raise InputError("There are no rows to evaluate: no batch has had a usable one. Add some with `update`.")
        truth = Labels("truth", batch.truth, batch.names, _somewhere)
        if seen.role == "score":
            output: Labels | Numbers = Numbers("score", batch.output, None, _somewhere)
        else:
            output = Labels("predicted", batch.output, batch.names, _somewhere)
        study = study_of(asked, _wanted(seen.role), Columns([truth, output], tallied=(batch.design, None)))
        context = replace(
            study.context,
            rows=RowCounts(batch.design.row_count(), seen.dropped),
            notes=tuple(notes.rows_dropped(seen.dropped, sorted(seen.incomplete))),
        )
        (result,) = build(replace(study, context=context), study.output_names, options).models.values()
        return settled(result)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the state to a file, whole or not at all."""
        seen, batch, arrays = self._seen, self._whole(), {}
        header: dict[str, Any] = {"options": self._options, "holds": seen.role}
        header |= {"dropped": seen.dropped, "incomplete": sorted(seen.incomplete)}
        if batch is not None:
            header |= {"labels": list(batch.names), "unit": batch.design.unit}
            arrays = {"truth": batch.truth, "output": batch.output}
            arrays |= {name: each for name in SUMS if (each := getattr(batch.design, name)) is not None}
        write_state(path, header, arrays)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """The accumulator that `save` wrote. A damaged file, or one from a newer version, is refused."""
        header, arrays = read_state(path)
        try:
            loaded, batch = cls(**header["options"]), None
            if header["holds"] not in ("predicted", "score", None) or len({*map(len, arrays.values())}) > 1:
                raise damaged(path)
            if arrays:
                truth, output = arrays.pop("truth"), arrays.pop("output")
                design = Design(len(truth), unit=float(header["unit"]), **arrays)
                batch = Batch(tuple(header["labels"]), truth, output, design)
                codes = [truth] if header["holds"] == "score" else [truth, output]
                if any(each.dtype.kind != "u" or each.max() >= len(batch.names) for each in codes):
                    raise damaged(path)
            seen = _Seen.of(header["holds"], batch, header["dropped"], header["incomplete"])
            return loaded._add(seen, [batch] if batch else [])
        except (ValueError, TypeError, LookupError) as error:
            raise damaged(path) from error

    def __copy__(self) -> Self:
        return type(self)(**self._options).merge(self)

    def __repr__(self) -> str:
        holds = {"score": " with scores", "predicted": " with labels", None: ""}[self._seen.role]
        return f"<Accumulator of {wording.plural(self._seen.cases, 'case')}{holds}>"

    def _add(self, seen: _Seen, batches: list[Batch]) -> Self:
        self._seen = self._seen.beside(seen)
        self._batches += batches
        # Counts are joined once the new ones outnumber the old, so that a batch costs no more than its own size.
        if self._seen.role == "predicted" and self._batches:
            sizes = [each.design.size for each in self._batches]
            if sum(sizes) >= 2 * sizes[0]:
                self._whole()
        return self

    def _whole(self) -> Batch | None:
        if len(self._batches) > 1:
            self._batches = [join(self._batches, self._seen.types.common() if self._seen.role == "score" else None)]
        return next(iter(self._batches), None)


def _wanted(role: str, truth: object = None, output: object = None) -> list[Wanted]:
    return [Wanted("truth", "labels", truth), Wanted(role, "numbers" if role == "score" else "labels", output)]


def _is_empty(column: object) -> bool:
    sized = isinstance(column, Sized) and not isinstance(column, str) and getattr(column, "ndim", 1) > 0
    return sized and not len(column)  # type: ignore[arg-type]


def _meaning(name: str, given: object) -> object:
    if name == "direction" or given is None:
        return given
    declared = declared_of({name: given})
    return {key.casefold() for key in declared.sides}, [key.casefold() for key in declared.labels or ()]


def _somewhere(_: int) -> str:
    return "a row of some batch"
