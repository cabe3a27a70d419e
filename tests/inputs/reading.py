"""Ask the readers for columns, and see them as lists."""

from fourfold._inputs.columns import FileOptions, Keys, Labels, Wanted
from fourfold._inputs.read import read

KINDS = {"truth": "labels", "predicted": "labels", "by": "labels", "score": "numbers", "cluster": "keys"}


def wanted(**sources):
    return [Wanted(role, KINDS[role], source) for role, source in sources.items()]


def columns(data=None, options=None, **sources):
    return read(wanted(**sources), data, FileOptions(**options or {}), tally=False).columns


def as_list(column):
    """Ids are numbered in the order in which they first appear."""
    if isinstance(column, Labels):
        return [column.values[code] for code in column.codes]
    values = (column.codes if isinstance(column, Keys) else column.values).tolist()
    if column.missing is not None:
        values = [None if absent else value for value, absent in zip(values, column.missing, strict=True)]
    if isinstance(column, Keys):
        assert 0 <= column.codes.min() <= column.codes.max() < column.size
        seen = {}
        return [None if value is None else seen.setdefault(value, len(seen)) for value in values]
    return values


def lists(data=None, options=None, **sources):
    return [as_list(column) for column in columns(data, options, **sources)]
