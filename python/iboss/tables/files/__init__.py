"""File options, path resolution and the readers for columnar files."""

lazy from iboss.tables.files.paths import find_paths

__all__ = ["find_paths"]
