"""The commands for the design of a study: planning it, and rebalancing its rows."""

import shlex
from typing import TYPE_CHECKING, Any

import click

import fourfold
from fourfold._core import wording
from fourfold._core.errors import printable
from fourfold.cli.guidance import Command
from fourfold.cli.options import given, one_or_mapping, single, takes
from fourfold.cli.printing import Display, progress_bar

if TYPE_CHECKING:
    from fourfold._api.rebalancing import Rebalanced
    from fourfold._core.document import Document


@click.command(cls=Command)
@takes(
    *("sensitivity", "specificity", "auc", "prevalence", "margin", "require", "power", "confidence", "interval"),
    "format",
    prevalence="The share of positives among the people enrolled. Without it, the classes are recruited apart.",
    require="A rule that the study should pass, such as 'sensitivity>=0.9'; repeat for several.",
    interval="The method for rates: auto, wilson, clopper-pearson or jeffreys. [default: auto]",
)
def plan(**typed: Any) -> int:
    """Work out how many people a study needs.

    Give the rates that you expect, and a goal: --margin or --require.

    \b
    Examples:
      fourfold plan --sensitivity 90% --specificity 85% --prevalence 10% --margin 5%
      fourfold plan --sensitivity 95% --require 'sensitivity>=0.9' --power 90%
      fourfold plan --auc 0.85 --prevalence 2/10000 --margin 0.03
    """
    from fourfold._results.export import as_columns

    options = given(typed)
    one_or_mapping(options, "prevalence")
    display = Display.taken_from(options)
    found = fourfold.plan(**options)
    display.emit(found.document, found.to_dict, lambda: as_columns(found.records()))
    return 0


@click.command(cls=Command)
@click.argument("file")
@click.option(
    "--output",
    metavar="FILE",
    multiple=True,
    required=True,
    help="The new file: .csv, .tsv, .parquet, .jsonl or .xlsx.",
)
@takes(
    "truth",
    "method",
    "ratio",
    "positive",
    "negative",
    "seed",
    "missing",
    "sheet",
    "separator",
    "encoding",
    "format",
    required=["method"],
)
def rebalance(file: str, output: tuple[str, ...], **typed: Any) -> int:
    """Oversample or undersample a file's rows.

    All columns are kept as they were typed, and fourfold_row is added, so that evaluating the new file counts copies
    of a case once. For the balanced figures alone, evaluate with --prevalence balanced: that is exact.

    \b
    Examples:
      fourfold rebalance study.csv --truth disease --method oversample --output balanced.csv
      fourfold rebalance study.csv --truth disease --method undersample --ratio 4 --output few.csv
    """
    from fourfold._api.rebalancing import rebalance_file

    options, target = given(typed), single("output", output)
    if "truth" in options:
        options["truth"] = single("truth", options["truth"])
    display = Display.taken_from(options)
    with progress_bar():
        done = rebalance_file(file, target, **options)
    restore = None if done.again else _restoring_command(done, target, options)
    columns = {"class": list(done.before), "before": list(done.before.values()), "after": list(done.after.values())}
    content = {
        "output": target,
        "before": done.before,
        "after": done.after,
        "dropped": done.dropped,
        "restore": restore,
    }
    display.emit(lambda: _document(done, target, restore), lambda: content, lambda: columns)
    if restore and display.format in (None, "text"):
        # On one line, however long, so that it can be pasted.
        click.echo(f"\n{restore}")
    return 0


def _restoring_command(done: "Rebalanced", target: str, options: dict[str, Any]) -> str:
    total = sum(done.before.values())
    words = ["fourfold", "evaluate", target, "--truth", done.truth]
    if done.positive is None:
        words += [word for name, size in done.before.items() for word in ("--prevalence", f"{name}={size}/{total}")]
    else:
        sides = {"positive": options.get("positive", [done.positive]), "negative": options.get("negative", [])}
        words += [word for side, labels in sides.items() for label in labels for word in (f"--{side}", label)]
        words += ["--prevalence", f"{done.before[done.positive]}/{total}"]
    return printable(shlex.join([*words, "--predicted", "COLUMN"]))


def _document(done: "Rebalanced", target: str, restore: str | None) -> "Document":
    from fourfold._core.document import Block, Cell, Document, Paragraph, Row, Table
    from fourfold._results.documents.parts import count_cell

    rows = tuple(
        Row((Cell(name), count_cell(size), count_cell(done.after[name]))) for name, size in done.before.items()
    )
    blocks: list[Block] = [Table("", ("Class", "Rows before", "Rows now"), rows)]
    if done.dropped:
        blocks.append(Paragraph(f"Left out for lack of a class: {wording.plural(done.dropped, 'row')}."))
    if restore is None:
        blocks.append(Paragraph("The source was itself rebalanced, so it does not tell the original prevalence."))
    else:
        total, positives = sum(done.before.values()), done.before.get(done.positive or "")
        text = "Precision, NPV and accuracy in the new file hold only at its balance."
        if positives is not None:
            text += (
                f" The original prevalence is {positives:,} in {total:,} rows ({wording.percent(positives / total)})."
            )
        blocks += [Paragraph(f"{text} To restore the population's figures, with your test's column as COLUMN:")]
    return Document(f"Wrote {wording.plural(len(done.positions), 'row')} to {target}", tuple(blocks))
