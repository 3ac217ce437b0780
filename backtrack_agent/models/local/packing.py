"""Many prompts and replies as one sequence, in which what they share appears once.

The sequence is a tree: each token attends to its ancestors alone and has the position it would have by itself, so it
gets the very state that it would get by itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from backtrack_agent.models.local.chat import Mark, Piece
from backtrack_agent.models.local.vision import EncodedPicture

ROOT = -1


@dataclass(frozen=True)
class Packed:
    """The network's input."""

    tokens: torch.Tensor
    """Negative where a picture's feature goes."""
    positions: torch.Tensor
    """[3, tokens]: time, row and column."""
    mask: torch.Tensor | None
    """[tokens, earlier tokens + tokens], true where attention is allowed. None is plain causal attention."""
    features: torch.Tensor | None = None
    """[levels, picture tokens, width]."""
    marked: torch.Tensor | None = None
    """True for each token that follows a `Mark`. None if none does."""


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
        self._pictures: list[tuple[int, EncodedPicture]] = []

    def __len__(self) -> int:
        return len(self.keys)

    def add(self, pieces: Sequence[Piece], node: int = ROOT) -> int:
        """Continue from a node, and return the last one."""
        is_marked = self.is_marked(node)
        for piece in pieces:
            if isinstance(piece, Mark):
                is_marked = True
                continue
            key = piece.key if isinstance(piece, EncodedPicture) else piece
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
        features = [picture.features.flatten(1, 2) for first, picture in self._pictures if first >= skip]
        return Packed(
            torch.tensor(self._tokens[skip:]),
            torch.tensor(self._positions[skip:]).T,
            self._mask()[skip:],
            torch.cat(features, dim=1) if features else None,
            torch.tensor([self.is_marked(node) for node in range(skip, len(self))]) if self._marked else None,
        )

    def _mask(self) -> torch.Tensor:
        mask = np.eye(len(self), dtype=bool)
        for node, parent in enumerate(self._parents):
            if parent != ROOT:
                mask[node, : parent + 1] = mask[parent, : parent + 1]
        return torch.from_numpy(mask)

    def _grow(self, parent: int, piece: int | EncodedPicture, key: int | str) -> int:
        start = self._next_position[parent]
        rows, columns = piece.grid if isinstance(piece, EncodedPicture) else (1, 1)
        if isinstance(piece, EncodedPicture):
            self._pictures.append((len(self), piece))
        for index in range(rows * columns):
            row, column = divmod(index, columns)
            flat = start + index
            self._positions.append((start, start + row, start + column) if self._grid_positions else (flat, flat, flat))
            self._parents.append(parent)
            self.keys.append(key)
            self._tokens.append(-1 if isinstance(piece, EncodedPicture) else piece)
            parent = len(self) - 1
        self._next_position[parent] = start + (max(rows, columns) if self._grid_positions else rows * columns)
        return parent
