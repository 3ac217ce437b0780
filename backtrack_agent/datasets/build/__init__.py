"""Building the generator, judgment and reflection sets."""
