import os
import shlex
import subprocess
import tomllib

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from backtrack_agent import bundled
from backtrack_agent.cli.main import app
from backtrack_agent.errors import InputError
from backtrack_agent.train.config import load_recipe


def test_the_wheel_is_told_to_hold_every_bundled_folder():
    settings = tomllib.loads((bundled.ROOT / "pyproject.toml").read_text("utf-8"))
    included = settings["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    assert included == {name: f"backtrack_agent/bundled_files/{name}" for name in bundled.FOLDERS}


def test_a_recipe_is_found_by_name_unless_a_file_has_that_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert load_recipe("gui-owl-2b").dialect == "gui-owl-1.5"
    (tmp_path / "gui-owl-2b").write_text("{model: mine, data: d, out: o}")
    assert load_recipe("gui-owl-2b").model == "mine"
    with pytest.raises(InputError, match=r"No recipe 'owl'.*cpu-demo"):
        load_recipe("owl")


def test_examples_are_copied_and_overwrite_nothing(tmp_path):
    assert CliRunner().invoke(app, ["examples", str(tmp_path)]).exit_code == 0
    recipe = tmp_path / "training/cpu-demo.yaml"
    assert load_recipe(recipe) == load_recipe("cpu-demo") and (tmp_path / "data/tasks.yaml").is_file()
    recipe.write_text("edited")
    assert isinstance(CliRunner().invoke(app, ["examples", str(tmp_path)]).exception, InputError)
    assert recipe.read_text() == "edited"


@pytest.mark.parametrize(
    ("name", "arguments", "last"),
    [
        ("make_shipped_model.sh", [], "work/shipped"),
        ("make_shipped_model.sh", ["start"], "work/shipped"),
        ("tune_on_mobilegym.sh", ["http://127.0.0.1:1", "start"], "work/app-test"),
    ],
)
def test_each_command_of_a_training_script_parses_and_reads_what_an_earlier_one_wrote(tmp_path, name, arguments, last):
    (tmp_path / "work").mkdir()
    for program, body in {"backtrack": 'echo "$@"', "torchrun": 'shift 3; "$@"'}.items():
        (tmp_path / program).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / program).chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    script = [bundled.ROOT / "training" / name, *arguments]
    written = {"HuggingFaceTB/SmolVLM-256M-Instruct", "None", "start"}
    for line in subprocess.check_output(script, cwd=tmp_path, env=environment, text=True).splitlines():
        command, words = get_command(app), shlex.split(line)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        given = command.make_context("backtrack", words).params
        if command.name == "train":
            given = load_recipe(given["config"]).model_dump() | {key: value for key, value in given.items() if value}
        assert {str(given.get(key)) for key in ("model", "data", "results")} <= written
        written.add(str(given.get("out")))
    assert last in written
