"""What typed text means: a missing value, a number or an id."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.errors import InputError, option, shown

MISSING_TEXTS = ("", "na", "n/a", "nan", "null", "#n/a")
# These patterns are also run by engines, so they keep to the syntax that all share with Python.
SPACES = "\t-\r\x1c- \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
"""What `str.strip` removes. As a pattern, it is 30 times faster in DuckDB than `trim` with these characters."""
PADDING = f"^[{SPACES}]+|[{SPACES}]+$"
WHOLE_NUMBER = " *[+-]?[0-9]+ *"
MAYBE_THOUSANDS = " *[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}[ %]*"
ID_WITH_ZEROS = r"^(-?[0-9]+)\.0+$"

Commas = Literal["unknown", "likely", "seen"]
"""Whether the rest of a file speaks for decimal commas: its separator makes them likely, or its cells have them."""

_PARTS = re.compile(
    r"(?P<bound><=?|>=?|[≤≥])?\s*(?P<sign>[+-]?)(?P<body>[0-9.,'’\s]*[0-9][.,]?)(?P<power>e[+-]?[0-9]{1,9})?\s*(?P<percent>%?)"
)
_PLAIN = re.compile(r"[0-9]*([.,]?)[0-9]*")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,'’\s])(?:[0-9]{2,3}\1)*[0-9]{3}(?:(?!\1)([.,])[0-9]*)?")
_WORDS = {"true": 1, "false": 0} | {
    sign + word: float(sign + "inf") for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")
}
_LONGEST_NUMBER = 400
# The minus sign, and the full-width characters of East Asian keyboards.
_ASCII_FORMS = {0x2212: "-"} | {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}


class BadNumber(Exception):
    """A text that cannot be read as a number. Whoever knows its place makes the refusal."""

    def __init__(self, text: object, why: str, *, ambiguous: bool = False) -> None:
        self.text, self.why, self.ambiguous = text, why, ambiguous

    def refusal(self, column: str, place: str) -> InputError:
        return InputError(f"{shown(self.text)} in {shown(column)} ({place}) {self.why}")


@dataclass(slots=True)
class _Spelling:
    bound: str
    sign: str
    body: str
    power: int | None
    percent: bool
    mark: str
    """The decimal mark that the text has, or implies by grouping its digits with the other one."""
    grouped: bool
    ambiguous: bool


def is_missing_text(value: object, declared: Iterable[object] = ()) -> bool:
    """Whether a file's cell is empty, or has a word for a missing value that is no `declared` label."""
    if not isinstance(value, str) or (word := value.strip().lower()) not in MISSING_TEXTS:
        return False
    return all(word != str(label).strip().lower() for label in declared)


def id_text(value: object) -> str:
    """One spelling for each id: 7, 7.0 and " 7" agree, and "007" stays apart."""
    if isinstance(value, str):
        text = value.strip()
        return re.sub(ID_WITH_ZEROS, r"\1", text) if "." in text else text
    return str(int(value) if isinstance(value, int) or (isinstance(value, float) and value.is_integer()) else value)


def are_clean_ids(values: list[Any]) -> bool:
    """Whether all are different texts that `id_text` would leave as they are. Quick for millions."""
    if set(map(type, values)) != {str}:
        return False
    hashes = np.sort(np.fromiter(map(hash, values), np.int64, len(values)))
    if (hashes[1:] == hashes[:-1]).any():
        return False
    return [*map(str.strip, values)] == values and not re.search(r"\.0+$", "\n".join(values), re.M)


def commas_in(cells: Iterable[str], separator: str) -> Commas:
    if separator == ",":
        return "unknown"
    marks = {each.mark for each in map(_spelling, cells) if each and not each.ambiguous}
    return "unknown" if "." in marks else "seen" if "," in marks else "likely" if separator == ";" else "unknown"


def parse_numbers(values: Sequence[object], censored: str, commas: Commas = "unknown") -> tuple[Array, Array]:
    """The values of one column as numbers, and which are missing. They are judged together: "0,5" settles "1,234"."""
    numbers: list[object] = list(values)
    spelled: dict[int, _Spelling] = {}
    for at, value in enumerate(values):
        if isinstance(value, str):
            word = value.strip().lower().translate(_ASCII_FORMS)
            if word in _WORDS or word in ("nan", "-nan"):
                numbers[at] = _WORDS.get(word)
            elif (spelling := _spelling(word)) is None:
                raise BadNumber(value, "is not a number. Correct it, or leave it empty if it is missing.")
            elif spelling.bound and censored != "bound":
                fix = option("censored", "bound")
                raise BadNumber(value, f"is a limit, not a number. To rank it just beyond that limit, use {fix}.")
            else:
                spelled[at] = spelling
    thousands = _thousands_marks(spelled, values, commas)
    for at, spelling in spelled.items():
        numbers[at] = _number(spelling, thousands)
    percent = next((at for at, each in spelled.items() if each.percent), None)
    bare = next((at for at, each in spelled.items() if not each.percent and numbers[at]), None)
    if percent is not None and bare is not None:
        why = f"has a percent sign, but {shown(values[bare])} has none. Write the whole column one way."
        raise BadNumber(values[percent], why)
    return exact_array(numbers)


