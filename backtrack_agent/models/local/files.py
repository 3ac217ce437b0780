"""Finding a model's files: in a folder, in the hub's cache, or on the hub."""

import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from backtrack_agent.errors import InputError, ModelError
from backtrack_agent.models.local.manifest import ROLES, Manifest, is_trained_folder, read_manifest
from backtrack_agent.textfiles import expanded, read_text

SHIPPED = Path(__file__).parent / "shipped"
"""An adapter here is used whenever its base model is asked for by name."""
NO_ADAPTER = "none"

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")
# A repository often holds the same weights again as ONNX, GGUF or pickles.
_NEEDED = re.compile(r"[^/]+\.(json|jinja|safetensors)|merges\.txt")


@dataclass(frozen=True)
class ModelFiles:
    base: Path
    """The folder of the full model."""
    manifest: Manifest
    trained: Path | None = None
    """The folder that the manifest's adapters are in."""


def locate(source: str, adapter: str | None = None) -> ModelFiles:
    """The files of a hub id, a full model's folder or a trained folder, with an optional adapter on top."""
    folder = expanded(source)
    if is_trained_folder(folder):
        if adapter is not None:
            raise InputError(f"{source} already holds adapters. Leave the adapter out, or name the base model.")
        manifest = read_manifest(folder)
        return ModelFiles(base_folder(manifest.base_model), manifest, folder)
    if adapter is None and is_trained_folder(SHIPPED) and read_manifest(SHIPPED).base_model == source:
        adapter = str(SHIPPED)
    if adapter is None or adapter == NO_ADAPTER:
        return ModelFiles(base_folder(source), Manifest(base_model=source))
    trained = expanded(adapter)
    if is_trained_folder(trained):
        return ModelFiles(base_folder(source), read_manifest(trained), trained)
    if not (trained / "adapter_config.json").is_file():
        raise InputError(f"{adapter} holds no adapter. Give a folder that `backtrack train` or peft wrote.")
    parent = trained.resolve().parent
    if is_trained_folder(parent) and read_manifest(parent).critic == trained.resolve().name:
        raise InputError(f"{adapter} is a critic, which works only on the adapter beside it. Give the folder above it.")
    # The path's last part need not be a plain name, so the manifest's check on names is left out.
    manifest = Manifest(base_model=source).model_copy(update={"adapters": dict.fromkeys(ROLES, ".")})
    return ModelFiles(base_folder(source), manifest, trained)


def base_folder(source: str) -> Path:
    """The folder of a full model, downloaded first if need be."""
    folder = expanded(source)
    if folder.is_dir():
        if not _is_whole(folder):
            raise InputError(
                f"{source} is not a model: it needs config.json and all its .safetensors files, or backtrack.json. "
                "Give a transformers model's folder or one that `backtrack train` wrote."
            )
        return folder
    if not _HUB_ID.fullmatch(source) or folder.parent.is_dir():
        raise InputError(f"There is no model folder {source}. Give a folder, or a hub id such as OWNER/NAME.")
    return _cached(source) or _download(source)


def _is_whole(folder: Path) -> bool:
    index = folder / "model.safetensors.index.json"
    try:
        shards = set(json.loads(read_text(index))["weight_map"].values()) if index.is_file() else {"model.safetensors"}
    except (ValueError, KeyError, TypeError, AttributeError):
        return False
    return all((folder / name).is_file() for name in ("config.json", *shards))


def _cached(repository: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(repository, "config.json")
    except ValueError as error:
        raise InputError(f"{repository} is not a valid hub id. Give OWNER/NAME, or a folder.") from error
    return Path(config).parent if isinstance(config, str) and _is_whole(Path(config).parent) else None


def _download(repository: str) -> Path:
    from huggingface_hub import HfApi, errors, snapshot_download

    try:
        listed = HfApi().model_info(repository, files_metadata=True, timeout=30).siblings or []
        sizes = {file.rfilename: file.size or 0 for file in listed if _NEEDED.fullmatch(file.rfilename)}
        weights = [name for name in sizes if name.endswith(".safetensors")]
        if not weights or "config.json" not in sizes:
            raise InputError(f"{repository} has no safetensors weights for transformers. Choose another model.")
        # A mirror may not give sizes.
        size = f"{sum(sizes.values()) / 1e9:.1f} GB" if all(map(sizes.get, weights)) else "its size is not given"
        print(f"Downloading {repository} ({size}), once.", file=sys.stderr)
        # The weights come last, so that a folder that has them is complete.
        snapshot_download(repository, allow_patterns=[name for name in sizes if name not in weights])
        return Path(snapshot_download(repository, allow_patterns=weights))
    except InputError:
        raise
    except Exception as error:  # The hub client passes on the errors of whichever HTTP library it uses.
        status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None
        if status in (401, 403, 404):
            raise InputError(
                f"The hub has no model {repository} that you can read. Check the name, or run `hf auth login`. "
                "If you meant a folder, there is none at that path."
            ) from error
        raise ModelError(
            f"Cannot download {repository} ({type(error).__name__}). Check the network and the free disk space, "
            "or give the folder of a copy."
        ) from error
