"""The recovery benchmark: inject wrong actions, undo them, and test whether the rest of the task still works."""
