"""The virtual phone: a small Android look-alike with apps, tasks and faults."""
