"""The registry of metrics: each one's names, formula, meaning and range."""

# Importing the declarations fills the registries.
from fourfold._formulas import score_metrics, table_metrics

__all__ = ["score_metrics", "table_metrics"]
