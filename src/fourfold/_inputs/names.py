"""Which of a table's columns the user means."""

import unicodedata
from collections.abc import Iterable, Sequence

from fourfold._core.errors import InputError, listed, option, shown, suggestion
from fourfold._inputs.columns import Wanted

CONVENTIONAL = {
    "truth": ("actual", "truth", "y_true"),
    "predicted": ("predicted", "y_pred"),
    "score": ("score", "y_score"),
}
# A file's header is looked for in this many rows.
MOST_TITLE_ROWS = 200
_MOST_LISTED = 20


def find_columns(wanted: Sequence[Wanted], names: Sequence[object]) -> list[int | None]:
    """The position of each wanted column; None for an optional one that is not there."""
    found = [_matches(each, names) for each in wanted]
    for each, places in zip(wanted, found, strict=True):
        if len(places) > 1:
            fits = listed(names[at] for at in places)
            if each.source is None:
                raise InputError(
                    f"Several columns could be the {each.role}: {fits}. Name one with {option(each.role)}."
                )
            raise InputError(f"The name {shown(each.source)} fits several columns: {fits}. Rename all but one.")
        if not places and not each.optional:
            if each.source is None:
                raise InputError(f"Name the {each.role} column with {option(each.role)}. {_columns_are(names)}")
            close = suggestion(str(each.source), map(str, names))
            raise InputError(f"There is no column {shown(each.source)}.{close} {_columns_are(names)}")
    either = [places for each, places in zip(wanted, found, strict=True) if _is_alternative(each)]
    if len(either) == 2 and sum(map(len, either)) != 1:
        choice = f"{option('predicted')} for labels or {option('score')} for numbers"
        raise InputError(f"Name the column to evaluate, with {choice}. {_columns_are(names)}")
    return [places[0] if places else None for places in found]


def is_header(wanted: Sequence[Wanted], names: Sequence[object]) -> bool:
    either = [bool(_matches(each, names)) for each in wanted if _is_alternative(each)]
    return all(each.optional or _matches(each, names) for each in wanted) and (len(either) != 2 or any(either))


def no_header(wanted: Sequence[Wanted], rows: Iterable[Sequence[str]], advice: str = "") -> InputError:
    """The refusal of a file in which no row has the wanted names, worded for the row most like a header."""
    required = [each for each in wanted if not each.optional]

    def likeness(row: Sequence[str]) -> tuple[int, int]:
        return sum(bool(_matches(each, row)) for each in required), sum(bool(cell.strip()) for cell in row)

    best = max(rows, key=likeness, default=())
    try:
        if likeness(best)[1]:
            find_columns(wanted, best)
    except InputError as error:
        return InputError(f"{error}{advice if likeness(best)[1] == 1 else ''}")
    return InputError("The file has no rows.")


def loosely(name: object) -> str:
    """A name without its spaces, letter case and invisible marks."""
    text = str(name)
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFC", text) if unicodedata.category(c) != "Cf")
    return "".join(text.split()).casefold()


def _matches(wanted: Wanted, names: Sequence[object]) -> list[int]:
    source = wanted.source
    if source is None:
        spellings = CONVENTIONAL.get(wanted.role, ())
    elif _is_several(source, names):
        raise InputError(
            f"With {option('data')}, {option(wanted.role)} takes one column. Give the name of a column, not its values"
            " or several names."
        )
    elif exact := [at for at, name in enumerate(names) if isinstance(name, type(source)) and name == source]:
        return exact
    else:
        spellings = (loosely(source),)
    return [at for at, name in enumerate(names) if loosely(name) in spellings]


def _is_several(source: object, names: Sequence[object]) -> bool:
    if isinstance(source, tuple):  # One name, where pandas has several levels of them.
        return not any(isinstance(name, tuple) for name in names)
    return hasattr(source, "__len__") and not isinstance(source, str)


def _is_alternative(wanted: Wanted) -> bool:
    return wanted.optional and wanted.source is None and wanted.role in ("predicted", "score")


def _columns_are(names: Sequence[object]) -> str:
    return f"The columns are {listed((name for name in names if name != ''), _MOST_LISTED) or 'none'}."
