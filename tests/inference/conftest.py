"""The simulations here are a small part of the coverage study, which lives beside the tests and is not installed."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2]))
