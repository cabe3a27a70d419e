"""Times fourfold beside its peers, on Linux. A whole run writes its figures into docs/speed.md; parts only print."""

import argparse
import os
import platform
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from benchmarks import sections
from benchmarks.speed import commands, labels, scores
from benchmarks.speed.timing import LARGE, SIZES, SKLEARN, side_by_side

HEADER = (
    "| job | rows | fourfold | MB | fastest peer | its time | MB | times faster | target | met |\n"
    "|---|--:|--:|--:|---|--:|--:|--:|---|---|"
)
TITLES = dict(zip(SIZES, ("1,000 rows and fewer", "100,000 rows", "10 million rows"), strict=True))
PACKAGES = "numpy", "duckdb", "pandas", "polars", "scikit-learn", "rapidstats", "polars-ds", "scors"


def duration(seconds):
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{seconds * scale:.3g} {unit}"


def line(job, best):
    ours = best["fourfold"]
    fastest = min(job.peers, key=lambda name: best[name].seconds)
    against = job.against or (SKLEARN if job.target is None and job.rows < LARGE else fastest)
    target, ratio = job.target or 2, best[against].seconds / ours.seconds
    goal, met = f"{target:g}×" + (f" {against}: {ratio:.3g}" if against != fastest else ""), ratio >= target
    if job.most_megabytes:
        most = best[job.most_megabytes].megabytes if job.most_megabytes in best else job.most_megabytes
        goal, met = f"{goal}, under {most:.0f} MB", met and ours.megabytes < most
    peer = best[fastest]
    cells = (
        *(job.name, f"{job.rows:,}", duration(ours.seconds), f"{ours.megabytes:.0f}"),
        *(fastest, duration(peer.seconds), f"{peer.megabytes:.0f}", f"{peer.seconds / ours.seconds:.3g}"),
        *(goal, "yes" if met else "**no**"),
    )
    return f"| {' | '.join(cells)} |"


def machine():
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    packages = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    cores = len(os.sched_getaffinity(0))
    name = processor[1] if processor else platform.machine()
    return f"{cores} cores of {name}; Python {platform.python_version()}, {packages}."


def measured(family, rows, only):
    """In a process of its own, so that one job's leftovers do not weigh on the next."""
    words = [sys.executable, "-m", "benchmarks.speed", "--family", family, "--rows", str(rows), "--only", only]
    lines = subprocess.run(words, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
    print(lines, end="", flush=True)
    return lines.splitlines()


def publish(tables):
    lines = [line for table in tables.values() for line in table]
    met = sum(line.endswith("| yes |") for line in lines)
    summary = f"The figures are from one run on {machine()}\n{met} of the {len(lines)} rows meet their targets."
    parts = (f"## {TITLES[rows]}\n\n" + "\n".join([HEADER, *tables[rows]]) for rows in sorted(tables, reverse=True))
    sections.write("speed.md", summary=summary, tables="\n\n".join(parts))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, action="append", help=f"one of {SIZES}; all unless given")
    parser.add_argument("--only", default="", help="a pattern that the jobs' names must match")
    parser.add_argument("--family", help=argparse.SUPPRESS)
    asked = parser.parse_args()
    families = {
        f"{each.__module__}.{each.__name__}": each for module in (labels, scores, commands) for each in module.JOBS
    }
    if asked.family:
        for job in families[asked.family](asked.rows[0]):
            if re.search(asked.only, job.name):
                print(line(job, side_by_side(job)), flush=True)
        return
    print(f"{machine()}\n\n{HEADER}", flush=True)
    tables = {
        rows: [line for family in families for line in measured(family, rows, asked.only)]
        for rows in asked.rows or SIZES
    }
    if not asked.rows and not asked.only:
        publish(tables)


main()
