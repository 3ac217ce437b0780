"""A stand-in with the outward interface of MobileGym's benchmark, for the stand-in simulator's two apps."""

print("A checkout may print as it is imported.")
