"""The explorer as the page first shows it, before any script has run."""

import math

from fourfold._core.document import Explorer

OUTCOMES = {"tp": "found", "fn": "missed", "fp": "wrongly flagged", "tn": "rightly cleared"}
COLUMNS = 50


def first_readings(block: Explorer) -> dict[str, str]:
    trial = block.trials[0]
    rows = {name: readings[min(trial.start, len(readings) - 1)] for name, readings in trial.readings.items()}
    return {name: row[min(block.start, len(row) - 1)] for name, row in rows.items()}


def data(block: Explorer) -> list[dict[str, object]]:
    """For the script. Joining the texts saves their quotation marks, a quarter of the size."""
    return [
        {"start": trial.start, "readings": {name: list(map("|".join, rows)) for name, rows in trial.readings.items()}}
        for trial in block.trials
    ]


def whole(reading: str) -> int:
    return 0 if reading == "<1" else int(reading.replace(",", ""))


def columns(people: int) -> int:
    """The width of a crowd that is two and a half times as wide as it is high."""
    return round(math.sqrt(2.5 * people))


def outlines(readings: dict[str, str], width: int) -> dict[str, str]:
    """An SVG path around each outcome's people, who stand in rows."""
    found, start = {}, 0
    for outcome in OUTCOMES:
        end = start + whole(readings[outcome])
        (top, left), (bottom, right) = divmod(start, width), divmod(end, width)
        found[outcome] = f"M{left} {top}H{width}V{bottom}H{right}v1H0V{top + 1}H{left}z"
        start = end
    return found
