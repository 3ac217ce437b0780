"""The keys and values of recent prompts, so that a prompt pays only for what is new in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from transformers import DynamicCache

_MOST_ENTRIES = 16
# The page before an action and the page after it are kept whatever their size.
_FEWEST_ENTRIES = 2


@dataclass(frozen=True, eq=False)
class _Entry:
    adapter: str | None
    keys: tuple[int | str, ...]
    layers: tuple[tuple[torch.Tensor, torch.Tensor], ...]

    @property
    def nbytes(self) -> int:
        return sum(keys.nbytes + values.nbytes for keys, values in self.layers)


class PrefixCache:
    """Entries are found by content, so an undo or a rewind needs no bookkeeping and cannot leave one stale."""

    def __init__(self, limit_bytes: int) -> None:
        self._limit_bytes = limit_bytes
        self._entries: list[_Entry] = []

    @property
    def nbytes(self) -> int:
        return sum(entry.nbytes for entry in self._entries)

    def find(self, adapter: str | None, keys: Sequence[int | str]) -> tuple[int, Any]:
        """The length of the longest known start of `keys`, and a transformers cache that holds it."""
        cache = DynamicCache()
        shared = [(_shared(entry.keys, keys), entry) for entry in self._entries if entry.adapter == adapter]
        length, entry = max(shared, key=lambda pair: pair[0], default=(0, None))
        if entry is not None and length:
            for index, (layer_keys, layer_values) in enumerate(entry.layers):
                cache.update(layer_keys[:, :, :length], layer_values[:, :, :length], index)
        return length, cache

    def keep(self, adapter: str | None, keys: Sequence[int | str], cache: Any) -> None:
        """Remember a prompt, which is the start of what `cache` holds."""
        end = len(keys)
        layers = tuple((layer.keys[:, :, :end].clone(), layer.values[:, :, :end].clone()) for layer in cache.layers)
        others = (e for e in self._entries if e.adapter != adapter or _shared(e.keys, keys) < len(e.keys))
        self._entries = [*others, _Entry(adapter, tuple(keys), layers)][-_MOST_ENTRIES:]
        while len(self._entries) > _FEWEST_ENTRIES and self.nbytes > self._limit_bytes:
            del self._entries[0]

    def clear(self) -> None:
        self._entries.clear()


def _shared(first: Sequence[int | str], second: Sequence[int | str]) -> int:
    differing = (index for index, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differing, min(len(first), len(second)))
