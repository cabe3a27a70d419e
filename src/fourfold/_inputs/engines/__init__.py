"""Rows that stay where they are: in a lazy frame, or in a file too long for memory. Only sums come back."""
