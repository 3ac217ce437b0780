"""The model under training: a backbone with one adapter, its optimizer, and their state as plain tensors."""

import copy
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
from peft.tuners.lora import LoraLayer
from safetensors.torch import save_file
from torch.distributed.tensor import DTensor, distribute_tensor

from backtrack_agent.errors import InputError
from backtrack_agent.models.local import backbone
from backtrack_agent.models.local.files import base_folder
from backtrack_agent.models.local.manifest import HEAD_FILE, Manifest
from backtrack_agent.models.protocol import ModelRole
from backtrack_agent.train.config import Lora, Recipe

Tensors = dict[str, torch.Tensor]

_ADAPTER = "default"
_MOMENTS = ("exp_avg", "exp_avg_sq")
# Each of the head's weights moves the logit directly, so at the adapter's rate it would jump about.
_HEAD_RATE = 0.2


class Learner:
    def __init__(
        self,
        recipe: Recipe,
        manifest: Manifest,
        roles: Collection[ModelRole],
        accelerator: Accelerator,
        is_critic: bool = False,
    ) -> None:
        """It starts from `manifest`'s critic, or its adapter for the first of `roles`, or else from a new one."""
        dtype = torch.bfloat16 if accelerator.mixed_precision == "bf16" else torch.float32
        self._base_model = manifest.base_model
        self.parts = parts = backbone.load_backbone(base_folder(manifest.base_model), dtype, manifest.image_side)
        if is_critic and manifest.shared:
            backbone.attach_adapter(parts.model, recipe.out / manifest.shared, _ADAPTER).merge_and_unload()
        torch.manual_seed(recipe.seed)
        if start := manifest.critic if is_critic else manifest.adapters.get(next(iter(roles))):
            self._peft = backbone.attach_adapter(parts.model, recipe.out / start, _ADAPTER, trainable=True)
        else:
            self._peft = get_peft_model(parts.model, _lora_config(recipe.lora, parts))
        # peft would copy each layer's input to fp32, only for autocast to copy it back.
        for module in self._peft.modules():
            if isinstance(module, LoraLayer):
                module.cast_input_dtype_enabled = False
        if is_critic:
            parts.act_as_critic()
        self._judges = "judger" in roles
        if self._judges and manifest.head:
            backbone.load_head(parts.network, recipe.out / manifest.head)
        parts.network.head.requires_grad_(self._judges)
        if recipe.gradient_checkpointing:
            parts.network.text.activation_checkpointing_enable()
        parts.vision.to(accelerator.device)

        weights = self._trainable()
        groups = [
            {"params": [p for name, p in weights.items() if name.startswith("head.") == is_head], "share": share}
            for is_head, share in ((False, 1.0), (True, _HEAD_RATE))
        ]
        optimizer = torch.optim.AdamW([g for g in groups if g["params"]], betas=(0.9, 0.99), weight_decay=0.0)
        self.network, self.optimizer = accelerator.prepare(parts.network, optimizer)

    def set_rate(self, rate: float) -> None:
        for group in self.optimizer.param_groups:
            group["lr"] = rate * group["share"]

    def weights(self) -> Tensors:
        """Whole copies of what is trained. Under FSDP every process must call this."""
        return {name: _whole(weight) for name, weight in self._trainable().items()}

    def state(self) -> Tensors:
        """The weights and the optimizer's moments. Under FSDP every process must call this."""
        state = self.weights()
        for name, weight in self._trainable().items():
            state |= {f"{key}/{name}": _whole(value) for key, value in self.optimizer.state.get(weight, {}).items()}
        return state

    @torch.no_grad()
    def restore(self, state: Tensors) -> None:
        for name, weight in self._trainable().items():
            weight.copy_(_like(weight, state[name]))
            if f"step/{name}" in state:
                moments = {key: _like(weight, state[f"{key}/{name}"]) for key in _MOMENTS}
                self.optimizer.state[weight] = {"step": state[f"step/{name}"].clone(), **moments}

    def write_adapter(self, weights: Tensors, folder: Path) -> None:
        """A folder that peft loads, in half precision, with the reward head if the judger was trained."""
        folder.mkdir(parents=True)
        config = copy.deepcopy(self._peft.peft_config[_ADAPTER])
        config.base_model_name_or_path, config.inference_mode = self._base_model, True
        config.save_pretrained(folder)
        adapter = get_peft_model_state_dict(self._peft, weights, _ADAPTER, save_embedding_layers=False)
        save_file({name: weight.half() for name, weight in adapter.items()}, folder / backbone.WEIGHTS_FILE)
        if self._judges:
            save_file({key: weights[f"head.{key}"].float() for key in ("weight", "bias")}, folder / HEAD_FILE)

    def _trainable(self) -> dict[str, Any]:
        named = (*self._peft.named_parameters(), *self.parts.network.head.named_parameters("head"))
        return {name: weight for name, weight in named if weight.requires_grad}


def _lora_config(lora: Lora, parts: backbone.Backbone) -> Any:
    layers = parts.network.text.layers
    known = {name.rpartition(".")[2] for name, each in layers[0].named_modules() if isinstance(each, torch.nn.Linear)}
    if unknown := set(lora.modules) - known:
        raise InputError(f"lora.modules: the model has no {min(unknown)}. Use any of: {', '.join(sorted(known))}.")
    where = next(name for name, module in parts.model.named_modules() if module is layers)
    numbers = range(len(layers))[-(lora.top_layers or len(layers)) :]
    pattern = rf"{re.escape(where)}\.({'|'.join(map(str, numbers))})\.\w+\.({'|'.join(lora.modules)})"
    return LoraConfig(r=lora.rank, lora_alpha=lora.alpha, target_modules=pattern)


def _whole(tensor: torch.Tensor) -> torch.Tensor:
    whole = tensor.full_tensor() if isinstance(tensor, DTensor) else tensor
    return whole.detach().to("cpu", copy=True)


def _like(weight: torch.Tensor, whole: torch.Tensor) -> torch.Tensor:
    whole = whole.to(weight.device, weight.dtype, copy=True)
    return distribute_tensor(whole, weight.device_mesh, weight.placements) if isinstance(weight, DTensor) else whole
