"""The virtual phone's apps, one declarative file each."""
