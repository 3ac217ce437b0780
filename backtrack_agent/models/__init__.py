"""The Model protocol, its back ends, prompts and dialects."""
