"""From a name to a model. Nothing heavy is imported until it is known which back end is wanted."""

import os
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from backtrack_agent.errors import InputError, missing_extra
from backtrack_agent.models.dialects.names import dialect_named, dialect_of_model
from backtrack_agent.models.protocol import Model, PromptVersion
from backtrack_agent.textfiles import expanded

DEFAULT_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
DEFAULT_PHONE_MODEL = "mPLUG/GUI-Owl-1.5-2B-Instruct"

_LOCAL_EXTRA = ("torch", "transformers", "peft", "safetensors")


def load_model(
    name: str | os.PathLike[str] | None = None,
    *,
    base_url: str | None = None,
    dialect: str | None = None,
    adapter: str | os.PathLike[str] | None = None,
    device: str | None = None,
    ranks: bool | None = None,
    api_key_env: str = "OPENAI_API_KEY",
    timeout: float = 120.0,
    retries: int = 3,
    prompt_version: PromptVersion | None = None,
    temperature: float = 0,
    extra_body: Mapping[str, Any] | None = None,
) -> Model:
    """A hub id or a folder, loaded in this process; or with `base_url`, a model on an OpenAI-compatible server.

    With no name it is `DEFAULT_MODEL`, or the one model that the server lists. A download says its size on stderr
    before it starts. `adapter`, `device` and `ranks` are for a local model; those after them are for a served one.
    """
    source = None if name is None else os.fspath(name)
    if source is not None and not source.strip():
        raise InputError("The model's name is empty. Give a hub id, a folder or a served name, or leave it out.")
    if source and "://" in source:
        raise InputError("The model's name is a URL. Give a server's address with --base-url, or a hub id.")
    if dialect is not None:
        dialect_named(dialect)
    if base_url is None and (prompt_version or temperature or extra_body):
        raise InputError("Only a served model takes prompt_version, temperature or extra_body. Leave them out.")
    if base_url is None:
        return _local(source or DEFAULT_MODEL, dialect, None if adapter is None else os.fspath(adapter), device, ranks)
    if adapter is not None or device is not None or ranks:
        raise InputError("A served model takes no adapter, device or ranks. Leave them out, or leave out --base-url.")
    return _served(
        source,
        base_url,
        dialect=dialect,
        api_key_env=api_key_env,
        timeout=timeout,
        retries=retries,
        prompt_version=prompt_version,
        temperature=temperature,
        extra_body=extra_body,
    )


def _served(name: str | None, base_url: str, **options: Any) -> Model:
    from backtrack_agent.models.local.manifest import is_export
    from backtrack_agent.models.served.exported import ExportedModel
    from backtrack_agent.models.served.model import ServedModel

    if name is None or not is_export(name):
        model = ServedModel(name, base_url, **options)
        # A server on this machine lists a folder that it serves by its path.
        if not is_export(name := model.name):
            return model
        model.close()
    return ExportedModel(name, base_url, **options)


def require_local_extra(what: str, *more_packages: str) -> None:
    if any(find_spec(package) is None for package in (*_LOCAL_EXTRA, *more_packages)):
        raise missing_extra("local", what)


def _local(source: str, dialect: str | None, adapter: str | None, device: str | None, ranks: bool | None) -> Model:
    # Checked here too, so that a slip in a path is reported before the seconds that importing torch takes.
    if (source.startswith((".", "~")) or source.count("/") != 1 or Path(source).is_absolute()) and not _is_folder(
        source
    ):
        raise InputError(
            f"There is no model folder {source}. Give a folder, a hub id such as {DEFAULT_MODEL}, "
            "or --base-url for a served model."
        )
    require_local_extra("A model that is not served (--base-url)")
    from backtrack_agent.models.local.manifest import is_trained_folder

    if dialect is None:
        # A trained folder records its own dialect, whatever it is called.
        is_trained = any(is_trained_folder(expanded(folder)) for folder in (source, adapter) if folder)
        dialect = "native" if is_trained else dialect_of_model(source).name
    from backtrack_agent.models.local.model import LocalModel

    return LocalModel(source, adapter=adapter, dialect=dialect, device=device, ranks=ranks)


def _is_folder(source: str) -> bool:
    try:
        return expanded(source).is_dir()
    except (OSError, RuntimeError):
        return False
