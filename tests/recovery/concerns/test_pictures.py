import pytest

from backtrack_agent.recovery.guard import Guard
from backtrack_agent.screen import ocr
from backtrack_agent.screen.actions import Key, Swipe, Tap
from backtrack_agent.screen.page import Page
from tests.pages import SIZE, button, page, view
from tests.painted import needs_ocr, painted, picture

concern = Guard("deny").concern
SHOP = (("Your basket", 30, 100), ("Gift wrap", 30, 400), ("Pay now", 300, 800))


@needs_ocr
def test_the_words_at_a_tap_are_read():
    shop = painted(*SHOP)
    assert "Pay now" in concern(shop, Tap(350, 815))
    assert concern(shop, Tap(80, 415)) is None
    assert concern(shop, Tap(300, 415)) is None


@needs_ocr
def test_a_wide_entry_goes_by_the_words_at_its_start():
    menu = painted(("Delete", 30, 300), ("Rename", 30, 380))
    assert "Delete" in concern(menu, Tap(300, 315))
    assert concern(menu, Tap(300, 395)) is None


@needs_ocr
def test_a_painted_ok_goes_by_its_page():
    asking = painted(("Delete this album?", 30, 300), ("Cancel", 60, 600), ("OK", 380, 600))
    assert "delete" in concern(asking, Tap(400, 615))
    assert concern(asking, Tap(100, 615)) is None


@needs_ocr
def test_a_painted_slider():
    assert concern(painted(("Slide to pay", 180, 800)), Swipe(40, 815, 460, 815))
    assert concern(painted(*SHOP), Swipe(40, 415, 460, 415)) is None


@needs_ocr
def test_an_icon_just_above_painted_keys_may_send():
    chat = painted(("On my way", 30, 600), ("q w e r t y u i o p", 100, 700))
    assert "may send" in concern(chat, Tap(470, 615))


@needs_ocr
def test_a_page_with_no_words_cannot_be_read():
    assert "cannot read this page" in concern(painted(), Tap(250, 500))


def test_without_the_extra_it_says_so_and_holds_all_but_scrolling_and_back(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    shop = painted(*SHOP)
    assert concern(shop, Tap(80, 415)) == "the guard cannot read this page without the ocr extra"
    assert concern(shop, Swipe(40, 815, 460, 815)) and concern(shop, Key("enter"))
    assert concern(shop, Swipe(250, 800, 250, 200)) is None and concern(shop, Key("back")) is None
    assert "no screenshot" in concern(Page(SIZE), Tap(1, 1))


def test_nothing_is_read_where_the_tree_has_the_words(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: True)
    monkeypatch.setattr(ocr, "read_lines", lambda *_: pytest.fail("the picture was read"))
    game = page(button("Menu"), view("android.view.SurfaceView", (0, 400, *SIZE)), picture=picture(size=SIZE))
    assert concern(game, Tap(500, 350)) is None
    with pytest.raises(pytest.fail.Exception):
        concern(game, Tap(500, 900))
