"""Changes, read-only sessions and taking back, on apps that show little of what they store."""

import pytest
from PIL import Image, ImageDraw

from backtrack_agent import Session, undo_run
from backtrack_agent.screen.actions import Tap
from tests.pages import button, label, page, rows, view
from tests.recovery.strange import Strange


def flag(is_on):
    def draw(s):
        picture = Image.new("RGB", (360, 720), "white")
        if s["on"]:
            ImageDraw.Draw(picture).ellipse((15, 123, 57, 165), fill="red")
        icon = view("ImageButton", (0, 300, 200, 500), description="Flag", clickable=True)
        return page(label("Letter"), icon, picture=picture)

    return Strange({"on": is_on}, draw, lambda s, what: what == "Flag" and {"on": not s["on"]})


def first_like():
    return Strange(
        {"on": False},
        lambda s: (label("Clip"), button("Like"), *[label("1", 400)] * s["on"]),
        lambda s, what: what == "Like" and {"on": not s["on"]},
    )


@pytest.mark.parametrize("app", [flag(False), first_like()])
def test_read_only_undoes_a_toggle_that_barely_shows(app):
    outcome = Session(app, read_only=True).act(Tap(100, 350))
    assert (outcome.undone.status, app.is_as_at_first) == ("restored", True)


def test_a_red_icon_is_known_again_from_the_logs_picture(tmp_path):
    app = flag(True)
    with Session(app, out=tmp_path) as session:
        session.act(Tap(100, 350))
    assert (undo_run(app, session.run_dir).status, app.is_as_at_first) == ("restored", True)


def test_a_first_row_that_did_not_come_back_is_still_listed():
    app = Strange(
        {"left": ("Kim", "Lee", "Ann", "Bo")},
        lambda s: (label("Requests"), rows(s["left"])),
        lambda s, what: what == "Kim" and {"left": s["left"][1:]},
    )
    session = Session(app)
    session.act('tap "Kim"')
    assert session.undo().status == "diverged"
    assert [change.old for change in session.changes() if change.kind == "deleted"] == ["Kim"]
