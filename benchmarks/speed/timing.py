"""Timing a job beside its peers, and checking that they agree."""

import gc
import json
import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

SIZES = (1_000, 100_000, 10_000_000)
LARGE = SIZES[-1]
SKLEARN = "scikit-learn"
# A small process starts each command, since a child's peak memory counts that of its parent at the start.
LAUNCHER = """
import json, os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE)
output = child.stdout.read()
_, status, usage = os.wait4(child.pid, 0)
print(json.dumps([time.perf_counter() - start, usage.ru_maxrss / 1024, status, output.decode()]))
"""


@dataclass
class Command:
    """A whole process, whose output `answer` reads."""

    words: list
    answer: Callable = json.loads


@dataclass
class Job:
    name: str
    rows: int
    ours: Callable | Command
    peers: dict
    target: float | None = None
    """How many times faster than the fastest peer. Without one: twice that peer, or below 10M rows, scikit-learn."""
    against: str | None = None
    """The one peer that the target is set against."""
    tolerance: float | None = 1e-6
    """None where the peer gives another kind of answer."""
    most_megabytes: float | str | None = None
    """A limit on our peak memory, or the name of the peer whose peak is the limit."""


@dataclass
class Timing:
    seconds: float
    megabytes: float
    answer: object = field(repr=False)


def _status(key):
    return int(re.search(rf"{key}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def _once(work):
    if isinstance(work, Command):
        launch = [sys.executable, "-S", "-c", LAUNCHER, sys.executable, *map(str, work.words)]
        seconds, megabytes, status, output = json.loads(subprocess.run(launch, capture_output=True, check=True).stdout)
        if status:
            raise RuntimeError(f"{work.words} failed")
        return Timing(seconds, megabytes, work.answer(output))
    Path("/proc/self/clear_refs").write_text("5")
    before, start = _status("VmRSS"), time.perf_counter()
    answer = work()
    seconds = time.perf_counter() - start
    return Timing(seconds, _status("VmHWM") - before, answer)


def _repeated(work, last):
    """Calls too short for one reading of the clock are timed in a loop."""
    if last.seconds > 0.02:
        return _once(work)
    calls, start = min(int(0.02 / last.seconds) + 1, 200), time.perf_counter()
    for _ in range(calls):
        work()
    return Timing((time.perf_counter() - start) / calls, 0, last.answer)


def side_by_side(job, rounds=15, patience=2.5):
    """The best time of each contender over a few turns, and its highest memory. A slow one gets fewer turns."""
    contenders = {"fourfold": job.ours, **job.peers}
    gc.collect()
    runs = {name: [_once(work)] for name, work in contenders.items()}
    for turn in range(1, rounds):
        for name, work in contenders.items():
            if turn < 2 or turn * runs[name][-1].seconds < patience:
                runs[name].append(_repeated(work, runs[name][-1]))
    best = {
        name: Timing(min(run.seconds for run in each), max(run.megabytes for run in each), each[0].answer)
        for name, each in runs.items()
    }
    for name in job.peers if job.tolerance else ():
        ours, theirs = (np.asarray(best[each].answer, float) for each in ("fourfold", name))
        np.testing.assert_allclose(ours, theirs, rtol=job.tolerance, err_msg=f"{job.name}: {name} disagrees")
    return best
