"""What is asked of a release. `record.py` stores the answers of 0.1.0, and the tests compare today's with them."""

import inspect
import io
import json
import re
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from pathlib import Path
from unittest import mock

import typer

import backtrack_agent
from backtrack_agent import ScriptedModel
from backtrack_agent.cli.main import app, main

HERE = Path(__file__).parent
ARCHIVE = HERE / "stored-0.1.0.tar.xz"
KEYS = HERE / "keys-0.1.0.json.xz"
SAMPLES = HERE.parents[1] / "data" / "samples"

# The import paths that the manual of 0.1.0 shows, and the records that it says a role or a model is given.
DOCUMENTED = {
    "agent.roles": "Generator Verifier Judger Reflector Proposal Judgment Reflection Situation Attempt",
    "models.protocol": "Model Prompt Reply Usage",
    "models.scripted": "ScriptedModel",
    "phone.direct": "DirectDevice",
    "phone.tasks": "start_task TEMPLATES TaskInstance Checked",
    "screen.actions": "Finish describe",
}
SCRIPTED = ("--config", "scripted.yaml")
EVAL_TASKS = ("eval", "tasks", "--split", "test", "--ablation", "generator", "--ablation", "full", *SCRIPTED)
EVAL_EPISODES = ("eval", "episodes", "--data", "episodes", *SCRIPTED)
EVAL_MODULES = ("eval", "modules", "--data", "built", *SCRIPTED)
BUILD = ("data", "build", "virtual", "--episodes", 2, "--held-out-episodes", 1, "--picture-side", 64)


def finisher():
    return ScriptedModel(lambda prompt: "finish")


def corrects_itself():
    return ScriptedModel(['open "Clock"', 'open "Settings"', 'tap "Display"', "finish"], scores=[0.1, 0.9, 0.9, 0.9])


def backtrack(folder, *arguments, model=None, code=0):
    """Run a command in a folder, with a scripted model, and return its JSON."""
    out, err, line = io.StringIO(), io.StringIO(), ["backtrack", *map(str, arguments), "--json"]
    loading = mock.patch("backtrack_agent.agent.team.load_model", return_value=model or finisher())
    with chdir(folder), loading, mock.patch.object(sys, "argv", line), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as stop:
            assert code is None or stop.code == code, err.getvalue()
    return json.loads(out.getvalue() or "null")


def _demo(folder):
    replies = ['open "Settings"', 'tap "Display"', 'tap "Dark theme"', 'tap "Dark theme"', "finish"]
    return backtrack(folder, "demo", model=ScriptedModel(replies, scores=[0.9, 0.9, 0.1, 0.9, 0.9]))


def _predictions(benchmark, data, predictions):
    flags = ("--data", SAMPLES / data, "--predictions", SAMPLES / predictions, "--out", "new")
    return lambda folder: backtrack(folder, "eval", benchmark, *flags)


# Each runs in a copy of the stored folder. What it writes goes in `new`.
COMMANDS = {
    "run": lambda folder: backtrack(
        folder, "run", "Open the display settings", "--device", "virtual", "--out", "new", model=corrects_itself()
    ),
    "resume": lambda folder: backtrack(folder, "resume", "run-cut"),
    "report": lambda folder: backtrack(folder, "report", "run-finished"),
    "demo": _demo,
    "doctor": lambda folder: backtrack(folder, "doctor", "--device", "virtual", "--model", "./absent", code=None),
    "data inspect": lambda folder: backtrack(folder, "data", "inspect", "episodes"),
    "data build": lambda folder: backtrack(folder, *BUILD, "--out", "new"),
    "eval tasks": lambda folder: backtrack(folder, *EVAL_TASKS, "--limit", 2, "--out", "new"),
    "eval modules": lambda folder: backtrack(folder, *EVAL_MODULES, "--out", "new"),
    "eval episodes": lambda folder: backtrack(folder, *EVAL_EPISODES, "--out", "new"),
    "eval episodes --predictions": _predictions("episodes", "episodes", "episode_predictions.jsonl"),
    "eval auto-ui": _predictions("auto-ui", "aitz", "aitz_predictions.jsonl"),
    "eval recovery": lambda folder: backtrack(folder, "eval", "recovery", "--limit", 3, "--out", "new"),
}


def keys_of(value, path=""):
    """The path of every key. The items of a list count as one."""
    if isinstance(value, dict):
        return {found for key, item in value.items() for found in (f"{path}.{key}", *keys_of(item, f"{path}.{key}"))}
    return {found for item in value for found in keys_of(item, f"{path}[]")} if isinstance(value, list) else set()


def lines_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def json_keys(command, folder):
    """The keys that a command prints, and those of each JSON file that it writes."""
    found = keys_of(COMMANDS[command](folder), "stdout:")
    for path in (*folder.glob("new/*.json*"), *folder.glob("new/*/train.jsonl")):
        name = path.relative_to(folder / "new").as_posix()
        for row in lines_of(path) if path.suffix == ".jsonl" else [json.loads(path.read_bytes())]:
            found |= keys_of(row, f"{name}:{row.get('type', '')}")
    # Which libraries are installed is not the release's doing.
    return sorted(key for key in found if not re.search(r"\.versions\.", key))


def command_line(command=None, name="backtrack"):
    """Each command's flags, its arguments by place, and which of them must be given."""
    command = command or typer.main.get_command(app)
    arguments = [param for param in command.params if param.param_type_name == "argument"]
    spelled = {
        f"argument {arguments.index(param) + 1}" if param in arguments else flag: param.required
        for param in command.params
        for flag in (*param.opts, *param.secondary_opts)
    }
    found = {name: spelled}
    for word, child in getattr(command, "commands", {}).items():
        found |= command_line(child, f"{name} {word}")
    return found


def public_names():
    yield from (f"backtrack_agent:{name}" for name in backtrack_agent.__all__)
    yield from (f"backtrack_agent.{module}:{name}" for module, names in DOCUMENTED.items() for name in names.split())


def find(name):
    module, _, attributes = name.partition(":")
    found = import_module(module)
    for attribute in attributes.split("."):
        found = getattr(found, attribute)
    return found


def parameters(function):
    """As `name`, `name=` if it has a default, and with `*` in front if it is given by keyword only."""
    with suppress(TypeError, ValueError):
        listed = inspect.signature(function).parameters.values()
        named = (p for p in listed if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD))
        return ["*" * (p.kind is p.KEYWORD_ONLY) + p.name + "=" * (p.default is not p.empty) for p in named]
    return []


def signatures():
    found = {}
    for name in public_names():
        found[name] = parameters(thing := find(name))
        members = vars(thing) if inspect.isclass(thing) else ()
        public = (member for member in members if not member.startswith(("_", "model_")))
        found |= {f"{name}.{member}": parameters(getattr(thing, member)) for member in public}
    return found
