"""Reading Android's view trees. Only this package interprets their class, id and package names."""
