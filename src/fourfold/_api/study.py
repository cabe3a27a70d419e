"""From the columns that options name to a study's usable rows."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from fourfold._analyses import notes
from fourfold._api.options import (
    Options,
    context_of,
    declared_of,
    file_options_of,
    refuse_indeterminate_scores,
    refuse_unused,
)
from fourfold._core.arrays import Array
from fourfold._core.design import Design
from fourfold._core.errors import InputError, option, shown
from fourfold._inputs import values
from fourfold._inputs.classes import Classes
from fourfold._inputs.columns import Censored, Columns, Keys, Kind, Labels, Numbers, Wanted
from fourfold._inputs.groups import find_group, read_groups
from fourfold._inputs.polarity import Declared
from fourfold._inputs.read import read
from fourfold._inputs.usable import DesignColumns, usable_rows
from fourfold._results.context import Context, RowCounts
from fourfold._summaries.rows import Rows

if TYPE_CHECKING:
    from fourfold._inputs.engines.survey import Surveyed

SOURCE_ROW = "fourfold_row"
"""The column in which a rebalanced file keeps each row's position in its source."""
_DESIGN: dict[str, Kind] = {"count": "numbers", "weight": "numbers", "cluster": "keys"}


class Asked(NamedTuple):
    """The options that a study needs, settled before a long read and not after it."""

    context: Context
    declared: Declared
    drop: bool
    reference: object

    @classmethod
    def of(cls, options: Options) -> "Asked":
        context, declared = context_of(options), declared_of(options)
        drop = values.choice("missing", options.get("missing", "raise"), ("raise", "drop")) == "drop"
        return cls(context, declared, drop, options.get("reference"))


@dataclass(frozen=True)
class Study:
    """Rows whose labels are known as classes, but not yet as positive or negative."""

    truth: Classes
    predicted: list[Classes]
    scores: list[Array]
    output_names: list[str]
    """The names of the predicted columns, or of the scores' columns."""
    design: Design
    group: Array | None
    group_names: tuple[str, ...]
    declared: Declared
    context: Context
    remote: "Surveyed | None" = None
    """Where the scores are still in an engine. The rows here are then tallies, and `scores` a placeholder."""
    group_columns: Sequence[Labels] = ()
    censored: Sequence[Sequence[Censored]] = ()
    """By column of scores."""

    def rows(self, truth: Array, outputs: Mapping[str, Array]) -> Rows:
        return Rows(truth, outputs, self.design, self.group, self.group_names)


def read_study(options: Options, predicted: Sequence[object] = (), scores: Sequence[object] = ()) -> Study:
    """`predicted` and `scores` are columns' names or sequences. With neither, a table's conventional one is taken."""
    data, asked = options.get("data"), Asked.of(options)
    if data is None and (options.get("truth") is None or not (predicted or scores)):
        raise InputError(
            f"Give the truth, and either {option('predicted')} labels or a {option('score')} to judge by it."
        )
    if options.get("by") is None:
        refuse_unused(options, {"reference": None}, f"names a group, so it needs {option('by')}.")
    wanted = [Wanted("truth", "labels", options.get("truth"))]
    wanted += [Wanted("predicted", "labels", each) for each in predicted]
    wanted += [Wanted("score", "numbers", each) for each in scores]
    if not predicted and not scores:
        wanted += _conventional(options)
    if any(each.role == "score" and not each.optional for each in wanted):
        refuse_indeterminate_scores(options)
    group_columns = _group_columns(options.get("by"), data)
    wanted += [Wanted("by", "labels", each) for _, each in group_columns]
    wanted += [Wanted(role, kind, options[role]) for role, kind in _DESIGN.items() if options.get(role) is not None]
    if data is not None:
        wanted.append(Wanted("cluster", "keys", SOURCE_ROW, optional=True))
    found = read(wanted, data, file_options_of(options))
    return study_of(asked, wanted, found, [name for name, _ in group_columns])


def study_of(asked: Asked, wanted: Sequence[Wanted], found: Columns, by_names: Sequence[str | None] = ()) -> Study:
    """The study of columns that have been read. `by_names` has the names given to the columns of groups."""
    context, declared, drop, reference = asked
    by_role: dict[str, list[Any]] = {role: [] for role in ("truth", "predicted", "score", "by", *_DESIGN)}
    for each, column in zip(wanted, found.columns, strict=True):
        by_role[each.role] += [] if column is None else [column]
    by_role["by"] = [replace(c, name=name or c.name) for name, c in zip(by_names, by_role["by"], strict=True)]
    labels: list[Labels] = [*by_role["truth"], *by_role["predicted"], *by_role["by"]]
    numbers: list[Numbers] = by_role["score"]
    count, weight, cluster = (next(iter(by_role[role]), None) for role in _DESIGN)
    for amounts in filter(None, (count, weight)):
        for text, place, _ in amounts.censored:
            raise InputError(f"{shown(text)} in {shown(amounts.name)} ({place}) is a limit, which only a score may be.")
    usable = usable_rows(
        labels, numbers, DesignColumns(count, weight, cluster, found.repeats, found.tallied), drop=drop
    )

    design, models = usable.design, len(by_role["predicted"])
    truth, *outputs = (Classes.of(column, design, declared.names) for column in usable.labels[: 1 + models])
    by = usable.labels[1 + models :]
    group, group_names = read_groups(by, design) if by else (None, ())
    context = replace(
        context,
        rows=RowCounts(design.row_count(), usable.dropped),
        notes=tuple(notes.rows_dropped(usable.dropped, usable.incomplete)),
        rebalanced=wanted[-1].optional and isinstance(found.columns[-1], Keys),
        reference=None if reference is None else find_group(group_names, reference),
        columns={
            role: ", ".join(c.name for c in (each if role == "by" else each[:1]))
            for role, each in by_role.items()
            if each
        },
        files=found.files,
    )
    names = [column.name for column in (*by_role["predicted"], *numbers)]
    censored = [column.censored for column in numbers]
    return Study(
        truth, outputs, usable.scores, names, design, group, group_names, declared, context, found.remote, by, censored
    )


def _conventional(options: Options) -> list[Wanted]:
    if options.get("threshold") is not None:
        return [Wanted("score", "numbers", None)]
    if options.get("indeterminate") is not None:
        return [Wanted("predicted", "labels", None)]
    return [Wanted("predicted", "labels", None, optional=True), Wanted("score", "numbers", None, optional=True)]


def _group_columns(by: object, data: object) -> list[tuple[str | None, object]]:
    if by is None:
        return []
    return named_columns("by", by, data) or [(None, by)]


def named_columns(role: str, given: Any, data: object) -> list[tuple[str | None, object]] | None:
    """Several columns, each with the name given to it if any; None where `given` is a single column."""
    found: list[tuple[str | None, object]]
    if isinstance(given, Mapping):
        found = [(str(name), column) for name, column in given.items()]
    elif data is None and (names := getattr(given, "column_names", getattr(given, "columns", None))) is not None:
        if len(set(names)) < len(names):
            raise InputError(f"{option(role)} has two columns of the same name. Rename one.")
        found = [(str(name), given[name]) for name in names]
    elif isinstance(given, list | tuple) and (data is not None or all(map(_is_sequence, given[:1]))):
        found = [(None, column) for column in given]
    else:
        return None
    if not found or any(column is None for _, column in found):
        raise InputError(f"{option(role)} names no column: {shown(given)}.")
    return found


def _is_sequence(value: object) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0


def detached(study: Study) -> Study:
    """A result reads its rows when first asked, and by then the caller may have reused the arrays."""
    return replace(study, design=deepcopy(study.design), group=deepcopy(study.group))
