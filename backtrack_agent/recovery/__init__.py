"""The action stack, undo strategies, the restoration check and the guard."""
