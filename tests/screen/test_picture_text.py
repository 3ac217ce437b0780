import socket

import pytest

from backtrack_agent import Session
from backtrack_agent.checks import run_checks
from backtrack_agent.devices.masked import MaskedDevice
from backtrack_agent.devices.secrets import Secrets
from backtrack_agent.screen import ocr
from backtrack_agent.screen.actions import Tap
from backtrack_agent.screen.compare import compare, opaque_areas
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.picture_text import compare_by_reading, lines_in, text_at, with_picture_text
from tests import pages
from tests.painted import needs_ocr, painted, picture

pytestmark = needs_ocr
TITLE, CANCEL, PAY = ("Your basket", 30, 80), ("Cancel", 40, 800), ("Pay now", 330, 800)


class Still:
    name, kind, snapshots = "still", "virtual", None

    def __init__(self, page):
        self.page = page

    def observe(self):
        return self.page

    def act(self, action):
        pass

    def apps(self):
        return ()


@pytest.fixture
def lines_read(monkeypatch):
    read, real = [], ocr._read_line
    monkeypatch.setattr(ocr, "_read_line", lambda image: read.append(real(image)) or read[-1])
    return read


def test_a_page_with_no_tree_is_read_with_no_network(monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    ocr.load.cache_clear()
    page = painted(("9:41", 10, 5), TITLE, CANCEL, PAY)
    read = with_picture_text(page)
    assert [e.name for e in read.elements if e.role == "text"] == ["Your basket", "Cancel", "Pay now"]
    assert (read.title, read.package, opaque_areas(read)) == ("Your basket", "com.example.game", [page.bounds])
    assert page.tree is None and not page.elements


def test_only_the_words_round_a_tap_are_read_and_only_once(lines_read):
    page = painted(TITLE, CANCEL, PAY)
    for _ in range(2):
        assert [line.text for line in text_at(page, 460, 820)] == ["Pay now"]
    assert text_at(page, 250, 500) == [] and len(lines_read) == 1


def test_only_the_lines_that_changed_are_read(lines_read):
    before = painted(TITLE, ("Likes 12", 30, 300), ("Old draft", 30, 400), PAY)
    after = painted(TITLE, ("Likes 13", 30, 300), ("Message sent", 30, 500), PAY)
    assert [change.kind for change in compare(before, after).details] == ["pixels"] and not lines_read
    assert compare_by_reading(before, after).changes[1:] == [
        '"Likes 12" changed to "Likes 13"',
        '"Old draft" disappeared',
        '"Message sent" appeared',
    ]
    assert len(lines_read) == 4


def test_a_line_that_only_moved_is_no_change_of_text():
    diff = compare_by_reading(painted(TITLE, ("Milk", 30, 300)), painted(TITLE, ("Milk", 30, 420)))
    assert [change.kind for change in diff.details] == ["pixels"]


def test_a_canvas_is_read_and_the_rest_of_its_page_is_not():
    shot = picture(("Not in the canvas", 30, 110), ("Buy coins", 100, 900), size=pages.SIZE)
    canvas = pages.view("android.view.SurfaceView", (0, 400, 1000, 2000), clickable=True)
    read = with_picture_text(pages.page(pages.label("Shop"), canvas, picture=shot))
    assert [e.name for e in read.elements if e.role == "text"] == ["Shop", "Buy coins"]
    plain = pages.page(pages.label("Shop"), pages.button("OK"), picture=lambda: pytest.fail("decoded"))
    assert with_picture_text(plain) is plain and text_at(plain, 500, 350) == []


def test_a_real_chinese_screenshot_is_read(real):
    page = Page.load(real / "mobile3m" / "qqmusic_home.png")
    assert {"首页", "雷达", "社区", "我的", "你的私荐歌单"} <= {line.text for line in lines_in(page)}


@pytest.mark.parametrize("exposed", [False, True])
@pytest.mark.parametrize(
    "shown",
    [
        [("Code: 482913", 30, 300)],
        [("Your code is 4829", 30, 300), ("13", 30, 340)],
        [(digit, 30 + 75 * at, 300) for at, digit in enumerate("482913")],
    ],
)
def test_a_painted_secret_is_hidden_and_other_lines_stay_legible(shown, exposed):
    device = MaskedDevice(Still(painted(TITLE, *shown, PAY)), Secrets({"CODE": "482913"}), exposed)
    page = device.observe()
    assert page.tree is None
    assert page.screenshot.crop((0, 290, 500, 380)).convert("L").getextrema()[0] > 100
    assert {"Your basket", "Pay now"} <= {line.text for line in lines_in(page)}


def test_nothing_stays_legible_if_the_secret_is_in_a_script_that_cannot_be_read():
    device = MaskedDevice(Still(painted(TITLE, PAY)), Secrets({"S": "секрет"}), exposed=True)
    assert device.observe().screenshot.convert("L").getextrema()[0] > 100


def test_without_the_extra_nothing_is_read_and_the_fix_is_given_once(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    page, events = painted(TITLE, PAY), []
    assert with_picture_text(page) is page and text_at(page, 380, 815) == []
    with Session(Still(page), on_event=events.append) as session:
        session.act(Tap(250, 500))
        session.act(Tap(250, 600))
    (note,) = [event.note for event in events if event.type == "acted" and event.note]
    assert "backtrack-agent[ocr]" in note and not page.notes
    check = next(check for check in run_checks("virtual") if check.name == "ocr extra")
    assert check.status == "warning" and "backtrack-agent[ocr]" in check.detail
