"""Comparison of selection methods on the user's data, built on the entry points."""

from iboss.comparison.entry_point import compare
from iboss.comparison.result import Comparison

__all__ = ["Comparison", "compare"]
