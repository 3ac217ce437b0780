"""Small pages for the tests of prompts, dialects and roles."""

from PIL import Image

from backtrack_agent.models.situation import Attempt
from backtrack_agent.screen.actions import describe
from backtrack_agent.screen.candidates import candidates
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node

KINDS = {
    "text": ("TextView", {}),
    "button": ("Button", {"clickable": True}),
    "field": ("EditText", {"clickable": True, "editable": True}),
    "on": ("Switch", {"clickable": True, "checkable": True, "checked": True}),
    "off": ("Switch", {"clickable": True, "checkable": True}),
}


def make_page(title, *rows, size=(540, 1200), picture=True):
    """A title above a list. A row is a button's label, or a pair of one of `KINDS` and its words."""
    width, height = size
    step = max(1, height // max(12, len(rows) + 1))
    nodes = []
    for at, row in enumerate(rows, 1):
        kind, words = ("button", row) if isinstance(row, str) else row
        name, flags = KINDS[kind]
        shown = {"hint" if kind == "field" else "text": words}
        nodes.append(Node(f"android.widget.{name}", Rect(0, at * step, width, (at + 1) * step), **shown, **flags))
    heading = Node("android.widget.TextView", Rect(0, 0, width, step), text=title)
    rows = Node("android.widget.ScrollView", Rect(0, step, width, height), tuple(nodes), scrollable=True)
    root = Node("android.widget.FrameLayout", Rect(0, 0, *size), (heading, rows), package="com.example.settings")
    return Page(size, (root,), Image.new("RGB", size, "white") if picture else None)


def settings(**options):
    rows = "Display", "Sound", ("off", "Wi-Fi"), ("field", "Search"), "Edit", "Edit", ("text", "Version 14.2")
    return make_page("Settings", *rows, **options)


def sound():
    return make_page("Sound", "Ringtone", ("on", "Vibrate"))


def offered(page, words):
    return next(action for action in candidates(page) if describe(action).startswith(words))


def judged_wrong(page, words='tap "Sound"'):
    outcome = sound()
    return Attempt(offered(page, words), outcome, compare(page, outcome), score=0.1, objection="the judger scored 0.10")
