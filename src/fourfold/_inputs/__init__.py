"""Sequences, frames and files, turned into checked columns."""
