"""What a run or a session says that it changed. Every model here is scripted."""

import json

import pytest

from backtrack_agent import Finish, ScriptedModel, Session
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.tasks import start_task
from backtrack_agent.runs.log import read_events
from backtrack_agent.runs.report.wording import change_line
from backtrack_agent.session.history import changes_in
from tests.agent.test_loop import DARK, DISPLAY, DOUBT, NO, SEND, SETTINGS, SOUND, TO_SEND, YES, Run
from tests.pages import field, label
from tests.recovery.strange import Strange
from tests.recovery.test_claims import asking
from tests.toy import Toy, run_on

NAME = 'type "Bob" into "Name"'


def by_the_expert(name, **options):
    task = start_task(name, 0)
    with Session(DirectDevice(task.phone), **options) as session:
        while not isinstance(action := task.expert(), Finish):
            session.act(action)
    return task, session


def values(changes):
    return [(change.kind, change.label, change.old, change.new) for change in changes]


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("dark_theme", [("value", "Dark theme", "on", "off")]),
        ("screen_timeout", [("value", "", "1 minute", "5 minutes")]),
        ("volume", [("value", "Ring volume", "4", "2")]),
        ("ringtone", [("saved", "", "Pulse", "Orbit")]),
        ("change_number", [("saved", "Phone", "(628) 555-0120", "(563) 555-0151")]),
        ("complete_todo", [("value", "Oil the hinges", "off", "on")]),
        ("archive_conversation", [("deleted", "", "Jonas Diaz", None)]),
        ("add_todo", [("saved", "What needs doing?", "", "Mow the lawn"), ("created", "", None, "Mow the lawn")]),
        ("reply", [("sent", "", None, "See you at noon")]),
        ("ask_company", []),
    ],
)
def test_each_kind_of_change_has_its_values(task, expected):
    assert values(by_the_expert(task)[1].changes()) == expected


def test_a_search_and_a_discarded_form_change_nothing():
    session = Session(DirectDevice(Phone(0)))
    form = ('tap "Create contact"', 'type "Zed" into "Name"', "press back", "press back", 'tap "Discard"')
    for action in ('open "Contacts"', *form, 'type "a" into "Search contacts"'):
        assert session.act(action).ran, action
    assert session.changes() == []


def test_text_that_was_replaced_is_listed_even_if_another_page_comes_up():
    toy = Toy()
    toy.state["name"], toy.act = "Ada", lambda action: toy.state.update(name=action.text, page="account")
    session = Session(toy)
    session.act(NAME)
    assert [(change.old, change.new, change.certain) for change in session.changes()] == [("Ada", "Bob", False)]


def test_a_run_lists_what_it_kept_and_not_what_it_undid(tmp_path):
    replies = [SETTINGS, DISPLAY, 'tap "Adaptive brightness"', DARK, "finish"]
    result = Run(tmp_path, replies, [YES, YES, NO, YES, YES]).result
    (change,) = json.loads(json.dumps(result.as_json()))["changes"]
    assert (change["where"], change["label"]) == ("Settings > Display", "Dark theme")
    assert (change["old"], change["new"], change["intended"], change["certain"]) == ("on", "off", True, True)
    events = read_events(tmp_path)
    assert events[-1].changes == result.changes == changes_in(tmp_path, events[:-1])


def test_what_an_undo_could_not_remove_keeps_its_values_and_is_not_intended(tmp_path):
    config = {"recovery": {"strategies": ["inverse", "back", "replay"]}}
    result = Run(tmp_path, [*TO_SEND, SEND, "give up", "give up"], [YES] * 4 + [NO], config).result
    assert ("sent", "Hello", False) in [(change.kind, change.new, change.intended) for change in result.changes]


def test_a_branch_that_is_dropped_and_not_undone_is_still_listed(tmp_path):
    replies = [SETTINGS, SOUND, 'tap "Vibrate for calls"', 'tap "Navigate up"', "give up"]
    config = {"reflector": {"max_reflections": 0}, "rewind": {"device": False}}
    (change,) = Run(tmp_path, replies, [0.99, 0.55, 0.99, NO], config).result.changes
    assert (change.label, change.intended) == ("Vibrate for calls", False)


