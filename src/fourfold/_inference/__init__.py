"""Intervals and tests, and the policy that picks one for each metric and design."""
