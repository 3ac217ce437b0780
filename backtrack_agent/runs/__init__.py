"""The event log of a run, and the views built from it."""
