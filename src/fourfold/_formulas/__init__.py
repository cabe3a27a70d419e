"""The registry of metrics: each one's names, formula, meaning and range."""

# Importing the declarations fills the registries.
from fourfold._formulas import averages, class_metrics, class_score_metrics, score_metrics, table_metrics

__all__ = ["averages", "class_metrics", "class_score_metrics", "score_metrics", "table_metrics"]
