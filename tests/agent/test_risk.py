import pytest

from backtrack_agent import ScriptedModel
from backtrack_agent.agent.judger import ModelJudger
from backtrack_agent.models.situation import Situation
from tests.models.pages import offered
from tests.pages import button, field, label, page, rows, switch, view

TITLE, LIST = label("Akaunti"), rows(["Moja", "Mbili", "Tatu"])


def icon(name):
    return view("ImageButton", (800, 1700, 950, 1850), description=name, clickable=True)


def is_asked(judger, on, name):
    before = judger.model.usage.calls
    judger.irreversible(Situation("Tidy up", on), offered(on, f'tap "{name}"'))
    return judger.model.usage.calls > before


@pytest.mark.parametrize(
    ("views", "name", "asked"),
    [
        ((LIST,), "Mbili", False),
        ((switch("Arifa", True),), "Arifa", False),
        ((button("Cancel"),), "Cancel", False),
        ((LIST, icon("New note")), "New note", False),
        ((LIST, field(top=1500, hint="Search")), "Mbili", False),
        ((LIST, field(top=1500, hint="Ujumbe")), "Mbili", True),
        ((field("Habari", top=1500), icon("Add comment")), "Add comment", True),
        ((rows(["Moja"]),), "Moja", True),
        ((button("Futa"),), "Futa", True),
        ((button("Add friend"),), "Add friend", True),
        ((LIST, icon("Futa")), "Futa", True),
    ],
)
def test_the_model_is_asked_only_where_the_page_does_not_tell(views, name, asked):
    assert is_asked(ModelJudger(ScriptedModel()), page(TITLE, *views), name) is asked
    assert is_asked(ModelJudger(ScriptedModel(), always_asks_risk=True), page(TITLE, *views), name)


def test_only_a_clearance_is_remembered_and_only_for_a_page_with_the_same_controls():
    first, last = page(TITLE, button("Endelea")), page(TITLE, button("Endelea"), button("Rudi", 900))
    judger = ModelJudger(ScriptedModel(risks=[0.1, 0.9, 0.9]))
    assert [is_asked(judger, on, "Endelea") for on in (first, first, last, last)] == [True, False, True, True]
