import json
import sys

import pytest

from backtrack_agent import ScriptedModel
from backtrack_agent.cli.main import main


class Command:
    """`backtrack eval tasks`, through its entry point, with a scripted model."""

    def __init__(self, monkeypatch, capsys, folder):
        self._monkeypatch, self._capsys = monkeypatch, capsys
        self.folder, self.models = folder, []
        self.make_model = lambda: ScriptedModel(lambda prompt: "finish")
        self.config = folder.parent / "config.yaml"
        self.config.write_text("screenshots: false\n", encoding="utf-8")
        monkeypatch.setattr("backtrack_agent.agent.team.load_model", self._load)

    def _load(self, name, **options):
        self.models.append(self.make_model())
        return self.models[-1]

    def run(self, *flags):
        usual = ("--out", self.folder, *(() if "--summary" in flags else ("--config", self.config)))
        self._monkeypatch.setattr(sys, "argv", ["backtrack", "eval", "tasks", *map(str, (*usual, *flags))])
        with pytest.raises(SystemExit) as ended:
            main()
        self.out, self.err = self._capsys.readouterr()
        return ended.value.code

    def json(self, *flags):
        assert self.run(*flags, "--json") == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    return Command(monkeypatch, capsys, tmp_path / "out")
