"""The registry of metrics: each one's names, formula, meaning and range."""

# Importing the declarations fills the registries, those of two classes first.
from fourfold._formulas import score_metrics, table_metrics

# isort: split
from fourfold._formulas import averages, class_metrics, class_score_metrics

__all__ = ["averages", "class_metrics", "class_score_metrics", "score_metrics", "table_metrics"]
