"""Which labels mean positive and which negative. Nothing is guessed beyond a few well-known pairs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fourfold._core.errors import InputError, listed, option, repeated_option, shown, suggestion
from fourfold._inputs.classes import (
    PAIRS,
    Classes,
    holder,
    is_number,
    key_of,
    name_of,
    refuse_case_twins,
    refuse_undeclared,
)
from fourfold._summaries.rows import INDETERMINATE, NEGATIVE, POSITIVE

Sides = dict[str, int]
"""By class key: `POSITIVE`, `NEGATIVE` or `INDETERMINATE`."""
_TOTALS = ("total", "totals", "sum", "grand total")
SIDE_OPTIONS = {POSITIVE: "positive", NEGATIVE: "negative", INDETERMINATE: "indeterminate"}


@dataclass(frozen=True)
class Declared:
    """What the user said about labels."""

    sides: Sides = field(default_factory=dict)
    labels: tuple[str, ...] | None = None
    """The keys of all classes, in order."""
    names: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, by_side: Mapping[int, Sequence[object]], labels: Sequence[object] | None) -> "Declared":
        keys = None if labels is None else tuple(map(key_of, labels))
        if keys is not None and len(set(keys)) < len(keys):
            twice = next(label for k, label in enumerate(labels or ()) if keys[k] in keys[:k])
            raise InputError(f"{option('labels')} names the class {shown(twice)} twice.")
        names = {key_of(label): name_of(label) for label in labels or ()}
        sides: Sides = {}
        for side, given in by_side.items():
            for label in given:
                key = key_of(label)
                if key not in names and keys is not None:
                    key = next((each for each in keys if each.casefold() == key.casefold()), key)
                if sides.setdefault(key, side) != side:
                    both = f"{option(SIDE_OPTIONS[sides[key]])} and {option(SIDE_OPTIONS[side])}"
                    raise InputError(f"{shown(label)} is given as both {both}. It can only be one.")
                if keys is not None and key not in keys and side != INDETERMINATE:
                    raise InputError(f"{option(SIDE_OPTIONS[side], label)} is not among the {option('labels')} given.")
                names.setdefault(key, name_of(label))
        return cls(sides, keys, names)

    def keys(self, side: int) -> list[str]:
        return [key for key, each in self.sides.items() if each == side]


def is_multiclass(truth: Classes, predicted: Sequence[Classes], declared: Declared) -> bool:
    if declared.sides:
        return False
    if declared.labels is not None:
        return True
    everything = {key for column in (truth, *predicted) for key in column.cases}
    if _pair(truth.cases, beside=everything):
        return False
    if totals := [key for key, cases in truth.cases.items() if key.lower() in _TOTALS and cases == 1]:
        raise InputError(
            f"{truth.described(totals[0])} looks like a row of totals. Remove it, or if it is a class, name all "
            f"classes with {option('labels')}."
        )
    if len(truth.cases) > 2:
        return True
    return len({key for column in (truth, *predicted) if _shares(truth, column) for key in column.cases}) > 2


def read_sides(truth: Classes, predicted: Sequence[Classes], declared: Declared) -> list[Sides]:
    """For the truth and then each predicted column, what its labels mean."""
    columns = [truth, *predicted]
    if unclear := [key for key in declared.keys(INDETERMINATE) if key in truth.cases]:
        raise InputError(
            f"{truth.described(unclear[0])} is declared indeterminate, but that is for a test's results: the truth "
            f"must be known. Empty those cells and use {option('missing', 'drop')}."
        )
    if declared.labels is not None:
        refuse_undeclared(columns, declared.names)
    together = [column for column in columns if declared.labels is not None or _shares(truth, column)]
    joint = _read(together, columns, declared)
    return [
        joint if any(column is each for each in together) else _read([column], columns, declared) for column in columns
    ]


def _shares(truth: Classes, column: Classes) -> bool:
    return not truth.cases.keys().isdisjoint(column.cases)


def _pair(keys: Iterable[str], beside: Iterable[str] = ()) -> tuple[str, str] | None:
    """The well-known pair that the labels belong to. A lone 1 beside other numbers may be the 1 of 1/2."""
    keys = set(keys)
    if keys == {"1"} and any(is_number(key) and key not in ("0", "-1", "1") for key in beside):
        return None
    return next((pair for pair in PAIRS if keys <= set(pair)), None)


def _read(these: list[Classes], everything: list[Classes], declared: Declared) -> Sides:
    """The meaning of labels in columns that speak one language."""
    refuse_case_twins(
        these, declared.names, f", or declare the class with {option('positive')} or {option('negative')}"
    )
    keys = list(dict.fromkeys(key for column in these for key in column.cases))
    sides = {key: declared.sides[key] for key in keys if key in declared.sides}
    rest = [key for key in keys if key not in sides]
    if not rest:
        return sides
    anywhere = {key for column in everything for key in column.cases}
    elsewhere = {key for key in anywhere.difference(keys) if declared.sides.get(key) != INDETERMINATE}
    positives, negatives = declared.keys(POSITIVE), declared.keys(NEGATIVE)
    pair = _pair(rest, beside=anywhere.union(declared.names))
    named_here = POSITIVE in sides.values() or NEGATIVE in sides.values()

    if len(rest) == 1:
        (lone,) = rest
        for each in PAIRS:
            if lone in each and (side := declared.sides.get(each[1 - each.index(lone)])) in (POSITIVE, NEGATIVE):
                return sides | {lone: POSITIVE + NEGATIVE - side}
    if pair is not None and _pair_applies(pair, sides, elsewhere, declared):
        return sides | {key: POSITIVE if key == pair[1] else NEGATIVE for key in rest}
    if len(rest) == 1 and bool(positives) != bool(negatives):
        named, other = (positives, NEGATIVE) if positives else (negatives, POSITIVE)
        # With one side named, the one label left is the other side, unless it may be another word for the named one.
        alone = not elsewhere or 0 < len(elsewhere.intersection(named)) < len(named)
        misleading = pair is not None and pair.index(rest[0]) != other
        if named_here or (alone and not misleading):
            return sides | {rest[0]: other}
    raise _refusal(these, everything, declared, sides, rest)


def _pair_applies(pair: tuple[str, str], sides: Sides, elsewhere: set[str], declared: Declared) -> bool:
    positives = declared.keys(POSITIVE)
    if not positives:
        # Declaring "yes" negative turns a pair round, and leaves it open what another pair's words then mean.
        return not any(key == each[1] for key in declared.keys(NEGATIVE) for each in PAIRS)
    if POSITIVE in sides.values() or not elsewhere:
        return False
    turned = any(each[0] in positives for each in PAIRS)
    return not turned or pair[1].startswith("pos")


def _refusal(
    these: list[Classes], everything: list[Classes], declared: Declared, sides: Sides, rest: list[str]
) -> InputError:
    truth, positives = everything[0], declared.keys(POSITIVE)
    found = [holder(these, key).names[key] for key in (*sides, *rest)]
    for column in these:
        if column is not truth and sum(bool(re.search(r"\d[.,]\d", key)) and is_number(key) for key in column.cases):
            return InputError(
                f"{shown(column.column.name)} holds numbers ({listed(column.names.values(), 3)}), not the truth's "
                f"labels ({listed(truth.names.values(), 3)}). Pass scores as {option('score')}, with "
                f"{option('threshold')} to turn them into yes and no."
            )
    if positives and not any(key in column.cases for key in positives for column in everything):
        name = declared.names[positives[0]]
        hint = suggestion(name, found) or " Name the positive one."
        return InputError(
            f"The {option('positive')} label {shown(name)} occurs nowhere. The labels are {listed(found)}.{hint}"
        )
    apart = [column for column in everything[1:] if not _shares(truth, column) and declared.labels is None]
    if apart and (these[0] is not truth or (positives and POSITIVE not in sides.values() and len(rest) < 3)):
        other = apart[0] if these[0] is truth else these[0]
        return InputError(
            f"{shown(truth.column.name)} ({listed(truth.names.values(), 4)}) and {shown(other.column.name)} "
            f"({listed(other.names.values(), 4)}) share no label. Say which labels are positive in both: "
            f"{option('positive')} and {option('negative')} each take several, as in "
            f"{_one_of_each(truth, other, declared)}. For a number, use {option('score')}."
        )
    decided = [key for key, side in sides.items() if side != INDETERMINATE]
    if len(decided) + len(rest) <= 2 and not positives:
        return InputError(
            f"Which label is positive: {' or '.join(shown(holder(these, key).names[key]) for key in decided + rest)}? "
            f"Say so with {option('positive')}. It is taken as known only for 0/1, -1/+1, false/true, no/yes, n/y, "
            "negative/positive and neg/pos."
        )
    known = {key for pair in PAIRS if set(pair) <= {*sides, *rest} for key in pair}
    third = min(rest, key=lambda key: (key in known, key in truth.cases, sum(c.cases.get(key, 0) for c in these)))
    column = holder(these[::-1], third)
    opening = (
        "A yes/no test has two labels, but there is a third" if len(found) > 2 else "This label is on neither side"
    )
    remedy = f"{option('negative')} or {option('positive')} (each takes several labels)"
    if column is not truth:
        remedy += f", or {option('indeterminate')} if it means that there is no valid result"
        remedy += f". If the column is a score, pass it as {option('score')}" if is_number(third) else ""
    return InputError(
        f"{opening}: {column.described(third)}. The labels are {listed(found)}. Say what each means with {remedy}."
    )


def _one_of_each(truth: Classes, other: Classes, declared: Declared) -> str:
    """The option with both columns' positive labels, as far as they are known."""

    def positive(column: Classes) -> str:
        known = [*declared.keys(POSITIVE), *(pair[1] for pair in PAIRS)]
        return next((column.names[key] for key in known if key in column.names), "LABEL")

    return repeated_option("positive", [positive(truth), positive(other)])


def names_on(side: int, columns: Sequence[Classes], sides: Sequence[Sides], declared: Declared) -> tuple[str, ...]:
    """What to call one side: the labels declared for it, else the truth's, else the missing half of its pair."""
    truth = columns[0]
    keys = declared.keys(side) if side == POSITIVE else []
    keys = keys or [key for key, each in sides[0].items() if each == side]
    if not keys:
        keys = (
            declared.keys(side) or [pair[1 - pair.index(key)] for key in sides[0] for pair in PAIRS if key in pair][:1]
        )
    spelled = {
        **{key: name for column in columns for key, name in column.names.items()},
        **truth.names,
        **declared.names,
    }
    return tuple(spelled.get(key, key) for key in keys)


def known_positive(labels: Sequence[Any]) -> Any:
    """The positive one of a well-known pair of labels, such as 0 and 1; else None."""
    by_key = {key_of(label): label for label in labels}
    return next((by_key.get(pair[1], pair[1]) for pair in PAIRS if set(by_key) <= set(pair)), None)
