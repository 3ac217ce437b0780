"""Goals for a mapped app: deriving them, wording them, and the file that holds them."""
