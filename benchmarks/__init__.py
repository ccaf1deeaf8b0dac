"""Measures speed and accuracy. docs/performance.md has the results."""
