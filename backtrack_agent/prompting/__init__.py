"""What a role is told. Running, data building, training and evaluation all use the same two prompters."""
