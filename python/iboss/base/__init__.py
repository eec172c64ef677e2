"""The lowest layer: errors, argument validation, resource limits and the execution context."""
