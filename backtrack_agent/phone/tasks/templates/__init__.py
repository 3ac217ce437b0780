"""Task templates: each draws a goal from a seed and the phone's data."""
