"""The declarations that apps are written in: data, effects, widgets and screens."""
