"""Flags that several commands share, and the config that they add up to."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from backtrack_agent.errors import InputError

if TYPE_CHECKING:
    from backtrack_agent.agent.config import AgentConfig

DeviceFlag = Annotated[
    str | None,
    typer.Option(
        "--device",
        metavar="SERIAL|virtual|recorded:DIR|web:URL|mobilegym:URL",
        help="By default, the only device attached.",
    ),
]
ModelFlag = Annotated[
    str | None, typer.Option("--model", metavar="HUB_ID|DIR|NAME", help="A hub id, a folder, or a served model's name.")
]
BaseUrlFlag = Annotated[str | None, typer.Option("--base-url", metavar="URL", help="An OpenAI-compatible server.")]
DialectFlag = Annotated[
    str | None, typer.Option("--dialect", metavar="NAME", help="The model's reply syntax, if its name does not tell.")
]
PromptFlag = Annotated[
    Path | None, typer.Option("--prompt", metavar="FILE", help="Other words for the prompt, such as the model's own.")
]
ApiKeyEnvFlag = Annotated[
    str | None, typer.Option("--api-key-env", metavar="NAME", help="The variable that holds the server's key.")
]
ConfigFlag = Annotated[str | None, typer.Option("--config", metavar="FILE", help="A YAML file or a preset's name.")]
MapFlag = Annotated[
    Path | None, typer.Option("--map", metavar="DIR", help="What `explore` wrote, a recorded app, or several.")
]
AblationFlag = Annotated[
    str | None,
    typer.Option(
        "--ablation",
        metavar="NAME",
        help="generator, verifier, judger, reflector, paper, full, simulated, or rewind-no-device|context|lessons.",
    ),
]


def agent_config(
    config: str | None = None,
    model: str | None = None,
    base_url: str | None = None,
    dialect: str | None = None,
    ablation: str | None = None,
    base: "AgentConfig | None" = None,
    *,
    prompt: Path | None = None,
    api_key_env: str | None = None,
    maps: Path | None = None,
) -> "AgentConfig":
    """The file's settings over `base` or the defaults, with the flags on top."""
    from backtrack_agent.agent.config import ablated, load_config
    from backtrack_agent.prompting.templates import read_template

    template = None if prompt is None else read_template(prompt).model_dump()
    flags = {"name": model, "base_url": base_url, "dialect": dialect, "prompt": template, "api_key_env": api_key_env}
    given = {key: value for key, value in flags.items() if value is not None}
    settings = load_config(config, base).updated({"model": given}, "The flags")
    if maps is not None:
        settings = settings.updated({"map": {"path": str(maps)}}, "The flags")
    return ablated(settings, ablation) if ablation else settings


def secrets_in_environment(names: list[str]) -> dict[str, str]:
    """The values for the `--secret` flags."""
    from backtrack_agent.textfiles import from_system

    if unset := next((name for name in names if not os.environ.get(name, "").strip()), None):
        # The name is not repeated, since it may be the value itself.
        raise InputError(
            f"--secret number {names.index(unset) + 1} names no environment variable that is set. "
            "Put the value in one, and give its name."
        )
    return {name: from_system(os.environ[name], f"The secret {name}") for name in names}
