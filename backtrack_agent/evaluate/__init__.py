"""Metrics, offline and live benchmarks, and error injection."""
