"""Independent references: unoptimized NumPy implementations, statsmodels fits and test data."""
