"""Live evaluation: the agent runs whole tasks on a device, and a checker judges what it left there."""
