"""Parts of the JSON and of the records that several kinds of result share."""

from collections.abc import Mapping
from typing import Any

from fourfold._core.estimate import Difference, Estimate
from fourfold._results.context import Context
from fourfold._summaries.labels import LabelSummary
from fourfold._summaries.table import CELLS, Tables

Record = dict[str, Any]


def labels_entry(context: Context) -> Record:
    return {"positive": list(context.positive), "negative": list(context.negative)}


def summary_entry(summary: LabelSummary, table: int) -> Record:
    """What a saved result needs beyond its counts to give the same intervals again."""
    found = {"tables": _tables_entry(summary.tables, table)}
    if summary.unclear is not None:
        found |= {name: _tables_entry(tables, table) for name, tables in summary.unclear._asdict().items()}
    if summary.optimism is not None:
        found["optimism"] = dict(zip(("sensitivity", "specificity"), summary.optimism, strict=True))
    return {} if list(found) == ["tables"] and len(found["tables"]) == 1 else found


def _tables_entry(tables: Tables, table: int) -> Record:
    found: Record = {"cases": dict(zip(CELLS, tables.cases[:, table].tolist(), strict=True))}
    if tables.unit != 1:
        found["unit"] = tables.unit
    if tables.squares is not None:
        found |= {"weights": tables.cells[:, table].tolist(), "squares": tables.squares[:, table].tolist()}
    if (moments := tables.cluster_moments) is not None:
        found |= {name: each[..., table].tolist() for name, each in moments._asdict().items()}
    return found


def difference_record(difference: Difference) -> Record:
    estimate = {name: getattr(difference, name) for name in ("metric", "value", "low", "high", "method", "reason")}
    return {"minus": difference.b, **estimate, "p_value": difference.p_value, "p_adjusted": difference.p_adjusted}


def entries(estimates: Mapping[str, Estimate]) -> Record:
    return {name: estimate.to_dict() for name, estimate in estimates.items()}
