"""Acting on a device with checks, a guard, a log and an undo, and with no model."""
