"""The groups that one column or several divide the rows into."""

from collections.abc import Sequence

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.design import Design
from fourfold._core.errors import InputError, listed, option, shown, suggestion
from fourfold._inputs.classes import Classes, in_order, key_of, refuse_case_twins
from fourfold._inputs.columns import MOST_LABELS, Labels
from fourfold._summaries.tally import renumbered


def read_groups(columns: Sequence[Labels], design: Design) -> tuple[Array, tuple[str, ...]]:
    """Each row's group, and the groups' names. With several columns a name joins their values with commas."""
    group, parts = None, list[tuple[str, ...]]()
    for column in columns:
        classes = Classes.of(column, design)
        refuse_case_twins([classes])
        keys = in_order(classes.cases)
        codes, names = classes.coded({key: k for k, key in enumerate(keys)}), [classes.names[key] for key in keys]
        if group is None:
            group, parts = codes, [(name,) for name in names]
            continue
        joint = group.astype(np.intp) * len(names) + codes
        group, size = renumbered(joint)
        _refuse_ids(columns, size, design)
        used = np.zeros(size, np.intp)
        used[group] = joint
        parts = [(*parts[code // len(names)], names[code % len(names)]) for code in used.tolist()]
    assert group is not None
    _refuse_ids(columns, len(parts), design)
    joined = tuple(", ".join(part) for part in parts)
    return group, joined if len(set(joined)) == len(joined) else tuple(", ".join(map(repr, part)) for part in parts)


def _refuse_ids(columns: Sequence[Labels], groups: int, design: Design) -> None:
    cases = design.case_count()
    if groups > MOST_LABELS or groups > max(10, 0.75 * cases):
        raise InputError(
            f"{option('by')} divides {cases:,} cases into {groups:,} groups, so {listed(c.name for c in columns)} "
            f"looks like an id column. Name a column of groups (at most {MOST_LABELS:,}). For rows that belong to one "
            f"patient, use {option('cluster')}."
        )


def find_group(names: Sequence[str], wanted: object) -> str:
    parts = wanted if isinstance(wanted, (list, tuple)) else [wanted]
    key = ", ".join(map(key_of, parts))
    for name in names:
        if name == wanted or ", ".join(map(key_of, name.split(", "))).casefold() == key.casefold():
            return name
    raise InputError(
        f"{option('reference')} names {shown(wanted)}, which is not one of the groups: {listed(names)}."
        + suggestion(key, names)
    )
