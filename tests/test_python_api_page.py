"""The examples in docs/python-api.md run, and print what their comments say."""

import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[1] / "docs" / "python-api.md").read_text(encoding="utf-8")
SECTIONS = ["Session", "Replaying", "Writing a device", "Callbacks", "Replacing a role"]


@pytest.mark.parametrize("section", SECTIONS)
def test_an_example_prints_what_it_says(section, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    code = re.search(rf"(?s)## {section}\n.*?```python\n(.*?)```", PAGE)[1]
    exec(code, {})
    promised = re.findall(r"print\(.*\)  # (.*)", code)
    assert promised
    assert capsys.readouterr().out.splitlines()[-len(promised) :] == promised
