"""Runs the coverage study. The whole study writes its figures into docs/coverage.md; single parts only print theirs."""

import argparse
import platform
import sys
import time

import numpy as np

from .. import sections
from . import classes, differences, page, proportions, scores, tables, thresholds
from .measuring import run

PARTS = {
    part.name: part
    for part in (
        proportions.PROPORTIONS,
        tables.TABLES,
        scores.SCORES,
        scores.RANKS,
        thresholds.OPTIMA,
        thresholds.KEPT,
        differences.PAIRED_LABELS,
        differences.PAIRED_SCORES,
        differences.PAIRED_RANKS,
        differences.BY_GROUP,
        differences.EQUAL_MODELS,
        classes.CLASSES,
        classes.PAIRED_CLASSES,
    )
}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.coverage", description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="run only this part; may be repeated")
    parser.add_argument("--effort", type=float, default=1.0, help="multiplies the number of simulated studies")
    asked = parser.parse_args()
    parts, summaries = [PARTS[name] for name in asked.part or PARTS], {}
    for part in parts:
        summaries |= run(part, asked.effort)
        short = page.shortfalls(part.rows, summaries)
        print(f"{part.name}, after {time.process_time():.0f} s of CPU. Short of the aim:\n{short}", file=sys.stderr)
    rows = [row for part in parts for row in part.rows]
    table, shortfalls = page.table(rows, summaries), page.shortfalls(rows, summaries)
    print(table)
    if not asked.part:
        scenarios = sum(len(part.scenarios) for part in parts)
        machine = f"{platform.machine()}, Python {platform.python_version()}, NumPy {np.__version__}"
        cost = (
            f"{scenarios:,} scenarios at effort {asked.effort:g}, in {time.process_time() / 60:.0f} minutes on one core"
        )
        sections.write("coverage.md", table=f"{table}\n\n{cost} ({machine}).", shortfalls=shortfalls)


main()
