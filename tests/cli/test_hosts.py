"""The command in a process of its own, on a computer with no local extra and no UTF-8 locale."""

import json
import os
import subprocess
import sys

import pytest

from backtrack_agent.runs.log import read_events

LOCAL_EXTRA = ("torch", "numpy", "transformers", "peft", "accelerate", "safetensors", "huggingface_hub")
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
# The typed secret is checked where only the test can see it: on the phone.
SCRIPTED = """
import atexit
import backtrack_agent.agent.team as team
from backtrack_agent import ScriptedModel
from backtrack_agent.phone.system import Phone

replies = ['open "Contacts"', 'type "{{WORD}}" into "Search contacts"', "finish"]
team.load_model = lambda name, **options: ScriptedModel(replies)
typed, set_text = [], Phone.set_text
Phone.set_text = lambda phone, text: (typed.append(text), set_text(phone, text))
atexit.register(lambda: print(ascii(typed), file=sys.stderr))
"""


def backtrack(folder, *arguments, without=LOCAL_EXTRA, prelude="", **environment):
    code = f"import sys\nsys.modules.update(dict.fromkeys({without}))\n{prelude}\n"
    line = [sys.executable, "-c", f"{code}from backtrack_agent.cli.main import main\nmain()", *arguments]
    env = {**os.environ, **ASCII_LOCALE, **environment}
    return subprocess.run(line, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)


@pytest.mark.parametrize(("flag", "shown"), [("--help", "doctor"), ("--version", "backtrack-agent ")])
def test_starting_imports_nothing_heavy(tmp_path, flag, shown):
    done = backtrack(tmp_path, flag, without=(*LOCAL_EXTRA, "openai", "uiautomator2", "adbutils", "PIL", "lxml"))
    assert done.returncode == 0 and shown in done.stdout


def test_a_local_model_names_the_extra(tmp_path):
    done = backtrack(tmp_path, "run", "Open the settings", "--device", "virtual")
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and "backtrack-agent[local]" in done.stderr


def test_a_task_and_a_secret_in_any_language_arrive_whole(tmp_path):
    task = "搜索 {{WORD}} é"
    done = backtrack(tmp_path, "run", task, "--device", "virtual", "--json", prelude=SCRIPTED, WORD="pässwört9")
    assert done.returncode == 0, done.stderr
    assert read_events(tmp_path / json.loads(done.stdout)["run_dir"])[0].task == task
    assert done.stderr.splitlines()[-1] == ascii(["pässwört9"])
