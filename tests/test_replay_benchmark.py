"""The judges of `eval/replay.py` can fail a replay."""

import runpy
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

from backtrack_agent.flows.reading import parse_flow
from backtrack_agent.phone.tasks import start_task


def favouring(name):
    text = f"version: 1\nsteps: [open: Contacts, tap: {name}, tap: Add to favorites, shows: Remove from favorites]"
    return parse_flow(text, "flow")


def test_a_wrong_record_and_a_hopeless_phone_are_told_from_a_success():
    bench = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "eval/replay.py")))
    task = start_task("favorite_contact", 1)
    contacts = task.phone.state.store["contacts"]
    wanted = contacts[bench.subject_of(task).id]["name"]
    other = next(row["name"] for row in contacts.values() if not row["favorite"] and row["name"] != wanted)
    run = bench.Recorded(task.name, task.seed, favouring(wanted), None, 0)
    right, wrong = bench.measure(run, bench.SOUND), bench.measure(replace(run, flow=favouring(other)), bench.SOUND)
    assert (right.status, right.success, right.wrong_record) == ("passed", True, False)
    assert (wrong.status, wrong.success, wrong.wrong_record) == ("passed", False, True)
    assert {bench.measure(run, flaw).status for flaw in bench.HOPELESS} == {"failed"}
    with bench.other_phone(run) as moved:
        assert moved.phone.size != task.phone.size
        assert moved.phone.frame().dark != task.phone.frame().dark
