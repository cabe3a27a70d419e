"""`load`: a result that was saved as JSON, opened again."""

import json
import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from fourfold._api.options import context_of
from fourfold._core.design import Design
from fourfold._core.errors import InputError, shown
from fourfold._core.estimate import Difference, Estimate, Note
from fourfold._inputs import values
from fourfold._inputs.columns import MOST_LABELS
from fourfold._results.base import FORMAT_VERSION, Result
from fourfold._results.binary import BinaryResult, GroupSummary
from fourfold._results.classes import ClassesResult, GroupCodes, Saved
from fourfold._results.comparison import Comparison, find_model
from fourfold._results.context import Context, RowCounts
from fourfold._results.entries import Record
from fourfold._results.multiclass import MulticlassResult
from fourfold._results.multilabel import MultilabelResult
from fourfold._results.pairing import Pairing, SavedPairing
from fourfold._results.quoted import QuotedResult
from fourfold._summaries.classes import ClassPairs, LabelSets
from fourfold._summaries.labels import LabelSummary, Unclear
from fourfold._summaries.table import CELLS, ClusterMoments, Tables

MOST_BYTES = 1 << 30
# Notes about the rows, which the summary cannot give again.
_KEPT_NOTES = ("rows-dropped",)
_NO_SCORES = (
    "Only results of counts or labels can be opened again, since a saved result holds no scores. "
    "Evaluate the data again."
)


def load(path: str | os.PathLike[str]) -> Any:
    """A result of counts or labels that was saved as JSON, to compare or report again."""
    name = shown(Path(path).name)
    try:
        file = Path(path).expanduser()
        if file.stat().st_size > MOST_BYTES:
            raise InputError(f"{name} is over 1 GB, which is more than a saved result may be.")
        with file.open("rb") as stream:
            saved = json.loads(stream.read(MOST_BYTES))
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {shown(os.fspath(path))}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not a result that fourfold saved: it is not JSON, or it is cut short.") from error
    if not isinstance(saved, dict) or type(version := saved.get("format_version")) is not int or version < 1:
        raise InputError(f"{name} is not a result that fourfold saved: it has no format_version.")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{name} has format version {version}, which is newer than this fourfold reads. Upgrade fourfold."
        )
    try:
        result = restored(saved, (file,))
        result.notes  # noqa: B018  (damage shows here, not at first use)
    except InputError as error:
        raise InputError(f"Cannot open {name}: {error}") from error
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, StopIteration) as error:
        raise InputError(
            f"{name} is damaged: a part of the result is missing or of the wrong kind ({error})."
        ) from error
    return result


def restored(saved: Record, files: tuple[Path, ...]) -> Result:
    if saved["kind"] not in _READERS:
        raise InputError(f"it is a result of kind {shown(saved['kind'])}. {_NO_SCORES}")
    return _READERS[saved["kind"]](saved, _context(saved, files))


def _context(saved: Record, files: tuple[Path, ...]) -> Context:
    settings, checks = saved.get("settings", {}), saved.get("checks", [])
    options = {**settings, "confidence": saved["confidence"], "require": [check["rule"] for check in checks]}
    options["cost_fp"], options["cost_fn"] = settings.get("costs", (None, None))
    notes = [Note(str(note["code"]), str(note["text"])) for note in saved.get("notes", [])]
    prevalence, rows = settings.get("prevalence"), saved.get("rows")
    return replace(
        context_of(options),
        prevalence=prevalence if isinstance(prevalence, Mapping) else values.prevalence_of(prevalence),
        reference=settings.get("reference"),
        positive=tuple(map(str, saved.get("positive", ["positive"]))),
        negative=tuple(map(str, saved.get("negative", ["negative"]))),
        rows=rows and _row_counts(rows),
        notes=tuple(note for note in notes if note.code in _KEPT_NOTES),
        rebalanced=any(note.code == "rebalanced" for note in notes),
        columns={role: role for role in _design_roles(saved)},
        files=files,
    )


