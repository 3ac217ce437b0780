"""A real kill of `backtrack run`, which leaves the process no chance to tidy up."""

import os
import subprocess
import sys
import threading

from tests.devices.android import attached

served = attached.served
SECRET = "hunter2-hunter2"
MAIN = """
import sys
import backtrack_agent.agent.team as team
from backtrack_agent import ScriptedModel
from backtrack_agent.cli.main import main

reply = 'type "{{WORD}}" into "Search contacts"' if sys.argv[1] == "run" else "give up"
team.load_model = lambda name, **options: ScriptedModel(lambda prompt: reply)
main()
"""


def test_a_secret_that_was_being_pasted_leaves_the_clipboard_when_the_run_is_resumed(served, tmp_path, monkeypatch):
    phone, pasting, killed = served.phone, threading.Event(), threading.Event()
    phone.launch("com.android.contacts")
    phone.clock.sleep(1)
    served.faults.set_text_refused = True
    monkeypatch.setattr(phone, "paste", lambda text: (pasting.set(), killed.wait(60)))
    line, env = [sys.executable, "-c", MAIN], {**os.environ, "WORD": SECRET, "TMPDIR": str(tmp_path)}
    options = {"cwd": tmp_path, "env": env, "stdin": subprocess.DEVNULL}
    with subprocess.Popen([*line, "run", "Search for {{WORD}}", "--out", "log"], **options) as run:
        reached = pasting.wait(120)
        run.kill()
    killed.set()
    assert reached and phone.clipboard == SECRET

    folder = next(tmp_path.rglob("events.jsonl")).parent
    resumed = subprocess.run([*line, "resume", folder], capture_output=True, text=True, **options)
    assert phone.clipboard == "" and "Error" not in resumed.stderr, resumed.stderr
