"""The table in docs/coverage.md, and the list of what falls short."""

import math

from .measuring import BOOTSTRAP, CEILING, DEFAULT, FLOOR, WALD
from .population import DESIGNS

_HEADER = ["Interval", "Default", "Wald", "Bootstrap", *(design.capitalize() for design in DESIGNS[1:])]


def _percent(share):
    return f"{100 * share:.1f}"


def _with_error(figure):
    return _percent(figure.coverage) + f" ± {_percent(figure.error)}" * bool(figure.error) + "%"


def _cell(summary, with_width=False, with_large=True):
    if summary is None:
        return "–"
    text = f"{_percent(summary.lowest.coverage)} / {_percent(summary.mean)}"
    if with_large:
        text += f" / {_percent(summary.large.coverage) if summary.large else '–'}"
    if not with_width or math.isnan(summary.width):
        return text
    return f"{text} ({summary.width:#.2g})" if summary.width < 9.95 else f"{text} (>10)"


def table(rows, summaries):
    lines = [_HEADER, ["---"] * len(_HEADER)]
    for row in rows:
        own, *yardsticks = (summaries.get((row, "plain", method)) for method in (DEFAULT, WALD, BOOTSTRAP))
        plain = [_cell(own, True), *(_cell(each, True, with_large=False) for each in yardsticks)]
        lines.append([row, *plain, *(_cell(summaries.get((row, design, DEFAULT))) for design in DESIGNS[1:])])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def shortfalls(rows, summaries):
    found = []
    for row in rows:
        for design in DESIGNS:
            if (summary := summaries.get((row, design, DEFAULT))) is None:
                continue
            if summary.lowest.coverage < FLOOR:
                found.append(f"- {row}, {design}: {_with_error(summary.lowest)} at {summary.where}.")
            if summary.large and summary.large.has_width and summary.large.coverage > CEILING:
                found.append(f"- {row}, {design}: wider than needed, {_with_error(summary.large)} in large samples.")
    return "\n".join(found) or "Nothing."