def _design_roles(saved: Record) -> list[str]:
    """Whether the study had weights and clusters, for a report to say. The columns' names are not saved."""
    if parts := saved.get("models") or saved.get("classes"):
        roles = [_design_roles(part) for part in parts.values()]
        return [role for role in roles[0] if all(role in each for each in roles)]
    sums = saved.get("design", {}).get("tables", {})
    return ["weight"] * ("weights" in sums or "unit" in sums) + ["cluster"] * ("products" in sums)


def _binary(saved: Record, context: Context) -> BinaryResult:
    if "quoted" in saved:
        return QuotedResult(
            context, *(values.share(n, saved["quoted"][n], ends=True) for n in ("sensitivity", "specificity"))
        )
    groups, by_group = saved.get("groups"), None
    if groups:
        rows = np.array([values.whole("rows.used", group["rows"]["used"]) for group in groups.values()])
        by_group = GroupSummary(tuple(groups), _summary(list(groups.values())), rows)
    result = BinaryResult(context, _summary([saved]), by_group)
    if result.summary.tables.by_cluster is not None:
        keep_figures(result, saved)
    return result


def keep_figures(result: Result, saved: Record) -> None:
    """Takes the saved estimates as they are, where working them out again would need the rows."""
    result.remember({name: _estimate(entry) for name, entry in saved["metrics"].items()})
    if result.grouping is not None:
        for name, group in saved["groups"].items():
            keep_figures(result.groups[name], group)
        result.grouping.remember([_difference(entry) for entry in saved["group_differences"]])


def _summary(saved: Sequence[Record]) -> LabelSummary:
    """One summary with a table for each saved result."""
    designs = [each.get("design") or {"tables": {"cases": each["counts"]}} for each in saved]
    unclear = (
        Unclear(*(_tables([d[name] for d in designs]) for name in Unclear._fields)) if "worst" in designs[0] else None
    )
    tables, optimism = _tables([design["tables"] for design in designs]), designs[0].get("optimism")
    if unclear is None and not tables.cases.any(0).all():
        raise InputError("it has no cases.")
    return LabelSummary(tables, unclear, optimism and (float(optimism["sensitivity"]), float(optimism["specificity"])))


def _tables(entries: Sequence[Record]) -> Tables:
    def sums(name: str, *shape: int) -> Any:
        if name not in entries[0]:
            return None
        found = np.stack([np.array(entry[name], float).reshape(shape) for entry in entries], axis=-1)
        if not np.isfinite(found).all() or found.min() < -1e-9 * found.max():
            raise ValueError(f"{name} must be finite and not negative")
        return found

    cases = np.array([[values.whole(cell, entry["cases"][cell], 0, 4 * 10**18) for entry in entries] for cell in CELLS])
    weights, products = sums("weights", 4), sums("products", 4, 4)
    moments = None if products is None else ClusterMoments(products, sums("patterns", 16) + 0)
    unit = float(entries[0].get("unit", 1))
    if not 0 < unit < math.inf:
        raise ValueError("unit must be above 0")
    return Tables(cases, cases.astype(float) if weights is None else weights, sums("squares", 4), moments, unit)


def _multiclass(saved: Record, context: Context) -> MulticlassResult:
    if saved.get("scored"):
        raise InputError(f"it is a result of scores. {_NO_SCORES}")
    labels, groups = _labels(saved), saved.get("groups") or {}
    parts = [_filled_cells(each, len(labels)) for each in groups.values() or [saved]]
    truth, predicted, cases, weights, squares = (np.concatenate(each) for each in zip(*parts, strict=True))
    unit = float(saved.get("design", {}).get("unit", 1))
    design = Design(len(cases), cases, weights / unit, squares / unit**2, unit=unit).simplified()
    design = design if "design" in saved else Design(len(cases), cases)
    by_group = GroupCodes(tuple(groups), np.repeat(np.arange(len(parts)), [len(each[0]) for each in parts]))
    rows = ClassPairs(design, len(labels), truth, predicted)
    ordered = bool(saved.get("ordered", True))
    result = MulticlassResult(context, labels, rows, by_group if groups else None, ordered=ordered)
    result = result.at_prevalence(context.prevalence)
    if "products" in saved["classes"][labels[0]].get("design", {}).get("tables", {}):
        _keep_classes(result, saved)
    for name, group in groups.items():
        result.groups[name].context = replace(result.groups[name].context, rows=_row_counts(group["rows"]))
    return result


