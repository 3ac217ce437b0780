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


def test_each_command_of_the_shipped_models_script_parses_and_reads_what_an_earlier_one_wrote(tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "backtrack").write_text('#!/bin/sh\necho "$@"\n')
    (tmp_path / "backtrack").chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    script = bundled.ROOT / "training/make_shipped_model.sh"
    written = {"HuggingFaceTB/SmolVLM-256M-Instruct", "None"}
    for line in subprocess.check_output([script], cwd=tmp_path, env=environment, text=True).splitlines():
        command, words = get_command(app), shlex.split(line)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        given = command.make_context("backtrack", words).params
        given = load_recipe(given["config"]).model_dump() if command.name == "train" else given
        assert {str(given.get(key)) for key in ("model", "data", "results")} <= written
        written.add(str(given.get("out")))
    assert "work/cpu-demo-6" in written
