"""Attention for a packed tree.

A token sees only its ancestors, so most of a pack's mask is empty, and torch's kernels would compute all of it.
Here each block of rows meets only the keys that one of them sees.
"""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers import AttentionInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward

NAME = "backtrack_tree"

_ROWS = 64
# The CPU compiles a kernel for each new shape, so sizes are rounded up to a few.
_KEY_STEP = 32
# Beyond this, or this share of a long sequence, the scores take more memory than they save time.
_MOST_KEYS, _MOST_SHARE = 768, 0.25
# Up to this many keys, a GPU computes the whole mask in less time than it takes to start the further kernels.
_FEW_FOR_A_GPU = 4096
# Not cuDNN's, which makes a new plan for each new length.
_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


@dataclass(frozen=True)
class Blocks:
    columns: torch.Tensor
    """[blocks * keys]: the keys of each block."""
    bias: torch.Tensor
    """[blocks, 1, rows, keys]."""


def as_bias(allowed: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    """A mask to add to the scores. Given as booleans, it would be converted again in every layer."""
    return torch.zeros_like(allowed, dtype=dtype).masked_fill_(~allowed, torch.finfo(dtype).min)


def blocks_of(mask: torch.Tensor, dtype: torch.dtype) -> Blocks | None:
    """The mask cut into blocks of rows with the keys that each sees. None where that would not pay."""
    if not mask.is_cpu and mask.shape[1] <= _FEW_FOR_A_GPU:
        return None
    rows = min(_ROWS, len(mask) + -len(mask) % 16)
    allowed = functional.pad(mask, (0, _KEY_STEP, 0, -len(mask) % rows)).unflatten(0, (-1, rows))
    seen = allowed.any(1)
    keys = int(seen.sum(1).max())
    if keys > max(_MOST_KEYS, _MOST_SHARE * len(mask)):
        return None
    columns = (~seen).byte().argsort(dim=1, stable=True)[:, : keys + -keys % _KEY_STEP]
    bias = as_bias(allowed.gather(2, columns[:, None].expand(-1, rows, -1)), dtype)
    return Blocks(columns.flatten().clamp(max=mask.shape[1] - 1), bias[:, None])


def _attend(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: torch.Tensor | None,
    scaling: float,
    blocks: Blocks | None = None,
    **others: Any,
) -> Any:
    if blocks is None:
        with sdpa_kernel(_KERNELS) if query.is_cuda else nullcontext():
            return sdpa_attention_forward(module, query, key, value, attention_mask, scaling=scaling, **others)
    count, _, rows, width = blocks.bias.shape
    groups, length = key.shape[1], query.shape[2]
    keys, values = (each[0].index_select(1, blocks.columns).unflatten(1, (count, width)) for each in (key, value))
    # [key heads, blocks, query heads of each, rows, channels]
    queries = functional.pad(query[0] * scaling, (0, 0, 0, count * rows - length))
    queries = queries.unflatten(1, (count, rows)).unflatten(0, (groups, -1)).transpose(1, 2)
    scores = (queries.flatten(2, 3) @ keys.transpose(2, 3)).unflatten(2, (-1, rows)) + blocks.bias
    mixed = (scores.softmax(-1, dtype=scores.dtype).flatten(2, 3) @ values).unflatten(2, (-1, rows))
    return mixed.permute(1, 3, 0, 2, 4).flatten(2, 3).flatten(0, 1)[None, :length], None


AttentionInterface.register(NAME, _attend)
