"""The loop and its four roles: generator, verifier, judger and reflector."""
