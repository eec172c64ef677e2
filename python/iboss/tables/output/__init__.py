"""Writes rows to files. `formats` has no optional dependency; the other modules need pyarrow."""
