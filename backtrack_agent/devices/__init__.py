"""The Device protocol, the Android driver and recorded apps."""
