"""Small summaries of many rows: cell counts, ranked scores, sums of row values."""
