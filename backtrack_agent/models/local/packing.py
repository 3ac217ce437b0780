"""Many prompts and replies as one sequence, in which what they share appears once.

The sequence is a tree: each token attends to its ancestors alone and has the position it would have by itself, so it
gets the very state that it would get by itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import torch

from backtrack_agent.models.local.chat import Mark, Piece
from backtrack_agent.models.local.vision import Picture, Vision

ROOT = -1


@dataclass(frozen=True)
class Packed:
    """The network's input."""

    tokens: torch.Tensor
    """Negative where a picture's feature goes."""
    positions: torch.Tensor
    """[3, tokens]: time, row and column."""
    spans: torch.Tensor | None
    """[2, earlier tokens + tokens]: each token's place in a depth-first walk, and the place after its descendants.

    None is plain causal attention.
    """
    pictures: tuple[Picture, ...] = ()
    marked: torch.Tensor | None = None
    """True for each token that follows a `Mark`. None if none does."""
    features: torch.Tensor | None = None
    """Those of the pictures, once they are `encoded`."""

    def encoded(self, vision: Vision) -> Self:
        return replace(self, features=vision.features(self.pictures))

    def mask(self, device: torch.device) -> torch.Tensor | None:
        """[tokens, earlier tokens + tokens], true where attention is allowed."""
        if self.spans is None:
            return None
        starts, ends = self.spans.to(device)
        places = starts[-len(self.tokens) :, None]
        return torch.logical_and(starts <= places, places < ends)


class TokenTree:
    def __init__(self, grid_positions: bool) -> None:
        """With `grid_positions` a picture's tokens are placed by row and column, as Qwen's M-RoPE has it."""
        self._grid_positions = grid_positions
        self.keys: list[int | str] = []
        """Each node's token, or its picture's key. Behind a `Mark` they differ, as the states do."""
        self._tokens: list[int] = []
        self._marked: set[int] = set()
        self._parents: list[int] = []
        self._positions: list[tuple[int, int, int]] = []
        self._next_position = {ROOT: 0}
        self._children: dict[tuple[int, int | str], int] = {}
        self._pictures: list[tuple[int, Picture]] = []

    def __len__(self) -> int:
        return len(self.keys)

    def add(self, pieces: Sequence[Piece], node: int = ROOT) -> int:
        """Continue from a node, and return the last one."""
        is_marked = self.is_marked(node)
        for piece in pieces:
            if isinstance(piece, Mark):
                is_marked = True
                continue
            key = piece.key if isinstance(piece, Picture) else piece
            key = f"marked {key}" if is_marked else key
            if (node, key) not in self._children:
                first = len(self)
                self._children[node, key] = self._grow(node, piece, key)
                self._marked.update(range(first, len(self)) if is_marked else ())
            node = self._children[node, key]
        return node

    def add_reply(self, node: int, tokens: Sequence[int]) -> list[tuple[int, int]]:
        """Each token of a reply with the node that predicts it. The last token predicts nothing, so it is not added."""
        nodes = [node]
        for token in tokens[:-1]:
            nodes.append(self.add([token], nodes[-1]))
        return list(zip(nodes, tokens, strict=True))

    def position_after(self, node: int) -> int:
        return self._next_position[node]

    def is_marked(self, node: int) -> bool:
        return node in self._marked

    def pack(self, skip: int = 0) -> Packed:
        """The input for all but the first `skip` nodes, whose keys and values the caller has."""
        return Packed(
            torch.tensor(self._tokens[skip:]),
            torch.tensor(self._positions[skip:]).T,
            self._spans(),
            tuple(picture for first, picture in self._pictures if first >= skip),
            torch.tensor([self.is_marked(node) for node in range(skip, len(self))]) if self._marked else None,
        )

    def _spans(self) -> torch.Tensor:
        """A node comes after its parent, so one sweep back counts descendants and one forward places them."""
        # The extra entry of each list is the root's.
        sizes, free, starts = [1] * (len(self) + 1), [0] * (len(self) + 1), []
        for node in reversed(range(len(self))):
            sizes[self._parents[node]] += sizes[node]
        for node, parent in enumerate(self._parents):
            starts.append(free[parent])
            free[node], free[parent] = free[parent] + 1, free[parent] + sizes[node]
        return torch.tensor([starts, sizes[:-1]], dtype=torch.int32).cumsum(0, dtype=torch.int32)

    def _grow(self, parent: int, piece: int | Picture, key: int | str) -> int:
        start = self._next_position[parent]
        rows, columns = piece.grid if isinstance(piece, Picture) else (1, 1)
        if isinstance(piece, Picture):
            self._pictures.append((len(self), piece))
        for index in range(rows * columns):
            row, column = divmod(index, columns)
            flat = start + index
            self._positions.append((start, start + row, start + column) if self._grid_positions else (flat, flat, flat))
            self._parents.append(parent)
            self.keys.append(key)
            self._tokens.append(-1 if isinstance(piece, Picture) else piece)
            parent = len(self) - 1
        self._next_position[parent] = start + (max(rows, columns) if self._grid_positions else rows * columns)
        return parent
