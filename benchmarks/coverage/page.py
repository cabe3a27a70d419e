"""The table in docs/coverage.md, and the list of what falls short."""

import math
import re
from pathlib import Path

from .measuring import BOOTSTRAP, DEFAULT, FLOOR, WALD
from .population import DESIGNS

PAGE = Path(__file__).parents[2] / "docs" / "coverage.md"
CEILING = 0.98
_HEADER = ["Interval", "Default", "Large", "Wald", "Bootstrap", *(design.capitalize() for design in DESIGNS[1:])]


def _percent(share):
    return "–" if math.isnan(share) else f"{100 * share:.1f}"


def _cell(summary, with_width=False):
    if summary is None:
        return "–"
    text = f"{_percent(summary.lowest.coverage)} / {_percent(summary.mean)}"
    if not with_width or math.isnan(summary.width):
        return text
    return f"{text} ({summary.width:#.2g})" if summary.width < 9.95 else f"{text} (>10)"


def table(rows, summaries):
    lines = [_HEADER, ["---"] * len(_HEADER)]
    for row in rows:
        own, *yardsticks = (summaries.get((row, "plain", method)) for method in (DEFAULT, WALD, BOOTSTRAP))
        plain = [_cell(own, True), _percent(own.mean_in_large), *(_cell(each, True) for each in yardsticks)]
        lines.append([row, *plain, *(_cell(summaries.get((row, design, DEFAULT))) for design in DESIGNS[1:])])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def shortfalls(rows, summaries):
    found = []
    for row in rows:
        for design in DESIGNS:
            if (summary := summaries.get((row, design, DEFAULT))) is None:
                continue
            lowest = summary.lowest
            if lowest.coverage < FLOOR:
                figure = _percent(lowest.coverage) + f" ± {_percent(lowest.error)}" * bool(lowest.error)
                found.append(f"- {row}, {design}: {figure}% at {summary.where}.")
            # A promise and a verdict are one-sided or adjusted, and have no width to waste.
            if summary.mean_in_large > CEILING and not math.isnan(summary.width):
                found.append(
                    f"- {row}, {design}: wider than needed, {_percent(summary.mean_in_large)}% in large samples."
                )
    return "\n".join(found) or "Nothing."


def write(**sections):
    """Each section replaces what stands between its two marks."""
    text = PAGE.read_text(encoding="utf-8")
    for name, content in sections.items():
        start, end = f"<!-- {name}: written by the study -->", f"<!-- end of {name} -->"
        text, marks = re.subn(f"{start}.*{end}", f"{start}\n\n{content}\n\n{end}", text, flags=re.DOTALL)
        assert marks == 1, f"{PAGE} has lost the marks of its {name}"
    PAGE.write_text(text, encoding="utf-8")
