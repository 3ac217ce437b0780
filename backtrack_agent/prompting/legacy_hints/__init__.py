"""The hints of prompt versions 1 to 3, which read the task's English to tell a small model what to do.

They are frozen, faults included, because the adapters that were trained on them depend on every word.
"""
