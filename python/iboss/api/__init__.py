"""The entry points: they validate arguments, open the data, and build the results."""
