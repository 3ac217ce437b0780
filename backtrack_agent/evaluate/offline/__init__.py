"""Evaluation on recorded data: Mobile3M, Auto-UI and episodes."""
