"""Benchmarks on MobileGym: its own tasks, and recovery from wrong actions."""