def test_a_log_that_lost_a_page_lists_no_guess(tmp_path):
    run_on(Toy(), ScriptedModel(['tap "Sound"', "finish"]), tmp_path)
    (tmp_path / "pages/0002.xml").unlink()
    assert changes_in(tmp_path, read_events(tmp_path)[:-1]) is None


class TestRedo:
    """The judger doubts one action. With a reflection, it is undone and redone; with none, it may stand."""

    def run(self, folder, toy, action, reflections, settings=None, **options):
        replies = [action, *['tap "Account"'] * reflections, "give up"]
        model = ScriptedModel(replies, scores=[DOUBT, *[NO] * reflections])
        settings = {"reflector": {"max_reflections": reflections}, **(settings or {})}
        return run_on(toy, model, folder, settings=settings, **options)

    @pytest.mark.parametrize("reflections", [0, 1])
    @pytest.mark.parametrize("action", ['tap "Sound"', NAME])
    def test_it_is_marked(self, tmp_path, action, reflections):
        (change,) = self.run(tmp_path, Toy(), action, reflections).changes
        assert (change.redo, change.intended) == (True, False)
        assert change_line(change).endswith("[redo of a rejected action]")

    @pytest.mark.parametrize("reflections", [0, 1])
    @pytest.mark.parametrize("settings", [{"guard": {"irreversible": "allow"}}, {"execution": "simulated"}])
    def test_with_nobody_to_ask_it_overwrites_nothing(self, tmp_path, reflections, settings):
        toy = Toy()
        toy.state["name"] = "Ada"
        result = self.run(tmp_path, toy, NAME, reflections, settings)
        assert (toy.state["name"], result.changes, result.status) == ("Ada", (), "gave_up")

    @pytest.mark.parametrize(("answer", "name"), [(True, "Bob"), (False, "Ada")])
    def test_a_person_is_asked_once_and_told_what_would_be_lost(self, tmp_path, answer, name):
        toy, asked = Toy(), []
        toy.state["name"] = "Ada"
        self.run(tmp_path, toy, NAME, 0, approve=lambda request: not asked.append(request.concern) and answer)
        assert (toy.state["name"], asked) == (name, ['the judger rejected it, and it would replace "Ada"'])

    def test_the_run_s_own_text_is_not_the_user_s(self, tmp_path):
        toy, model = Toy(), ScriptedModel(['type "Al" into "Name"', NAME, "give up"], scores=[YES, DOUBT])
        result = run_on(toy, model, tmp_path, settings={"reflector": {"max_reflections": 0}})
        assert values(result.changes) == [("value", "Name", "", "Bob")]

    def test_a_rejected_save_is_not_redone_over_the_user_s_text(self, tmp_path):
        form = ['open "Shop"', 'tap "Account"', 'tap "Delivery address"', 'type "1 Elm" into "Street and number"']
        replies, scores = [*form, 'tap "Save"', "give up"], [YES] * len(form) + [DOUBT]
        done = Run(tmp_path, replies, scores, {"reflector": {"max_reflections": 0}})
        assert done.phone.stored() == done.stored
        assert "it would replace" in done.of("guarded")[-1].concern


def test_typing_that_a_pop_up_kept_out_and_is_done_again_is_one_change():
    def draw(s):
        return asking("Enjoying it?", "Not now", "Rate") if s["_popup"] else (label("Profile"), field(s["name"]))

    def react(s, what):
        if what == "Not now":
            return {"_popup": False}
        return {"name": what.text} if s["_asked"] else {"_popup": True, "_asked": True}

    session = Session(Strange({"name": "", "_popup": False, "_asked": False}, draw, react))
    for action in (NAME, 'tap "Not now"', NAME):
        assert session.act(action).ran
    assert [(change.old, change.new, change.certain) for change in session.changes()] == [("", "Bob", True)]
