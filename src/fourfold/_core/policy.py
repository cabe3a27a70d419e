"""The user's choices about intervals."""

from dataclasses import dataclass
from typing import Literal, get_args

Interval = Literal["auto", "wilson", "clopper-pearson", "jeffreys", "log", "delong", "bootstrap", "none"]
INTERVALS: tuple[Interval, ...] = get_args(Interval)


@dataclass(frozen=True, slots=True)
class Policy:
    interval: Interval = "auto"
    confidence: float = 0.95
    resamples: int = 2000
    seed: int = 0
