"""What is worked out from summaries: thresholds, verdicts, plans and notes."""
