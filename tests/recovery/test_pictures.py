"""Undo on an app that gives screenshots and no tree."""

import pytest
from PIL import ImageDraw

from backtrack_agent.screen import ocr
from backtrack_agent.screen.actions import Swipe, Tap
from backtrack_agent.screen.page import Page
from tests.painted import SIZE, needs_ocr, picture
from tests.recovery.strange import Strange, status_after

ROWS = ("Garden", "Night mode", "Hold it", "Small", "Large", "Cellar", "Attic", "Porch", "Shed", "Loft", "Hall")
PAGES = {"Garden": ("Garden", "Roses and ferns", "Pond"), "Hold it": ("Thank you", "It is yours", "Until noon")}


def row(name):
    return Tap(100, 170 + 100 * ROWS.index(name))


class Painted(Strange):
    def __init__(self):
        super().__init__({"_at": "", "_top": 0, "night": False, "size": "Small"}, None, None)

    def observe(self):
        state, top = self.state, 150 - self.state["_top"]
        lines = PAGES.get(state["_at"], ROWS)
        image = picture(*((words, 60, top + 100 * at) for at, words in enumerate(lines)))
        if not state["_at"]:
            draw, chosen = ImageDraw.Draw(image), top + 100 * ROWS.index(state["size"])
            draw.rectangle((400, top + 100, 470, top + 140), fill="teal" if state["night"] else "silver")
            draw.ellipse((10, chosen, 45, chosen + 35), fill="teal")
        return Page(SIZE, None, image, "com.example.game")

    def act(self, action):
        state = self.state
        if isinstance(action, Swipe):
            moved = action.y1 - action.y2
            state["_top"] = min(300, max(0, state["_top"] + moved - (10 if moved > 0 else -10)))
        elif isinstance(action, Tap) and not state["_at"]:
            name = ROWS[(action.y + state["_top"] - 130) // 100]
            state["_at"] = name if name in PAGES else ""
            state["night"] ^= name == "Night mode"
            state["size"] = name if name in ("Small", "Large") else state["size"]
        elif action.kind == "key":
            state["_at"] = ""


@needs_ocr
@pytest.mark.parametrize("mistake", [row("Garden"), row("Night mode"), row("Large"), Swipe(250, 700, 250, 500)])
def test_a_mistake_is_undone_by_the_picture(mistake):
    app = Painted()
    assert (status_after(app, mistake), app.state) == ("restored", app.first)


@needs_ocr
def test_a_receipt_is_read():
    assert status_after(Painted(), row("Hold it")) != "restored"


def test_a_page_that_cannot_be_read_is_not_claimed(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    assert status_after(Painted(), row("Garden")) != "restored"
