"""How each family of writing models is told about actions, and how its replies are read."""
