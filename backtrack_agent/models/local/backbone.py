"""Loading a base model and its adapters onto the hardware at hand."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file

from backtrack_agent.errors import InputError
from backtrack_agent.models.local.chat import Chat
from backtrack_agent.models.local.manifest import CRITIC_ROLES, HEAD_FILE
from backtrack_agent.models.local.network import Network
from backtrack_agent.models.local.vision import QWEN_FAMILIES, SMOL_FAMILIES, Vision
from backtrack_agent.textfiles import read_text

WEIGHTS_FILE = "adapter_model.safetensors"


@dataclass(frozen=True)
class Backbone:
    model: Any
    """The transformers model, which owns the weights of `vision` and `network`."""
    vision: Vision
    chat: Chat
    network: Network

    def act_as_critic(self) -> None:
        """The adapter that is attached serves the judger and the reflector alone, from their prompts' suffix on."""
        self.chat.marked_roles = CRITIC_ROLES
        self.network.adapt_marked_only()


def choose_device(name: str | None) -> torch.device:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    usable = [kind for kind, found in present.items() if found]
    problem = InputError(f"There is no torch device {name} here. Use one of: {', '.join(usable)}.")
    try:
        device = torch.device(name or usable[0])
    except RuntimeError as error:
        raise problem from error
    if device.type not in usable or (device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count()):
        raise problem
    # Each thread has a current GPU of its own, so a bare `cuda` would mean another one on a worker's thread.
    return torch.device("cuda", torch.cuda.current_device()) if device == torch.device("cuda") else device


def choose_dtype(device: torch.device) -> torch.dtype:
    """bf16 where the hardware computes in it. Emulated, it is several times slower than fp32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    elif device.type == "mps":
        native = torch.backends.mps.is_macos_or_newer(14, 0)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Turn what the libraries raise for a damaged or mismatched file into one line."""
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0][:200].rstrip(".:")
        raise InputError(f"Cannot load {folder}: {reason}. Check that it is whole and fits the base model.") from error


def load_backbone(folder: Path, dtype: torch.dtype, image_side: int | None) -> Backbone:
    """Load a full model into main memory."""
    with reading(folder), quietly():
        family = dict(json.loads(read_text(folder / "config.json"))).get("model_type")
        if family not in (*SMOL_FAMILIES, *QWEN_FAMILIES):
            raise InputError(
                f"{folder} is a {family} model; SmolVLM, Qwen2-VL, Qwen2.5-VL and Qwen3-VL run in this process. "
                "Serve any other with vLLM or llama.cpp and pass --base-url."
            )
        model = _read_model(folder, dtype)
        vision = Vision(model, folder, image_side)
        chat = Chat(folder, model.config, vision)
    return Backbone(model, vision, chat, Network(model, chat.reply("Yes")[0], chat.reply("No")[0]))


def _read_model(folder: Path, dtype: torch.dtype) -> Any:
    config = transformers.AutoConfig.from_pretrained(folder)
    kind = transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING[type(config)]
    single = folder / "model.safetensors"
    weights = _converted(single, dtype) if single.is_file() and config.dtype != dtype else None
    model, report = kind.from_pretrained(
        None if weights else folder,
        config=config,
        state_dict=weights,
        dtype=dtype,
        attn_implementation="sdpa",
        output_loading_info=True,
    )
    if report["missing_keys"]:
        raise ValueError(f"it has no weights for {min(report['missing_keys'])}")
    return model.requires_grad_(False)


def _converted(path: Path, dtype: torch.dtype) -> dict[str, torch.Tensor]:
    """The file is opened anew for each tensor. Held open, all of it would be in memory beside its converted copy."""
    with safe_open(path, "pt") as file:
        names = file.keys()
    weights = {}
    for name in names:
        with safe_open(path, "pt") as file:
            weights[name] = file.get_tensor(name).to(dtype, copy=True)
    return weights


def attach_adapter(model: Any, folder: Path, name: str, trainable: bool = False) -> Any:
    """Add a peft adapter to a transformers or peft model, and return the peft model."""
    from peft import PeftModel, get_peft_model_state_dict

    with reading(folder):
        # peft would otherwise look for the name on the hub, or unpickle a .bin file.
        if not (folder / WEIGHTS_FILE).is_file() or not (folder / "adapter_config.json").is_file():
            raise ValueError(f"it needs adapter_config.json and {WEIGHTS_FILE}")
        if isinstance(model, PeftModel):
            model.load_adapter(str(folder), name, is_trainable=trainable, torch_device="cpu")
        else:
            model = PeftModel.from_pretrained(model, str(folder), name, is_trainable=trainable, torch_device="cpu")
        expected = get_peft_model_state_dict(model, adapter_name=name, save_embedding_layers=False)
        if len(expected) > len(load_file(folder / WEIGHTS_FILE)):
            raise ValueError("it lacks the weights of some layers")
    return model


def load_head(network: Network, folder: Path) -> None:
    with reading(folder):
        network.head.load_state_dict(load_file(folder / HEAD_FILE))


@contextmanager
def quietly() -> Iterator[None]:
    logging = transformers.utils.logging
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
