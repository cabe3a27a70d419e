"""The registry of metrics: each one's names, formula, meaning and range."""
