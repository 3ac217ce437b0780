"""Each command that stores as it goes ends with one line and exit code 2, and then finishes what it began."""

import json
import sys

import pytest

from backtrack_agent import ScriptedModel
from backtrack_agent.cli.main import main
from tests.datasets import apps
from tests.datasets.build.toy import build_from, toy_episodes
from tests.full_disk import files_limited_to

COMMANDS = {
    "tasks": ("eval tasks --limit 2 --ablation generator", 3000, "tasks"),
    "recovery": ("eval recovery --limit 6 --workers 2", 4000, "arms"),
    "mobile3m": ("eval mobile3m --data graph --ablation generator", 3000, "overall"),
    "modules": ("eval modules --data built --split validation --workers 2", 3000, "generator"),
    "build": ("data build virtual --episodes 2 --held-out-episodes 0 --picture-side 64", 60_000, "digest"),
}


@pytest.fixture
def backtrack(tmp_path, monkeypatch, capsys):
    def run(line):
        monkeypatch.setattr(sys, "argv", ["backtrack", *line.split(), "--json"])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    apps.write_mobile3m(tmp_path / "graph")
    build_from(toy_episodes(1, 12), tmp_path / "built")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("backtrack_agent.agent.team.load_model", lambda *_, **__: ScriptedModel(lambda _: "finish"))
    return run


@pytest.mark.parametrize(("command", "size", "figure"), COMMANDS.values(), ids=COMMANDS)
def test_a_disk_that_fills_up(backtrack, tmp_path, command, size, figure):
    whole = json.loads(backtrack(f"{command} --out whole")[1])
    with files_limited_to(size):
        code, out, err = backtrack(f"{command} --out out")
    assert (code, out, err.count("Error: ")) == (2, "", 1)
    assert err.splitlines()[-1].startswith("Error: Cannot write")
    assert any((tmp_path / "out").rglob("*.jsonl")), "it was stopped after it had begun"
    assert json.loads(backtrack(f"{command} --out out")[1])[figure] == whole[figure]


@pytest.mark.parametrize("command", [command for command, *_ in COMMANDS.values()], ids=COMMANDS)
def test_a_folder_that_cannot_be_made(backtrack, tmp_path, command):
    (tmp_path / "file").touch()
    code, _, err = backtrack(f"{command} --out file/out")
    assert (code, len(err.splitlines())) == (2, 1)
    assert err.startswith("Error: Cannot write")
