"""The backtrack command."""
