"""The role of each column in a model, and its encoding as numbers."""
