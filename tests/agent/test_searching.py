"""Looking for something in an app whose list starts at its top after Back, and whose flings end at other places."""

import pytest

from backtrack_agent import ScriptedModel
from backtrack_agent.recovery.finding import same_try
from backtrack_agent.runs.log import read_events
from backtrack_agent.screen.actions import Swipe, describe
from backtrack_agent.screen.compare import compare
from tests.pages import button, label, page, rows
from tests.recovery.rig import named
from tests.recovery.strange import Strange
from tests.toy import run_on

NAMES = [f"Item {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]
DOWN, BACK, ROW = "scroll down", "press back", 'tap "Item E"'


def sections():
    flings = iter(range(300, 1000, 70))

    def draw(s):
        return label(s["_open"] or "All"), rows([f"{s['_open']} {name}".strip() for name in NAMES], s["_by"])

    def react(s, what):
        if isinstance(what, Swipe):
            dragged = what.y1 - what.y2
            return {"_by": s["_by"] + (next(flings) if what.seconds < 1 else dragged - (22 if dragged > 0 else -22))}
        return {"_open": "" if what == "back" else what, "_by": 0}

    return Strange({"_open": "", "_by": 0}, draw, react)


def test_a_page_that_was_looked_through_and_left_is_blamed_and_not_opened_again(tmp_path):
    app = sections()
    model = ScriptedModel([DOWN, ROW, DOWN, BACK, DOWN, ROW, "finish"], scores=[0.9, 0.9, 0.6, 0.7, 0.6, 0.9])
    events = read_events(run_on(app, model, tmp_path).run_dir)
    assert [describe(event.action) for event in events if event.type == "rewound"] == [ROW]
    assert app.touched.count("Item E") == 1


def test_a_rejected_row_stays_rejected_after_a_scroll(tmp_path):
    app = sections()
    model = ScriptedModel([ROW, DOWN, ROW, "finish"], scores=[0.01, 0.9, 0.9, 0.9], advice=lambda _: "Look further.")
    assert run_on(app, model, tmp_path).status == "completed"
    assert app.touched.count("Item E") == 1


@pytest.mark.parametrize(
    ("step", "names", "is_same"),
    [(ROW, NAMES, True), (ROW, [*NAMES[:3], *NAMES[4:]], False), ('tap "Accept"', NAMES, False), (DOWN, NAMES, False)],
)
def test_only_a_row_of_a_list_that_is_otherwise_unchanged_is_the_same_try(step, names, is_same):
    then = page(label("Terms"), rows(NAMES), button("Accept", 1700))
    now = page(label("Terms"), rows(names, 130), button("Accept", 1700))
    assert same_try(named(then, step), then, now, compare(then, now)) == (named(now, step) if is_same else None)
