"""Turning a screenshot into the language model's input, once for each screenshot."""

import hashlib
import os
from collections import OrderedDict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from backtrack_agent.errors import InputError, ModelError

SMOL_FAMILIES = ("idefics3", "smolvlm")
QWEN_FAMILIES = ("qwen2_vl", "qwen2_5_vl", "qwen3_vl")

_MEMORY_BYTES = 64 << 20


@dataclass(frozen=True, eq=False)
class EncodedPicture:
    key: str
    features: torch.Tensor
    """[levels, rows, columns, width]. Level 0 is the input; Qwen3-VL adds the others after its first layers."""

    @property
    def grid(self) -> tuple[int, int]:
        return self.features.shape[1], self.features.shape[2]


class Vision:
    """The frozen vision tower. It is kept apart from the language model, so that training never wraps or shards it."""

    def __init__(self, model: Any, folder: Path, side: int | None) -> None:
        self._model = model.model
        self._is_qwen = model.config.model_type in QWEN_FAMILIES
        self._tower = self._model.visual if self._is_qwen else self._model.vision_model
        self._processor = _image_processor(folder, self._is_qwen)
        self._side = side
        self._recent: OrderedDict[str, EncodedPicture] = OrderedDict()
        self.store: Path | None = None
        """A folder that keeps features between epochs and runs. It must belong to this model and picture size."""
        self.encoded = 0
        """How many pictures went through the tower."""
        if side and not self._is_qwen:
            step = model.config.vision_config.patch_size * model.config.scale_factor
            if side % step or side > model.config.vision_config.image_size:
                largest = model.config.vision_config.image_size
                raise InputError(f"image_side {side} does not suit this model. Use a multiple of {step} to {largest}.")

    def to(self, device: torch.device) -> None:
        self._tower.to(device)
        if not self._is_qwen:
            self._model.connector.to(device)

    def encode(self, image: Image.Image) -> EncodedPicture:
        image = image if image.mode == "RGB" else image.convert("RGB")
        key = f"{hashlib.sha1(image.tobytes(), usedforsecurity=False).hexdigest()}-{image.width}"
        if key not in self._recent:
            self._recent[key] = EncodedPicture(key, self._stored_features(key, image))
            while len(self._recent) > 4 and sum(p.features.nbytes for p in self._recent.values()) > _MEMORY_BYTES:
                self._recent.popitem(last=False)
        self._recent.move_to_end(key)
        return self._recent[key]

    def forget(self) -> None:
        self._recent.clear()

    def _stored_features(self, key: str, image: Image.Image) -> torch.Tensor:
        if self.store is None:
            return self._features(image)
        path = self.store / f"{key}.safetensors"
        try:
            return load_file(path)["features"].clone()
        except (OSError, SafetensorError):
            features = self._features(image)
        partial = path.with_suffix(f".{os.getpid()}")
        self.store.mkdir(parents=True, exist_ok=True)
        save_file({"features": features}, partial)
        partial.replace(path)
        return features

    @torch.no_grad()
    def _features(self, image: Image.Image) -> torch.Tensor:
        self.encoded += 1
        features = self._qwen_features(image) if self._is_qwen else self._smol_features(image)
        return features.cpu().contiguous()

    def _smol_features(self, image: Image.Image) -> torch.Tensor:
        """One tile. Splitting a screenshot into tiles costs ten times as much."""
        side = self._side or self._tower.config.image_size
        tile = image.resize((side, side), Image.Resampling.LANCZOS, reducing_gap=2.0)
        pixels = (np.asarray(tile) / 255 - self._processor.image_mean) / self._processor.image_std
        batch = torch.from_numpy(pixels).permute(2, 0, 1)[None].to(self._tower.device, self._tower.dtype)
        features: torch.Tensor = self._model.connector(self._tower(pixel_values=batch).last_hidden_state)
        rows = round(features.shape[1] ** 0.5)
        return features.reshape(1, rows, rows, -1)

    def _qwen_features(self, image: Image.Image) -> torch.Tensor:
        limits = {"size": {"shortest_edge": self._side**2 // 4, "longest_edge": self._side**2}} if self._side else {}
        try:
            inputs = self._processor(images=[image], return_tensors="pt", **limits)
        except ValueError as error:
            raise ModelError(f"The model cannot read a picture of {image.size}. Give a whole screen.") from error
        grid = inputs["image_grid_thw"].to(self._tower.device)
        output = self._tower(inputs["pixel_values"].to(self._tower.device, self._tower.dtype), grid_thw=grid)
        levels = torch.stack([output.pooler_output, *(getattr(output, "deepstack_features", None) or ())])
        _, rows, columns = (grid[0] // self._tower.spatial_merge_size).tolist()
        return levels.reshape(len(levels), rows, columns, -1)


def _image_processor(folder: Path, is_qwen: bool) -> Any:
    """The PIL processors, which need no torchvision."""
    from transformers import Idefics3ImageProcessorPil, Qwen2VLImageProcessorPil

    return (Qwen2VLImageProcessorPil if is_qwen else Idefics3ImageProcessorPil).from_pretrained(folder)
