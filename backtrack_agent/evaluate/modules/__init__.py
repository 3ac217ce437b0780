"""The generator, the judger and the reflector, each by itself, on a built data set."""
