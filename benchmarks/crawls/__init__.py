"""Figures for crawls. Each module is a command; docs/benchmarks.md has the results."""
