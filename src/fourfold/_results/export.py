"""A result as a data frame, or in a file."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fourfold._core.errors import InputError
from fourfold._core.output import ending_of, whole_file
from fourfold._inputs.values import choice

if TYPE_CHECKING:
    from fourfold._results.base import Result

_FIRST = ("group", "model", "class", "minus", "metric")
_FRAMES: dict[str, Callable[[Any, Any], Any]] = {
    "pandas": lambda pandas, columns: pandas.DataFrame(columns, copy=False),
    "polars": lambda polars, columns: polars.DataFrame(columns),
    "pyarrow": lambda pyarrow, columns: pyarrow.table(columns),
}


def as_columns(records: Sequence[Mapping[str, Any]]) -> dict[str, list[Any]]:
    names = dict.fromkeys(name for record in records for name in record)
    ordered = [*(name for name in _FIRST if name in names), *(name for name in names if name not in _FIRST)]
    return {name: [record.get(name) for record in records] for name in ordered}


def frame(columns: Mapping[str, Any], library: str) -> Any:
    """The frame may take over the arrays, so they must be no one else's."""
    name = choice("library", library, _FRAMES)
    try:
        module = import_module(name)
    except ImportError as error:
        raise InputError(f"A {name} frame needs that library: pip install {name}") from error
    plain = {key: each.tolist() if getattr(each, "dtype", None) == "O" else each for key, each in columns.items()}
    return _FRAMES[name](module, plain)


def json_text(content: Any) -> str:
    return json.dumps(content, indent=2, allow_nan=False) + "\n"


def save(result: "Result", path: str | os.PathLike[str], figure: str | None = None, explain: bool = False) -> None:
    ending = None if figure else ending_of(path)
    if ending == ".json":
        _save_text(json_text(result.to_dict()), path, result.files)
    elif ending == ".csv":
        save_csv(as_columns(result.records()), path, result.files)
    else:
        from fourfold._results import report

        report.save(result, path, figure, explain)


def save_csv(columns: Mapping[str, Any], path: str | os.PathLike[str], inputs: Sequence[Path]) -> None:
    from fourfold._render.records import csv_text

    _save_text(csv_text(columns), path, inputs)


def _save_text(text: str, path: str | os.PathLike[str], inputs: Sequence[Path]) -> None:
    with whole_file(path, inputs) as draft:
        draft.write_text(text, encoding="utf-8", newline="")
