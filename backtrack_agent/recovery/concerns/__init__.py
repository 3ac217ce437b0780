"""The guard's rules: why an action may be irreversible, told from the page before it runs."""
