"""What a result was measured with. It names no host, user or path."""

import os
import platform
import sys
from dataclasses import asdict, dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

from backtrack_agent.agent.config import AgentConfig, ModelConfig
from backtrack_agent.evaluate.weights import Stamp, stamp_of_folder
from backtrack_agent.models.local.files import SHIPPED
from backtrack_agent.textfiles import expanded

_LIBRARIES = ("backtrack-agent", "torch", "transformers", "peft", "accelerate", "openai", "uiautomator2", "pillow")


@dataclass(frozen=True)
class Hardware:
    system: str
    processor: str
    cores: int
    memory_gb: float | None
    accelerators: tuple[str, ...]
    """The GPUs that torch sees, if this process has imported it."""


def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for library in _LIBRARIES:
        try:
            found[library] = metadata.version(library)
        except metadata.PackageNotFoundError:
            continue
    return found


def hardware() -> Hardware:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return Hardware(f"{platform.system()} {platform.machine()}", _processor(), cores, _memory_gb(), _accelerators())


def environment() -> dict[str, object]:
    """The `versions` and `hardware` that every result ends with."""
    return {"versions": versions(), "hardware": asdict(hardware())}


def agent_settings(config: AgentConfig, blind_judger: str | None = None) -> dict[str, object]:
    """What tells one agent's results from another's."""
    blind = blind_judger and public_name(blind_judger)
    return {"config": public_config(config), "weights": weights_stamp(config, blind_judger), "blind judger": blind}


def public_name(path_or_name: str) -> str:
    """A model or data set as a shared result should name it: a local path loses its folders."""
    path = Path(path_or_name)
    return path.resolve().name if path.is_absolute() or os.path.exists(path) else path_or_name  # noqa: PTH110


def public_config(config: AgentConfig) -> dict[str, Any]:
    """A config with no folders, and no server address, which can hold a password."""
    settings = config.model_dump(mode="json")
    settings["browser"]["origins"] = ["(an origin)"] * len(config.browser.origins)
    settings["map"] = {key: name and public_name(name) for key, name in settings["map"].items()}
    for model in filter(
        None, (section.get("model") for section in (settings, *settings.values()) if isinstance(section, dict))
    ):
        model.update({key: public_name(model[key]) for key in ("name", "adapter") if model[key]})
        model["base_url"] = model["base_url"] and "(a server)"
    return settings


def model_folders(config: AgentConfig) -> list[Path]:
    """The folders that the roles' models are named by, served or not."""
    names = (name for model in _models(config) for name in (model.name, model.adapter) if name)
    return [folder for name in names if os.path.isdir(folder := expanded(name))]  # noqa: PTH112


def _models(config: AgentConfig) -> list[ModelConfig]:
    return [*filter(None, (config.model, config.generator.model, config.judger.model, config.reflector.model))]


def weights_stamp(config: AgentConfig, other: str | None = None) -> list[Stamp]:
    """The stamps of every local model's files."""
    local = [model for model in _models(config) if not model.base_url]
    names = [other, *(model.name for model in local), *map(_adapter_of, local)]
    return [stamp for name in names if name for stamp in stamp_of_folder(expanded(name))]


def _adapter_of(model: ModelConfig) -> str | None:
    return model.adapter or (None if model.name and expanded(model.name).is_dir() else str(SHIPPED))


def _processor() -> str:
    try:
        lines = Path("/proc/cpuinfo").read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        lines = []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())


def _memory_gb() -> float | None:
    if not hasattr(os, "sysconf"):
        return None
    return round(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30, 1)


def _accelerators() -> tuple[str, ...]:
    torch = sys.modules.get("torch")
    if torch is None:
        return ()
    if torch.cuda.is_available():
        return tuple(torch.cuda.get_device_name(index) for index in range(torch.cuda.device_count()))
    return ("Apple MPS",) if torch.backends.mps.is_available() else ()
