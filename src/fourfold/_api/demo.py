"""The real patients' data that ships with the package."""

from pathlib import Path


def demo_path() -> Path:
    """A CSV file of 569 patients with a breast mass: the diagnosis, one measurement, and three models' probabilities.

    From the Wisconsin diagnostic breast cancer data (Wolberg, Street and Mangasarian; CC BY 4.0).
    """
    return Path(__file__).parent / "data" / "breast-cancer.csv"
