"""Figures drawn with matplotlib: on a user's axes, or as SVG, PNG and PDF."""
