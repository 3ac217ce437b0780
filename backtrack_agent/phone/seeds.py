"""Which seeds of the virtual phone belong to which split."""

from typing import Literal

Split = Literal["train", "validation", "test"]

# Test seeds come first, so that the small seeds that people type are never trained on.
SEEDS: dict[Split, range] = {
    "test": range(1_000_000_000),
    "validation": range(1_000_000_000, 2_000_000_000),
    "train": range(2_000_000_000, 4_000_000_000),
}


def split_of_seed(seed: int) -> Split:
    """A seed outside all the ranges counts as a test seed."""
    return next((split for split, seeds in SEEDS.items() if seed in seeds), "test")
