"""Quicker matrix products for running, not training, in fp32 on a CPU."""

from functools import partial

import torch
from torch import nn


def use_onednn(model: nn.Module) -> None:
    """torch multiplies bf16 with oneDNN but fp32 with MKL, which is the slower of the two on AMD processors."""
    if not (torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")):
        return
    for layer in model.modules():
        if type(layer) is nn.Linear and layer.weight.dtype == torch.float32 and layer.weight.is_cpu:
            layer.forward = partial(_product, layer)  # type: ignore[method-assign]


def _product(layer: nn.Linear, rows: torch.Tensor) -> torch.Tensor:
    if rows.dim() < 2 or not rows.numel():
        return nn.functional.linear(rows, layer.weight, layer.bias)
    product: torch.Tensor = torch.ops.mkldnn._linear_pointwise(rows, layer.weight, layer.bias, "none", [], "")
    return product