def widest_limits(values: Sequence[object], numbers: Array) -> list[tuple[int, float]]:
    """Among parsed values, the highest such as "<5" and the lowest such as ">100": its position, and its open end."""
    signs = {at: each.strip()[:1].translate(_ASCII_FORMS) for at, each in enumerate(values) if isinstance(each, str)}
    return [
        (pick(found, key=numbers.__getitem__), end)
        for pick, marks, end in ((max, ("<", "≤"), -math.inf), (min, (">", "≥"), math.inf))
        if (found := [at for at, sign in signs.items() if sign in marks])
    ]


def exact_array(numbers: Sequence[object]) -> tuple[Array, Array]:
    """Python's numbers as 64-bit integers where all are such, else as floats; and where they are None."""
    missing = np.array([each is None for each in numbers], bool)
    filled = [0 if each is None else each for each in numbers]
    if all(isinstance(each, int) for each in filled):
        for dtype in np.int64, np.uint64:
            try:
                return np.array(filled, dtype), missing
            except OverflowError:
                continue
    try:
        return np.array(filled, np.float64), missing
    except OverflowError:
        huge = next(each for each in filled if isinstance(each, int) and each.bit_length() > 1023)
        raise BadNumber(huge, "is too large a number.") from None


def _spelling(text: str) -> _Spelling | None:
    parts = _PARTS.fullmatch(text.strip()) if len(text) <= _LONGEST_NUMBER else None
    if not parts:
        return None
    body, power = parts["body"].strip(), int(parts["power"][1:]) if parts["power"] else None
    if plain := _PLAIN.fullmatch(body):
        mark = plain[1]
    elif grouped := _GROUPED.fullmatch(body):
        mark = grouped[2] or {".": ",", ",": "."}.get(grouped[1], "")
    else:
        return None
    ambiguous = power is None and bool(re.fullmatch(MAYBE_THOUSANDS, body))
    return _Spelling(
        parts["bound"] or "", parts["sign"], body, power, bool(parts["percent"]), mark, not plain, ambiguous
    )


def _thousands_marks(spelled: dict[int, _Spelling], values: Sequence[object], commas: Commas) -> str:
    """The marks that group thousands in texts such as "1,234". Refuses where the column does not settle it."""
    sure = {each.mark for each in spelled.values() if not each.ambiguous}
    grouped = {each.mark for each in spelled.values() if each.grouped}
    unsure = {each.mark: at for at, each in reversed(spelled.items()) if each.ambiguous}
    thousands = ""
    for mark, at in unsure.items():
        other = "," if mark == "." else "."
        if other in sure:
            settled = other in grouped and mark not in sure
            thousands += mark
        elif mark in sure:
            settled = True
        elif mark == ",":
            settled = commas != "unknown" and other not in unsure
        else:
            settled = commas == "unknown" or (commas == "likely" and "" not in sure)
        if not settled:
            body = spelled[at].body
            why = (
                f"is ambiguous: '{mark}' may mark decimals or thousands. Save the column without thousands separators:"
                f" {body.replace(mark, '')}, or {body.replace(mark, '.')}0 for decimals."
            )
            raise BadNumber(values[at], why, ambiguous=True)
    return thousands


def _number(spelling: _Spelling, thousands: str) -> float:
    mark = "" if spelling.ambiguous and spelling.mark in thousands else spelling.mark
    digits = spelling.body
    if spelling.grouped or spelling.ambiguous:
        digits = re.sub(f"[^0-9{mark}]", "", digits)
    text = spelling.sign + digits.replace(",", ".")
    if "." in text or spelling.percent or spelling.power is not None:
        # Moving the point in the text rounds once, so that 7% equals 0.07.
        value = float(f"{text}e{(spelling.power or 0) - 2 * spelling.percent}")
    else:
        value = int(text) if len(text) < 300 else float(text)
    if spelling.bound in ("<", ">"):
        return math.nextafter(value, -math.inf if spelling.bound == "<" else math.inf)
    return value
