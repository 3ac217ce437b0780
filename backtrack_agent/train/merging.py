"""A trained folder as full models that transformers and inference servers load."""

import json
import shutil
from pathlib import Path
from typing import Any

import torch
import transformers

from backtrack_agent.datasets.held_out import add_trained_goals, trained_goals
from backtrack_agent.errors import InputError
from backtrack_agent.models.local import backbone
from backtrack_agent.models.local.files import base_folder
from backtrack_agent.models.local.manifest import ROLES, Calibration, Export, Manifest, read_manifest, write_manifest
from backtrack_agent.models.local.vision import SMOL_FAMILIES
from backtrack_agent.textfiles import read_text, write_atomically

_PLAIN_FILES = ("*.json", "*.jinja", "merges.txt")


def merge_folder(model: Path, out: Path) -> list[str]:
    """Write a model for each adapter, into `out` itself if there is only one. Returns what a user should know."""
    stored = read_manifest(model)
    manifest = stored.without_critic()
    if not manifest.adapters:
        raise InputError(f"{model} holds no adapter to merge. Give a folder that `backtrack train` has trained.")
    adapters = list(dict.fromkeys(manifest.adapters[role] for role in ROLES if role in manifest.adapters))
    notes = []
    for adapter in adapters:
        roles = tuple(role for role in ROLES if manifest.adapters.get(role) == adapter)
        folder = out if len(adapters) == 1 else out / roles[0]
        _merge(model / adapter, manifest, Export(roles=roles), folder)
        add_trained_goals(folder, trained_goals(model))
        if roles != ROLES:
            where = "The model" if folder == out else f"The subfolder {roles[0]}"
            notes.append(f"{where} is trained as the {' and the '.join(roles)} only.")
    if stored.critic:
        notes.append("The critic acts on part of a prompt, so it cannot be merged. This is the judger under it.")
    if manifest.ranks:
        notes.append("It ranks, which a server cannot do. Serve it as the judger; it takes every role in this process.")
    if manifest.head and not manifest.says_verdicts:
        notes.append(
            "Its judger was not trained to say Yes or No, so a server may not list those words. "
            "If it does not, train it a little further with --model set to the trained folder, and export that."
        )
    return notes


def _merge(adapter: Path, manifest: Manifest, export: Export, out: Path) -> None:
    base = base_folder(manifest.base_model)
    with backbone.reading(base):
        dtype = transformers.AutoConfig.from_pretrained(base).dtype or torch.float32
    parts = backbone.load_backbone(base, dtype, manifest.image_side)
    backbone.attach_adapter(parts.model, adapter, "exported").merge_and_unload()
    judges = "judger" in export.roles
    calibration = _fold_head(parts, adapter, manifest.calibration) if judges else Calibration()
    with backbone.quietly():
        parts.model.save_pretrained(out)
    # The base's own files, since a server's transformers may be older than ours and not read what ours writes.
    for file in (file for pattern in _PLAIN_FILES for file in base.glob(pattern)):
        if not file.name.endswith(".index.json"):
            shutil.copyfile(file, out / file.name)
    if judges:
        config = _read(out / "config.json")
        for section in (config, config.get("text_config", {})):
            section["tie_word_embeddings"] = False
        _write(out / "config.json", config)
    yes, no = (parts.chat.text([token]) for token in parts.network.yes_no)
    square = _set_picture_size(out, parts.model.config, manifest.image_side)
    export = export.model_copy(update={"yes": yes, "no": no, "square": square})
    changes = {"base_model": ".", "adapters": {}, "calibration": calibration, "export": export}
    write_manifest(out, manifest.model_copy(update=changes))


@torch.no_grad()
def _fold_head(parts: backbone.Backbone, adapter: Path, calibration: Calibration) -> Calibration:
    """Move the output layer's rows for Yes and No about their mean, until they differ by the reward head.

    That layer has no bias, so the head's goes into the calibration.
    """
    backbone.load_head(parts.network, adapter)
    head, yes_no = parts.network.head, list(parts.network.yes_no)
    # A copy, since some models share this layer with their input embeddings.
    rows = parts.model.lm_head.weight.clone()
    mean = rows[yes_no].float().mean(0)
    rows[yes_no] = torch.stack([mean + head.weight[0] / 2, mean - head.weight[0] / 2]).to(rows.dtype)
    parts.model.lm_head.weight = torch.nn.Parameter(rows, requires_grad=False)
    parts.model.config.tie_word_embeddings = parts.model.config.get_text_config().tie_word_embeddings = False
    return calibration.model_copy(update={"bias": calibration.bias + calibration.scale * head.bias.item()})


def _set_picture_size(out: Path, config: Any, side: int | None) -> int | None:
    """Make the processor cut pictures as training did. Gives the side of SmolVLM's one square tile."""
    square, pictures, processor = None, dict[str, object](), dict[str, object]()
    if config.model_type in SMOL_FAMILIES:
        square = side or config.vision_config.image_size
        edge = {"longest_edge": square}
        pictures = {"do_image_splitting": False, "size": edge, "max_image_size": edge}
        processor = {"image_seq_len": (square // config.vision_config.patch_size // config.scale_factor) ** 2}
    elif side:
        least, most = side**2 // 4, side**2
        pictures = {"size": {"shortest_edge": least, "longest_edge": most}, "min_pixels": least, "max_pixels": most}
    alone, whole = _read(out / "preprocessor_config.json"), _read(out / "processor_config.json")
    whole.update(processor)
    if "image_processor" in whole:
        whole["image_processor"] |= pictures
    if alone:
        _write(out / "preprocessor_config.json", alone | pictures)
    if whole:
        _write(out / "processor_config.json", whole)
    return square


def _read(path: Path) -> dict[str, Any]:
    return dict(json.loads(read_text(path))) if path.is_file() else {}


def _write(path: Path, settings: dict[str, Any]) -> None:
    write_atomically(path, json.dumps(settings, indent=2) + "\n")
