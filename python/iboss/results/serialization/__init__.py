"""The JSON files of saved results, which docs/formats.md specifies."""
