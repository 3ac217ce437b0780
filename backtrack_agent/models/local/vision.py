"""Turning a screenshot into the language model's input, once for each screenshot."""

import hashlib
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from backtrack_agent.errors import InputError, ModelError
from backtrack_agent.textfiles import write_atomically

SMOL_FAMILIES = ("idefics3", "smolvlm")
QWEN_FAMILIES = ("qwen2_vl", "qwen2_5_vl", "qwen3_vl")

_MEMORY_BYTES = 64 << 20
_FEWEST_KEPT, _MOST_KEPT = 4, 1000
_BATCH_PIXELS = 1 << 21


@dataclass(frozen=True, eq=False)
class Picture:
    """A screenshot in a prompt. It has not been through the tower, so a process with no GPU can make one."""

    key: str
    grid: tuple[int, int]
    """The rows and columns of its tokens."""
    image: Image.Image


class Vision:
    """The frozen vision tower. It is kept apart from the language model, so that training never wraps or shards it."""

    def __init__(self, model: Any, folder: Path, side: int | None) -> None:
        self._model = model.model
        self._is_qwen = model.config.model_type in QWEN_FAMILIES
        self._tower = self._model.visual if self._is_qwen else self._model.vision_model
        self._processor = _image_processor(folder, self._is_qwen)
        self._side = side
        self._recent: OrderedDict[str, torch.Tensor] = OrderedDict()
        self._grids: dict[tuple[int, int], tuple[int, int]] = {}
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

    def picture(self, image: Image.Image) -> Picture:
        image = image if image.mode == "RGB" else image.convert("RGB")
        key = f"{hashlib.sha1(image.tobytes(), usedforsecurity=False).hexdigest()}-{image.width}"
        return Picture(key, self._grid(image), image)

    def features(self, pictures: Sequence[Picture]) -> torch.Tensor | None:
        """[levels, tokens, width]. Level 0 is the input; Qwen3-VL adds the others after its first layers."""
        missing: dict[str, Image.Image] = {}
        for picture in pictures:
            if picture.key in self._recent:
                self._recent.move_to_end(picture.key)
            elif (stored := self._stored(picture.key)) is not None:
                self._recent[picture.key] = stored
            else:
                missing[picture.key] = picture.image
        for key, features in zip(missing, self._encode(list(missing.values())), strict=True):
            self._recent[key] = features
            if self.store is not None:
                write_atomically(self.store / f"{key}.safetensors", save({"features": features}))
        joined = torch.cat([self._recent[p.key].flatten(1, 2) for p in pictures], dim=1) if pictures else None
        size = sum(features.nbytes for features in self._recent.values())
        while len(self._recent) > _FEWEST_KEPT and (size > _MEMORY_BYTES or len(self._recent) > _MOST_KEPT):
            size -= self._recent.popitem(last=False)[1].nbytes
        return joined

    def forget(self) -> None:
        self._recent.clear()

    def _stored(self, key: str) -> torch.Tensor | None:
        try:
            return load_file(self.store / f"{key}.safetensors")["features"].clone() if self.store else None
        except (OSError, SafetensorError):
            return None

    def _grid(self, image: Image.Image) -> tuple[int, int]:
        if not self._is_qwen:
            tokens = self._tile_side // (self._tower.config.patch_size * self._model.config.scale_factor)
            return tokens, tokens
        if image.size not in self._grids:
            _, rows, columns = (
                self._qwen_inputs(image)["image_grid_thw"][0] // self._tower.spatial_merge_size
            ).tolist()
            self._grids[image.size] = rows, columns
        return self._grids[image.size]

    @property
    def _tile_side(self) -> int:
        return int(self._side or self._tower.config.image_size)

    @torch.no_grad()
    def _encode(self, images: Sequence[Image.Image]) -> Iterator[torch.Tensor]:
        """[levels, rows, columns, width] for each."""
        self.encoded += len(images)
        size = 1 if self._is_qwen else max(1, _BATCH_PIXELS // self._tile_side**2)
        for at in range(0, len(images), size):
            batch = self._qwen_features(images[at]) if self._is_qwen else self._smol_features(images[at : at + size])
            yield from (features.clone(memory_format=torch.contiguous_format) for features in batch.cpu())

    def _smol_features(self, images: Sequence[Image.Image]) -> torch.Tensor:
        """One tile for each. Splitting a screenshot into tiles costs ten times as much."""
        side = self._tile_side
        tiles = np.array([image.resize((side, side), Image.Resampling.LANCZOS, reducing_gap=2.0) for image in images])
        pixels = torch.from_numpy(tiles).to(self._tower.device).float() / 255
        pixels = (pixels - pixels.new_tensor(self._processor.image_mean)) / pixels.new_tensor(self._processor.image_std)
        batch = pixels.permute(0, 3, 1, 2).to(self._tower.dtype)
        features: torch.Tensor = self._model.connector(self._tower(pixel_values=batch).last_hidden_state)
        return features.reshape(len(images), 1, *self._grid(images[0]), -1)

    def _qwen_inputs(self, image: Image.Image) -> Any:
        limits = {"size": {"shortest_edge": self._side**2 // 4, "longest_edge": self._side**2}} if self._side else {}
        try:
            return self._processor(images=[image], return_tensors="pt", **limits)
        except ValueError as error:
            raise ModelError(f"The model cannot read a picture of {image.size}. Give a whole screen.") from error

    def _qwen_features(self, image: Image.Image) -> torch.Tensor:
        inputs = self._qwen_inputs(image)
        grid = inputs["image_grid_thw"].to(self._tower.device)
        output = self._tower(inputs["pixel_values"].to(self._tower.device, self._tower.dtype), grid_thw=grid)
        levels = torch.stack([output.pooler_output, *(getattr(output, "deepstack_features", None) or ())])
        return levels.reshape(1, len(levels), *self._grid(image), -1)


def _image_processor(folder: Path, is_qwen: bool) -> Any:
    """The PIL processors, which need no torchvision."""
    from transformers import Idefics3ImageProcessorPil, Qwen2VLImageProcessorPil

    return (Qwen2VLImageProcessorPil if is_qwen else Idefics3ImageProcessorPil).from_pretrained(folder)
