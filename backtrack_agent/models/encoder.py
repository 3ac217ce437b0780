"""Comparing texts by meaning."""

from collections.abc import Sequence
from typing import Protocol

from backtrack_agent.errors import InputError
from backtrack_agent.models.loading import require_local_extra

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Encoder(Protocol):
    def similarities(self, texts: Sequence[str], others: Sequence[str]) -> list[list[float]]:
        """For each of `texts`, its cosine with each of `others`."""


def load_encoder(name: str = DEFAULT_ENCODER) -> Encoder:
    """A hub id or a folder of a sentence encoder that is pooled by its mean."""
    if not name.strip():
        raise InputError("The encoder's name is empty. Give a hub id or a folder, or leave it out.")
    require_local_extra("Looking a task up in a map (--map)")
    from backtrack_agent.models.local.encoder import LocalEncoder

    return LocalEncoder(name)
