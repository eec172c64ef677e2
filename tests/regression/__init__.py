"""Recorded results of public calls, which a refactoring must reproduce."""
