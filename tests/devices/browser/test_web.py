import asyncio

import pytest

from backtrack_agent import Agent, DeviceError, ScriptedModel, Session, compare, connect
from backtrack_agent.devices.browser.settings import BrowserSettings
from backtrack_agent.errors import ActionRefused
from backtrack_agent.screen.actions import Key, OpenApp, Tap, TypeText
from tests.devices.browser.serving import do, named, offered, served, texts


def typed(device, field, text, **options):
    device.act(TypeText(text, named(device.observe(), field).bounds.center, **options))
    return device.observe()


@pytest.mark.parametrize("text", ["Grace Hopper", "é你好😀", "a\"b'); alert(1); //", ""])
def test_typing_replaces_what_a_field_holds(visit, text):
    assert named(typed(visit("aria.html"), "Full name", text), "Full name").value == text


def test_typing_can_append_and_submit(visit):
    assert "Submitted Ada King" in texts(typed(visit("aria.html"), "Full name", " King", clear=False, submit=True))


def test_a_line_break_is_text_and_does_not_submit(visit):
    device = visit("aria.html")
    assert named(typed(device, "About you", "one\ntwo"), "About you").value == "one\ntwo"
    assert "Nothing has happened" in texts(typed(device, "Full name", "one\ntwo"))


def test_a_date_field_takes_an_iso_date(visit):
    assert named(typed(visit("aria.html"), "Birthday", "1815-12-10"), "Birthday").value == "1815-12-10"


def test_typing_with_no_field_in_focus_is_refused(visit):
    with pytest.raises(ActionRefused, match="No text field"):
        visit("plain.html").act(TypeText("x"))


def test_a_native_menu_of_options_can_be_seen_and_chosen_from(visit):
    assert 'tap "Colour, Green"' in offered(do(visit("aria.html"), 'tap "Colour, Red"', 'tap "Green"'))


def test_a_choice_from_a_native_menu_is_one_change_and_is_undone(visit):
    with Session(visit("aria.html")) as session:
        mark = session.checkpoint()
        assert session.act('tap "Colour, Red"').page.is_dialog
        session.act('tap "Green"')
        assert [change.words for change in session.changes()] == ['"Colour, Red" changed to "Colour, Green"']
        assert session.undo(mark).status == "restored"
        assert 'tap "Colour, Red"' in offered(session.page)


@pytest.mark.parametrize("opener", ["Colour, Red", "Sign out"])
def test_back_closes_a_menu_or_a_modal_dialog_and_stays_on_the_page(visit, opener):
    device = visit("aria.html")
    before = do(device)
    assert do(device, f'tap "{opener}"').is_dialog
    assert compare(before, do(device, "press back")).same


def test_taps_long_presses_and_delegated_rows(visit):
    device = visit("plain.html")
    assert "Tapped" in texts(do(device, 'tap "Hold me"'))
    assert "Held" in texts(do(device, 'long press "Hold me"'))
    assert "Chose Pear" in texts(do(device, 'tap "Pear"'))


def test_a_swipe_scrolls_the_list_and_nothing_else(visit):
    device = visit("plain.html")
    before = do(device)
    (change,) = compare(before, do(device, "scroll down")).details
    assert change.kind == "scroll" and change.shift[1] < -200


def test_a_confirm_is_a_dialog_that_nobody_answers_for_the_agent(visit):
    device = visit("aria.html")
    page = do(device, 'tap "Close account"')
    assert (page.is_dialog, page.question) == (True, "Delete this account?")
    assert "Kept" in texts(do(device, "press back"))
    assert "Gone" in texts(do(device, 'tap "Close account"', 'tap "OK"'))


def test_a_prompt_takes_text(visit):
    device = visit("aria.html")
    do(device, 'tap "Nickname"')
    device.act(TypeText("Countess"))
    assert "Hello Countess" in texts(do(device, 'tap "OK"'))