def _filled_cells(saved: Record, classes: int) -> tuple[Any, ...]:
    """The filled cells' classes, their cases, and their sums of weights and of squares in the user's own unit."""
    matrix = np.array(saved["matrix"]).reshape(classes, classes)
    filled = np.nonzero(matrix)
    design = saved.get("design") or dict.fromkeys(("cases", "weights", "squares"), matrix[filled])
    cases, weights, squares = (
        np.array(design[name]).reshape(len(filled[0])) for name in ("cases", "weights", "squares")
    )
    unit = float(design.get("unit", 1))
    if (
        cases.dtype.kind != "i"
        or not len(cases)
        or not all(0 < e.min() <= e.max() < math.inf for e in (cases, weights * unit, squares))
    ):
        raise ValueError("the matrix must hold whole numbers of cases, and weights that are finite and above 0")
    return *filled, cases, weights * unit, squares * unit**2


def _multilabel(saved: Record, context: Context) -> MultilabelResult:
    labels = _labels(saved)
    result = MultilabelResult(context, labels, LabelSets(Design(0), len(labels), None))
    _keep_classes(result, saved)
    return result


def _labels(saved: Record) -> list[str]:
    labels = [str(label) for label in saved["labels"]]
    if not 0 < len(set(labels)) == len(labels) <= MOST_LABELS:
        raise ValueError("the labels must all differ")
    return labels


def _keep_classes(result: ClassesResult, saved: Record) -> None:
    """With clusters or several labels per row, the intervals of the overall metrics need the rows. They are kept."""
    tables = _summary([saved["classes"][label] for label in result.labels]).tables
    kept = ({name: _estimate(entry) for name, entry in saved.get(key, {}).items()} for key in ("metrics", "as_counted"))
    groups: dict[str, Any] = {name: restored(group, result.files) for name, group in saved.get("groups", {}).items()}
    differences = [_difference(entry) for entry in saved.get("group_differences", [])]
    classes = {
        label: {name: _estimate(entry) for name, entry in saved["classes"][label]["metrics"].items()}
        for label in (result.labels if result.context.prevalence else ())
    }
    result.saved = Saved(tables, next(kept), next(kept), result.context, groups, differences, classes)


def _row_counts(rows: Record) -> RowCounts:
    return RowCounts(*(values.whole(f"rows.{key}", rows[key], 0, 2**63) for key in ("used", "dropped")))


def _comparison(saved: Record, context: Context) -> Comparison:
    models = {name: restored(model, context.files) for name, model in saved["models"].items()}
    if len(models) < 2:
        raise ValueError("a comparison has two models or more")
    baseline = None if saved["baseline"] is None else find_model(saved["baseline"], models)
    primary = saved.get("settings", {}).get("primary")
    comparison = Comparison(
        context, models, SavedPairing() if saved["paired"] else Pairing(), baseline, primary and tuple(primary)
    )
    if saved["paired"]:
        comparison.remember_differences([_difference(entry) for entry in saved["differences"]])
        for name, group in saved.get("groups", {}).items():
            comparison.groups[name].remember_differences([_difference(entry) for entry in group["differences"]])
    return comparison


def _number(entry: Record, key: str) -> float:
    return math.nan if entry[key] is None else float(entry[key])


def _estimate(entry: Record) -> Estimate:
    value, low, high = (_number(entry, key) for key in ("value", "low", "high"))
    return Estimate(value, low, high, str(entry["method"]), entry["reason"] and str(entry["reason"]))


def _difference(entry: Record) -> Difference:
    found = _estimate(entry)
    tests = {key: None if entry.get(key) is None else float(entry[key]) for key in ("p_adjusted", "p_mcnemar")}
    a, b, metric = (str(entry[key]) for key in ("a", "b", "metric"))
    return Difference.of(found, a, b, metric, _number(entry, "p_value"), **tests)


_READERS: dict[str, Callable[[Record, Context], Result]] = {
    "binary": _binary,
    "multiclass": _multiclass,
    "multilabel": _multilabel,
    "comparison": _comparison,
}
