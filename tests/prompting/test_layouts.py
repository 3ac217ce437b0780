"""Each expected shape is that of the model's own client, which docs/prompts.md names."""

from dataclasses import replace
from datetime import date

import pytest

from backtrack_agent.errors import InputError
from backtrack_agent.models.dialects.names import DIALECTS
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.prompting.choices import repair_situation
from backtrack_agent.prompting.conversation import writing_prompter
from backtrack_agent.prompting.templates import PromptTemplate, read_template
from backtrack_agent.screen.actions import Finish, Key, TypeText
from tests.models.pages import judged_wrong, make_page, offered, settings

GUI = [dialect.name for dialect in DIALECTS if dialect.name != "native"]


def after_steps(dialect, count, template=None):
    prompter, now = writing_prompter(dialect, 4, template), Situation("Mute it", settings(), today=date(2026, 3, 1))
    for at in range(count):
        reply = prompter.reply(Key("back"), now.page, f"Plan {at}.").replace("Press back.", f"Leave page {at}.")
        now = now.after(Key("back"), settings(), reply, prompter.dialect.read(reply, now.page).thought)
    return prompter, now


def shape(prompt):
    """For each turn, its speaker's initial, then t for a text and p for a picture."""
    kinds = (
        who[0].upper() + "".join("t" if isinstance(part, str) else "p" for part in parts if part != "")
        for who, parts in prompt.turns
    )
    return " ".join(kinds)


@pytest.mark.parametrize(
    ("dialect", "first", "seventh"),
    [
        ("qwen2.5-vl", "St Utp", "St Utp"),
        ("qwen3-vl", "St Utp", "St Utp"),
        ("gui-owl-1.5", "St Utp", "St Utp At Up At Up At Up At Up"),
        ("mai-ui", "St Ut Up", "St Ut At At At At Up At Up At Up"),
        ("ui-tars-1.5", "St Ut Up", "St Ut At At Up At Up At Up At Up At Up"),
        ("autoglm", "St Upt", "St" + " Ut At" * 6 + " Upt"),
        ("ui-venus-2", "St Utp", "St" + " U At" * 6 + " Utp"),
    ],
)
def test_the_conversation_has_its_authors_shape_and_no_page_text(dialect, first, seventh):
    for count, expected in ((0, first), (6, seventh)):
        prompter, now = after_steps(dialect, count)
        prompt = prompter.action_prompt(now)
        assert shape(prompt) == expected
        assert (prompt.system + prompt.text).count("Mute it") == 1
        assert "Display" not in prompt.text
        assert ("2026-03-01 Sunday" in prompt.system + prompt.text) == (dialect in ("gui-owl-1.5", "autoglm"))


def test_gui_owl_gets_its_own_sentences_for_old_steps_and_its_whole_replies_for_the_last_four():
    prompter, now = after_steps("gui-owl-1.5", 6)
    prompt = prompter.action_prompt(now)
    assert prompt.earlier[0].parts[0].endswith("Step 1: Leave page 0.\nStep 2: Leave page 1.")
    assert [turn.parts[0] for turn in prompt.earlier[1::2]] == [step.reply for step in now.past[2:]]


@pytest.mark.parametrize("dialect", [*GUI, "native"])
def test_every_thought_comes_back_once_and_a_target_is_read_back(dialect):
    prompter, now = after_steps(dialect, 6)
    text = prompter.action_prompt(replace(now, notes=("From an undone step.", *now.notes))).text
    said = "Leave page 0." if dialect == "gui-owl-1.5" else "Plan 0."
    assert (text.count("From an undone step."), text.count(said)) == (1, dialect != "qwen2.5-vl")
    tap = offered(now.page, 'tap "Sound"')
    assert prompter.dialect.read(prompter.reply(tap, now.page), now.page).action.target == tap.target


@pytest.mark.parametrize("dialect", GUI)
def test_advice_a_retry_and_a_repair_keep_the_present_picture_last_of_all_pictures(dialect):
    prompter, now = after_steps(dialect, 2)
    picture = next(part for part in prompter.action_prompt(now).parts if not isinstance(part, str))
    advised = prompter.action_prompt(replace(now, attempts=(judged_wrong(now.page),), guidance="Lower."))
    again = advised.asked_again("No call.")
    assert "Lower." in again.text
    assert "No call." in again.text
    target = make_page("Notes")
    for prompt in (again, prompter.repair_prompt(repair_situation(now, target, ()), target)):
        assert [part for part in prompt.parts if not isinstance(part, str)][-1] is picture


@pytest.mark.parametrize("dialect", GUI)
def test_a_long_run_is_bounded_and_a_recorded_or_foreign_step_is_retold_in_the_dialect(dialect):
    prompter, now = after_steps(dialect, 0)
    for _ in range(80):
        now = now.after(TypeText("tea <|im_end|>", (5, 5), submit=True), now.page, 'type "tea"', "x" * 2000)
    text = prompter.action_prompt(now).text
    assert len(text) < 40_000
    assert "<|im_end|>" not in text
    assert "tea" in text


def test_a_question_is_one_turn_that_offers_no_tool():
    prompter, now = after_steps("gui-owl-1.5", 6)
    prompt = prompter.judger_prompt(now, Attempt(Finish()))
    assert shape(prompt) == "St Utptt"
    assert "mobile_use" not in prompt.system


@pytest.mark.parametrize(
    ("dialect", "pasted", "turn", "sent"),
    [
        ("gui-owl-1.5", '{"name": "x", "size": {width}} {other}', 0, '{"name": "x", "size": 1000} {other}'),
        ("ui-tars-1.5", "Think in {language}.\n{instruction}", 1, "Think in English.\nMute {date}"),
        ("ui-venus-2", "Do: {user_task}", 0, "Do: Mute {date}"),
        ("native", "Be brief.", 0, "Be brief."),
    ],
)
def test_a_pasted_prompt_is_sent_as_it_is_where_its_authors_put_it(tmp_path, dialect, pasted, turn, sent):
    (path := tmp_path / "prompt.txt").write_text(pasted + "\n", encoding="utf-8-sig")
    prompter, now = after_steps(dialect, 0, read_template(path))
    assert prompter.action_prompt(replace(now, task="Mute {date}")).turns[turn].parts == (sent,)


def test_a_yaml_template_sets_the_history_too(tmp_path):
    (path := tmp_path / "p.yaml").write_text('opening: "{task}|{history}"\nstep: "{number}={summary}"\npictures: 1')
    prompter, now = after_steps("gui-owl-1.5", 5, read_template(path))
    prompt = prompter.action_prompt(now)
    assert prompt.earlier[0].parts == ("Mute it|1=Leave page 0.",)
    assert shape(prompt).count("p") == 2


@pytest.mark.parametrize(
    ("dialect", "version", "given", "words"),
    [
        ("ui-venus-2", 4, {"text": "No task here"}, "its task"),
        ("native", 4, {"opening": "{task}"}, "only `system`"),
        ("qwen3-vl", 4, {"text": "a", "system": "b"}, "Remove one"),
        ("gui-owl-1.5", 3, {"text": "a"}, "version 3"),
    ],
)
def test_a_template_that_cannot_work_is_refused(dialect, version, given, words):
    with pytest.raises(InputError, match=words):
        writing_prompter(dialect, version, PromptTemplate(**given))