def test_settling_waits_for_a_slow_request_and_the_timer_after_it(visit):
    assert "Loaded" in texts(do(visit("links.html"), 'tap "Load"'))


def test_back_restart_and_opening(site):
    with connect(f"web:{site.url}/links.html") as device:
        first = do(device)
        second = do(device, 'tap "Account"')
        assert second.title == "Account" and not compare(first, second).same_screen
        assert compare(first, do(device, "press back")).same
        assert compare(first, do(device, "press back")).same
        assert do(device, 'tap "Count"', 'tap "Account in a new tab"').title == "Account"
        device.restart(first.package)
        assert compare(first, do(device, "press back")).same
        assert "Count 2" in texts(do(device, 'tap "Count"'))
        for action in (Key("home"), OpenApp("Maps"), Tap(5000, 10)):
            with pytest.raises(ActionRefused):
                device.act(action)
    with pytest.raises(DeviceError, match="closed"):
        device.observe()


@pytest.mark.parametrize("link", ["Elsewhere", "Elsewhere in a new tab", "Elsewhere by a redirect"])
def test_it_stays_on_its_origin(visit, link):
    with served() as other:
        page = do(visit(f"links.html?other={other.url}"), f'tap "{link}"')
        assert (page.title, other.asked) == ("Links", [])
        assert other.url in page.notes[0]


def test_it_may_go_to_an_origin_that_the_settings_name(site):
    with served() as other:
        settings = BrowserSettings(origins=(other.url + "/",))
        with connect(f"web:{site.url}/links.html?other={other.url}", browser=settings) as device:
            assert do(device, 'tap "Elsewhere by a redirect"').title == "Kitchen"


def test_with_the_tree_withheld_a_page_is_its_picture(site):
    with connect(f"web:{site.url}/plain.html", browser=BrowserSettings(tree=False, scale=1)) as device:
        before = device.observe()
        device.act(Tap(100, 80))
        after = device.observe()
    assert (before.tree, before.elements, before.screenshot.size) == (None, (), (360, 800))
    assert [change.kind for change in compare(before, after).details] == ["pixels"]


def test_it_works_inside_a_running_event_loop(visit):
    async def look():
        return do(visit("links.html")).title

    assert asyncio.run(look()) == "Links"


@pytest.mark.parametrize("mistake", ['tap "Oven light"', "scroll down", 'tap "Shop"', 'tap "Open sheet"'])
def test_the_agent_undoes_a_mistake_on_a_web_page(site, tmp_path, mistake):
    replies, scores = iter([mistake, "finish"]), iter([0.0, 1.0])
    model = ScriptedModel(
        lambda _: next(replies), scores=lambda p: 0.0 if p.wants == "risk" else next(scores), advice=lambda _: "No."
    )
    events = []
    with connect(f"web:{site.url}/plain.html") as device:
        before = device.observe()
        result = Agent(device, model, on_event=events.append).run("Look at the kitchen", tmp_path)
        assert compare(before, device.observe()).same
    assert (result.status, result.backtracks, result.left_behind) == ("completed", 1, ())
    assert [event.status for event in events if event.type == "recovered"] == ["restored"]


def test_a_web_app_is_asked_about_before_it_deletes(visit, tmp_path):
    device = visit("plain.html")
    result = Agent(device, ScriptedModel(lambda _: 'tap "delete"', scores=lambda _: 0.9)).run("Delete it", tmp_path)
    assert result.status == "blocked" and "Only words" in texts(device.observe())


@pytest.mark.parametrize("heading", ["Can I bring a dog?", "And a bicycle?"])
def test_a_section_that_was_opened_is_closed_again(visit, heading):
    session = Session(visit("sections.html"))
    assert session.act(f'tap "{heading}"').changes
    undone = session.undo()
    assert (undone.status, [action.words for action in undone.actions]) == ("restored", [f'tap "{heading}"'])
