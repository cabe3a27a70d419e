"""Which labels are the same class, however they were typed."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, count

import numpy as np

from fourfold._core import wording
from fourfold._core.arrays import Array
from fourfold._core.design import Design
from fourfold._core.errors import InputError, option, shown
from fourfold._inputs.codes import code_type
from fourfold._inputs.columns import Labels
from fourfold._inputs.usable import cases_by_code

PAIRS = (("0", "1"), ("-1", "1"), ("no", "yes"), ("n", "y"), ("negative", "positive"), ("neg", "pos"))
"""The labels whose meaning is taken as known, the negative one first. False and true are 0 and 1."""
_ANY_CASE = {word: word for pair in PAIRS for word in pair} | {"false": "0", "true": "1"}
_WHOLE = re.compile(r"([-+]?)(0|[1-9][0-9]*)(?:\.0+|,00?)?")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


def name_of(label: object) -> str:
    """A label as text, without what never counts: spaces around it, and the .0 of a whole number."""
    if isinstance(label, np.generic):
        label = label.item()
    if isinstance(label, int):
        return str(label)
    if isinstance(label, float) and label.is_integer():
        return str(int(label))
    text = unicodedata.normalize("NFC", str(label).strip())
    whole = _WHOLE.fullmatch(text.replace("−", "-"))
    return text if whole is None else ("-" if whole[1] == "-" and whole[2] != "0" else "") + whole[2]


def key_of(label: object) -> str:
    """The same for all spellings of one class."""
    name = name_of(label)
    return _ANY_CASE.get(name.lower(), name)


def is_number(key: str) -> bool:
    return key.isdecimal() or _NUMBER.fullmatch(key) is not None


@dataclass(frozen=True)
class Classes:
    """The classes that occur in one column."""

    column: Labels
    key_by_code: Mapping[int, str]
    cases: Mapping[str, int]
    names: Mapping[str, str]
    """Each class's commonest spelling."""

    @classmethod
    def of(cls, column: Labels, design: Design, declared: Iterable[str] = ()) -> "Classes":
        """Letter case does not count for the `declared` keys."""
        declared = set(declared)
        folded = {key.casefold(): key for key in sorted(declared)}
        counts = cases_by_code(column, design).tolist()
        key_by_code, cases, names = dict[int, str](), dict[str, int](), dict[str, str]()
        for code in sorted(compress(count(), counts), key=counts.__getitem__, reverse=True):
            name = name_of(column.values[code])
            key = _ANY_CASE.get(name.lower(), name)
            key_by_code[code] = key = key if key in declared else folded.get(key.casefold(), key)
            cases[key] = cases.get(key, 0) + counts[code]
            names.setdefault(key, name)
        return cls(column, key_by_code, cases, names)

    def coded(self, number_by_key: Mapping[str, int]) -> Array:
        """Each row's class as the number given for it. The result may be the column's own codes."""
        codes, kind = self.column.codes, code_type(max(number_by_key.values()) + 1)
        used, numbers = list(self.key_by_code), [number_by_key[key] for key in self.key_by_code.values()]
        if codes.dtype == kind and numbers == used:
            return codes
        table = np.zeros(len(self.column.values), kind)
        table[used] = numbers
        if sum(numbers) == 1:
            return np.asarray(codes == int(table.argmax())).view(np.uint8)
        return table.take(codes)

    def described(self, key: str) -> str:
        """For a message: 'unsure' in 'test' (3 cases, the first at line 7)."""
        code = min(code for code, each in self.key_by_code.items() if each == key)
        amount = wording.plural(self.cases[key], "case")
        where = f"{amount}, {'the first ' if self.cases[key] > 1 else ''}at {self.column.place(code)}"
        return f"{shown(self.names[key])} in {shown(self.column.name)} ({where})"


def holder(columns: Sequence[Classes], key: str) -> Classes:
    return next(column for column in columns if key in column.cases)


def refuse_case_twins(columns: Sequence[Classes], declared: Iterable[str] = (), fix: str = "") -> None:
    """Classes that differ only in letter case may be one class or two."""
    seen: dict[str, str] = {}
    declared = set(declared)
    for column in columns:
        for key in column.cases:
            twin = seen.setdefault(key.casefold(), key)
            if twin != key and key not in declared:
                raise InputError(
                    f"{column.described(key)} differs from {shown(holder(columns, twin).names[twin])} only in letter "
                    f"case, so it is ambiguous whether they are the same. Spell them alike{fix}."
                )


def refuse_undeclared(columns: Sequence[Classes], allowed: Iterable[str]) -> None:
    allowed = set(allowed)
    for column in columns:
        if strays := [key for key in column.cases if key not in allowed]:
            raise InputError(f"{column.described(strays[0])} is not among the {option('labels')} given. Add it there.")


def in_order(keys: Iterable[str]) -> list[str]:
    """Numbers by size, and words by the alphabet with any digits in them by size."""

    def place(key: str) -> tuple[object, ...]:
        if is_number(key):
            return 0, float(key.replace(",", ".")), key
        return 1, re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), key.casefold()), key

    return sorted(keys, key=place)
