"""The commands. Each hands its options to the library function of the same name."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import fourfold
from fourfold._core.errors import InputError, option, shown
from fourfold._core.output import whole_file
from fourfold.cli.guidance import Command
from fourfold.cli.options import (
    DESIGN,
    DISPLAY,
    FILE,
    INTERVAL,
    LABELS,
    QUESTION,
    as_mapping,
    given,
    one_or_mapping,
    takes,
)
from fourfold.cli.printing import Display, progress_bar

_CELLS = ("tp", "fp", "fn", "tn")
_COLUMNS = ("truth", "predicted", "score", "threshold", "direction")
_DEMO_CREDIT = "Data: Wisconsin diagnostic breast cancer (Wolberg, Street and Mangasarian; CC BY 4.0)."


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="fourfold", message="fourfold %(version)s")
def program() -> None:
    """How good is a classifier or diagnostic test, really? Every rate, with a sound interval.

    \b
    Examples:
      fourfold demo
      fourfold counts --tp 125 --fp 10 --fn 15 --tn 50 --prevalence 2/10000
      fourfold evaluate study.xlsx --truth disease --predicted test
      fourfold explain npv

    Exit status: 0 done, 1 a requirement failed, 2 bad input, 3 a requirement is inconclusive.
    """


program.command_class = Command


@program.command()
@takes(*_CELLS, *QUESTION, "require", *INTERVAL, "curve", "at", *DISPLAY, required=_CELLS)
def counts(**typed: Any) -> int:
    """Evaluate a yes/no test from its four counts.

    \b
    Examples:
      fourfold counts --tp 125 --fp 10 --fn 15 --tn 50
      fourfold counts --tp 125 --fp 10 --fn 15 --tn 50 --prevalence 2/10000
      fourfold counts --tp 2 --fp 0 --fn 1 --tn 7 --metric f1 --explain
    """
    display, options = _settled(typed)
    return display.show(fourfold.from_counts(**options))


@program.command()
@takes("sensitivity", "specificity", *QUESTION, "curve", "at", *DISPLAY, required=("sensitivity", "specificity"))
def rates(**typed: Any) -> int:
    """See what a test's quoted rates mean at a prevalence.

    \b
    Examples:
      fourfold rates --sensitivity 90% --specificity 95% --prevalence 1%
      fourfold rates --sensitivity 90% --specificity 95% --curve prevalence
    """
    display, options = _settled(typed)
    return display.show(fourfold.from_rates(**options))


@program.command()
@click.argument("file")
@takes(*_COLUMNS, *LABELS, *DESIGN, *QUESTION, "require", "every_group", *INTERVAL, *FILE, "curve", "at", *DISPLAY)
def evaluate(file: str, **typed: Any) -> int:
    """Evaluate the labels or the scores in a file.

    FILE is CSV or other separated text (also gzip), Parquet, JSON, xlsx, xls or ods; - is standard input.

    \b
    Examples:
      fourfold evaluate study.xlsx --truth disease --predicted test
      fourfold evaluate study.csv --truth disease --score marker --threshold youden
      fourfold evaluate study.csv --truth disease --score risk --curve roc > roc.csv
      fourfold evaluate log.parquet --truth y --predicted p --by site --output report.html
    """
    display, options = _settled(typed)
    _columns(options, "truth", "predicted", "score")
    # This curve has the yes/no metrics that the score itself lacks without a threshold.
    columns = options.pop("metric", None) if display.curve == "thresholds" and not display.outputs else None
    with progress_bar():
        result = fourfold.evaluate(data=file, **options)
    if columns:
        result = result.asking(metrics=tuple(name for each in columns for name in each.split(",")))
    return display.show(result)


@program.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@takes(
    *_COLUMNS,
    "counts",
    "baseline",
    "primary",
    *LABELS,
    *DESIGN,
    *QUESTION,
    "require",
    "every_group",
    *INTERVAL,
    *FILE,
    *DISPLAY,
)
def compare(files: tuple[str, ...], **typed: Any) -> int:
    """Compare models, and say what the data support.

    Repeat --predicted or --score for models on the same cases, as COLUMN or NAME=COLUMN; --threshold takes
    NAME=T too. Results from different cases come as --counts, or as saved JSON files.

    \b
    Examples:
      fourfold compare study.csv --truth disease --predicted old --predicted new
      fourfold compare study.csv --truth y --score old --score new --baseline old \\
          --require 'auc>=baseline-0.01'
      fourfold compare --counts A=tp:125,fp:10,fn:15,tn:50 --counts B=tp:90,fp:4,fn:30,tn:76
      fourfold compare 2025.json 2026.json
    """
    display, options = _settled(typed)
    if "predicted" not in options and "score" not in options:
        return display.show(_compare_independent(files, options))
    if len(files) != 1 or "counts" in options:
        raise InputError(f"Models on the same cases are compared from one file, and without {option('counts')}.")
    _columns(options, "truth", "predicted", "score")
    with progress_bar():
        result = fourfold.compare(data=files[0], **options)
    return display.show(result)


def _compare_independent(files: tuple[str, ...], options: dict[str, Any]) -> "fourfold.Comparison":
    from fourfold._api.evaluation import refuse_twins

    tables = options.pop("counts", [])
    if len(files) + len(tables) < 2:
        raise InputError(
            f"A comparison takes two models or more. Repeat {option('predicted')} or {option('score')} for columns of "
            f"one file, or give {option('counts')} or a saved JSON result for each."
        )
    policy = {name: options.pop(name) for name in INTERVAL if name in options}
    if unused := [name for name in options if name not in ("baseline", "primary", "require", *QUESTION)]:
        raise InputError(f"{option(unused[0])} is for columns of a file, not for counts or saved results.")
    stems = [Path(file).stem for file in files]
    named = [
        (stem if stems.count(stem) == 1 else file, fourfold.load(file)) for stem, file in zip(stems, files, strict=True)
    ]
    if policy:
        from fourfold._api.options import policy_of

        named = [
            (name, result.asking(policy=policy_of(asdict(result.context.policy) | policy))) for name, result in named
        ]
    named += [_named_counts(text, policy) for text in tables]
    refuse_twins([name for name, _ in named])
    return fourfold.compare_independent(dict(named), **options)


def _named_counts(text: str, policy: dict[str, Any]) -> tuple[str, "fourfold.Result"]:
    name, _, cells = text.rpartition("=")
    pairs = [(cell.strip().lower(), count) for cell, _, count in (each.partition(":") for each in cells.split(","))]
    if not name.strip() or sorted(cell for cell, _ in pairs) != sorted(_CELLS):
        raise InputError(
            f"Cannot read {option('counts', text)}. Give a name and four cells, as in A=tp:125,fp:10,fn:15,tn:50."
        )
    found: dict[str, Any] = dict(pairs)
    return name.strip(), fourfold.from_counts(**found, **policy)


@program.command()
@click.argument("metric", nargs=-1)
@takes("format")
def explain(metric: tuple[str, ...], **typed: Any) -> int:
    """Explain a metric in plain words, or list them all.

    \b
    Examples:
      fourfold explain
      fourfold explain npv
      fourfold explain type I error

    For a formula with your own numbers put in, add --explain to counts or evaluate.
    """
    from fourfold._results.export import as_columns

    found = fourfold.explain(" ".join(metric) or None)
    flat = [{**record, "aliases": " ".join(record["aliases"])} for record in found.records]
    _settled(typed)[0].emit(
        lambda: found.document, lambda: found.records[0] if metric else found.records, lambda: as_columns(flat)
    )
    return 0


@program.command()
@takes("prevalence", "metric", *DISPLAY)
@click.option("--save-data", metavar="FILE", help="Write the patients' data as a CSV file to practise on, and stop.")
def demo(save_data: str | None, **typed: Any) -> int:
    """Try fourfold on 569 real patients.

    It evaluates a test that calls a breast mass malignant when its cell nuclei have a mean radius of 15 or more, and
    compares three models. Other formats than text, and reports, hold that test alone.

    \b
    Examples:
      fourfold demo
      fourfold demo --prevalence 1% --output demo-report.html
      fourfold demo --save-data patients.csv
    """
    display, options = _settled(typed)
    if save_data is not None:
        if Path(save_data).expanduser().exists():
            raise InputError(f"{shown(save_data)} exists already. Choose another name for the demo data.")
        with whole_file(save_data) as draft:
            draft.write_bytes(fourfold.demo_path().read_bytes())
        click.echo(f"Wrote {click.format_filename(save_data)}\n{click.wrap_text(_DEMO_CREDIT)}")
        return 0
    study: dict[str, Any] = {"truth": "diagnosis", "positive": "malignant", "data": fourfold.demo_path(), **options}
    display.show(fourfold.evaluate(score="radius", threshold=15, **study))
    if display.format in (None, "text"):
        click.echo()
        asked: dict[str, Any] = {"threshold": 0.5} if "metric" in study else {"metric": ["roc_auc", "brier"]}
        models = fourfold.compare(score=["bayes", "forest", "logistic"], **asked, **study)
        Display(everything=display.everything).show(models)
        click.echo(f"\n{click.wrap_text(_DEMO_CREDIT)}")
    return 0


def _columns(options: dict[str, Any], *names: str) -> None:
    """One column, a list of columns, or NAME=COLUMN for each. MODEL:CLASS=COLUMN nests one mapping in another."""
    for name in options.keys() & names:
        columns = options[name]
        mapping = as_mapping(columns)
        options[name] = columns[0] if len(columns) == 1 else mapping or columns
        if mapping and click.get_current_context().info_name == "compare" and all(":" in key for key in mapping):
            options[name] = {}
            for key, column in mapping.items():
                model, _, label = key.partition(":")
                options[name].setdefault(model, {})[label] = column


def _settled(typed: dict[str, Any]) -> tuple[Display, dict[str, Any]]:
    options = given(typed)
    one_or_mapping(options, "threshold", "direction", "prevalence")
    return Display.taken_from(options), options
