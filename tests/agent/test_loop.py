"""Whole runs on the in-process phone. Every model here is scripted."""

from dataclasses import replace

import pytest

from backtrack_agent import Agent, AgentConfig, InputError, ScriptedModel
from backtrack_agent.agent.config import ablated
from backtrack_agent.models.blend import Blend
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone
from backtrack_agent.runs.log import read_events
from backtrack_agent.screen.actions import TypeText
from backtrack_agent.screen.changes import Diff
from tests.toy import Toy

SETTINGS, DISPLAY, DARK, SOUND = 'open "Settings"', 'tap "Display"', 'tap "Dark theme"', 'tap "Sound & vibration"'
TO_SEND = ['open "Messages"', 'tap "Omar Chen"', 'type "Hello" into "Text message"']
SEND = 'tap "Send SMS"'
YES, NO, DOUBT = 0.9, 0.01, 0.3


class Run:
    def __init__(self, folder, replies, scores=lambda _: YES, config=None, ablation="full", phone=None, **agent):
        self.phone = phone or Phone(0)
        self.stored = self.phone.stored()
        self.model = ScriptedModel(replies, scores=scores, advice=lambda _: "Look under Display.")
        settings = ablated(AgentConfig().updated({"screenshots": False, **(config or {})}), ablation)
        self.device = DirectDevice(self.phone, snapshots=True)
        self.result = Agent(self.device, self.model, settings, **agent).run("Turn on dark theme", folder)
        self.events = read_events(self.result.run_dir)

    def of(self, kind):
        return [event for event in self.events if event.type == kind]

    def last_prompt(self, wants="action"):
        prompt = next(p for p in reversed(self.model.prompts) if p.wants == wants)
        return " ".join(part for part in prompt.parts if isinstance(part, str))


@pytest.fixture
def run(tmp_path):
    return lambda *arguments, **options: Run(tmp_path, *arguments, **options)


def test_a_wrong_switch_is_undone_and_the_guidance_is_used(run):
    done = run([SETTINGS, DISPLAY, 'tap "Adaptive brightness"', "finish"], [YES, YES, NO, YES])
    assert (done.result.status, done.result.backtracks, done.result.left_behind) == ("completed", 1, ())
    assert done.phone.stored() == done.stored
    assert done.of("recovered")[0].status == "restored"
    assert done.of("reflected")[0].guidance == "Look under Display."
    assert "Look under Display." in done.last_prompt()


def test_a_false_alarm_is_kept(run):
    done = run([SETTINGS, DISPLAY, DARK, "keep", "finish"], [YES, YES, DOUBT, YES])
    assert (done.result.status, done.result.backtracks) == ("completed", 0)
    assert done.phone.stored() != done.stored


def test_the_best_attempt_is_redone_when_all_others_score_worse(run):
    replies = [SETTINGS, DISPLAY, SOUND, 'tap "Battery"', "finish"]
    done = run(replies, [YES, DOUBT, NO, NO, YES], {"reflector": {"max_reflections": 2}})
    assert done.of("proposed")[-2].origin == "redo"
    assert done.of("step")[-1].page.title == "Display"


def test_a_rejected_action_is_not_run_again(run):
    done = run([SETTINGS, SOUND, SOUND, DISPLAY, "finish"], [YES, NO, YES, YES])
    assert [event.page.title for event in done.of("acted")] == ["Settings", "Sound & vibration", "Display"]


def test_a_finish_at_the_first_step_is_judged(run):
    done = run(["finish", SETTINGS, "finish"], [NO, YES, YES])
    assert (done.of("checked")[0].by, done.of("checked")[0].accepted) == ("judger", False)
    assert (done.result.status, done.result.reason, done.result.steps) == (
        "completed",
        "the finish passed the checks",
        2,
    )


def test_with_the_checks_off_the_reason_does_not_claim_them(run):
    result = run(["finish"], ablation="generator").result
    assert result.status == "completed"
    assert "nothing checked" in result.reason


def test_a_closed_output_pipe_is_given_as_the_reason(run, tmp_path):
    def print_as_a_console_does(event):
        if event.type == "proposed":
            try:
                raise BrokenPipeError
            except BrokenPipeError:
                raise SystemExit(1) from None

    with pytest.raises(SystemExit):
        run([SETTINGS], on_event=print_as_a_console_does)
    assert read_events(tmp_path)[-1].reason == "its output was closed"


def test_a_doubted_answer_is_told_but_not_given_as_the_answer(run):
    result = run(['finish "42"', SETTINGS], [DOUBT, NO], {"reflector": {"max_reflections": 1}}).result
    assert (result.status, result.answer) == ("stuck", None)
    assert 'the answer "42"' in result.reason


def test_an_unreadable_reply_is_never_success(run):
    assert run(lambda _: "All done!").result.status == "model_error"


def test_giving_up_and_answering(run):
    assert run(["give up"]).result.status == "gave_up"
    assert run(['finish "42"']).result.answer == "42"


class TestRewind:
    REPLIES = (SETTINGS, SOUND, 'tap "Vibrate for calls"', 'tap "Navigate up"', DISPLAY, "finish")
    SCORES = (0.99, 0.55, 0.99, NO, YES, YES)

    def rewound(self, run, **rewind):
        return run(self.REPLIES, self.SCORES, {"reflector": {"max_reflections": 0}, "rewind": rewind})

    def test_device_and_context_go_back_together_and_the_lesson_stays(self, run):
        done = self.rewound(run)
        (rewind,) = done.of("rewound")
        assert (done.result.status, rewind.depth, rewind.frames) == ("completed", 1, 2)
        assert done.phone.stored() == done.stored
        assert done.last_prompt().count('tap "Vibrate for calls"') == 1
        assert "Tried" in done.last_prompt()

    def test_without_lessons(self, run):
        assert "Vibrate for calls" not in self.rewound(run, lessons=False).last_prompt()

    def test_without_the_context(self, run):
        assert "Vibrate for calls" in self.rewound(run, lessons=False, context=False).last_prompt()

    def test_without_the_device(self, run):
        done = self.rewound(run, device=False)
        assert done.phone.stored() != done.stored

    def test_a_cycle_is_broken(self, run):
        circle = ['type "a" into "Search contacts"', 'tap "Clear query"']
        done = run(['open "Contacts"', *circle, *circle, circle[0], "finish"])
        assert "circle" in done.of("rewound")[0].reason
        assert done.of("recovered")[0].status == "restored"
        assert done.result.status == "completed"

    @pytest.mark.parametrize(("last_score", "blamed"), [(0.6, "key"), (YES, "tap")])
    def test_a_cycle_is_blamed_on_its_most_doubted_action(self, run, last_score, blamed):
        done = run([SETTINGS, DISPLAY, "press back", DISPLAY, "finish"], [YES, YES, last_score, YES])
        assert [event.action.kind for event in done.of("rewound")] == [blamed]


class TestGuard:
    def test_it_judges_a_drawing_first_and_holds_back_what_fails(self, run):
        done = run([*TO_SEND, SEND, "give up"], [YES, YES, YES, NO])
        assert not done.phone.irreversible
        assert [(event.by, event.simulated) for event in done.of("checked") if not event.accepted] == [("guard", True)]

    def test_allow_sends_once_from_under_the_keyboard(self, run):
        done = run([*TO_SEND, SEND, "finish"])
        assert (done.result.status, len(done.phone.irreversible)) == ("completed", 1)

    @pytest.mark.parametrize(("policy", "approve"), [("deny", None), ("ask", None), ("ask", lambda _: False)])
    def test_without_approval_the_run_is_blocked(self, run, policy, approve):
        config = {"guard": {"irreversible": policy}, "reflector": {"max_reflections": 0}}
        done = run([*TO_SEND, SEND], config=config, approve=approve)
        assert (done.result.status, done.phone.irreversible) == ("blocked", [])

    def test_the_callback_sees_the_action(self, run):
        asked = []
        config = {"guard": {"irreversible": "ask"}}
        done = run([*TO_SEND, SEND, "finish"], config=config, approve=lambda request: not asked.append(str(request)))
        assert "Send SMS" in asked[0]
        assert len(done.phone.irreversible) == len(asked) == 1


class TestDivergence:
    REPLIES = (*TO_SEND, SEND, "give up", "give up")
    SCORES = (YES, YES, YES, YES, NO)

    def test_the_agent_is_told_and_the_result_lists_it(self, run):
        done = run(self.REPLIES, self.SCORES, {"recovery": {"strategies": ["inverse", "back", "replay"]}})
        assert "cannot be taken back" in done.result.left_behind[0]
        assert "cannot be taken back" in done.last_prompt()
        assert len(done.phone.irreversible) == 1

    def test_or_the_run_stops(self, run):
        assert run(self.REPLIES, self.SCORES, {"recovery": {"on_divergence": "stop"}}).result.status == "diverged"


@pytest.mark.parametrize("limits", [{"steps": 2}, {"actions": 2}, {"model_calls": 3}, {"seconds": 1e-9}])
def test_limits(run, limits):
    result = run([SETTINGS, DISPLAY, DARK, "finish"], config={"limits": limits}).result
    assert result.status == "step_limit"
    assert result.effort.actions <= 2


def test_the_generator_alone_checks_nothing(run):
    done = run([SETTINGS, SOUND, "finish"], [], ablation="generator")
    assert (done.result.status, done.result.effort.model_calls) == ("completed", 3)


def test_simulated_execution_runs_only_what_passed(run):
    done = run([SETTINGS, SOUND, DISPLAY, "finish"], [YES, NO, YES, YES], ablation="simulated")
    assert [event.page.title for event in done.of("acted")] == ["Settings", "Display"]


def test_after_a_dropped_tap_the_model_may_choose_it_again(run):
    phone = Phone(0)
    phone.faults.drop_next_tap = True
    done = run([SETTINGS, DISPLAY, DISPLAY, "finish"], phone=phone)
    assert [event.page.title for event in done.of("acted")] == ["Settings", "Settings", "Display"]
    assert [event.accepted for event in done.of("checked")] == [True, False, True, True]
    assert (done.result.status, done.result.left_behind) == ("completed", ())


def test_a_lost_character_may_be_typed_again_once():
    typing, page = TypeText("Ada"), Toy().observe()
    lost = Attempt(typing, page, Diff(), objection="it does not read back", lost=True)
    assert not Situation("Sign", page, attempts=(lost,)).bars(typing)
    assert Situation("Sign", page, attempts=(lost, lost)).bars(typing)
    assert Situation("Sign", page, attempts=(replace(lost, lost=False),)).bars(typing)


def test_a_lost_character_is_a_failed_action(run):
    phone = Phone(0)
    phone.faults.drop_next_character = True
    done = run([*TO_SEND, "give up"], phone=phone)
    assert [event.by for event in done.of("checked") if not event.accepted] == ["verifier"]


def test_confinement(run):
    done = run(['tap "Clock"', SETTINGS, "finish"], config={"apps": ["Settings"]})
    assert [event.page.title for event in done.of("acted")] == ["Settings"]
    with pytest.raises(InputError, match="no app 'Nope'"):
        run(["finish"], config={"apps": ["Nope"]})


def test_a_person_takes_over_and_the_agent_goes_on_from_there(run):
    phone = Phone(0)

    def person(question):
        phone.launch("com.android.settings")
        return "signed in"

    done = run(['ask "Please sign in"', DISPLAY, "finish"], phone=phone, ask=person)
    assert done.result.status == "completed"
    assert "signed in" in done.last_prompt()
    assert run(['ask "Please sign in"']).result.status == "blocked"


def test_snapshots_are_deleted_after_a_failure(run, monkeypatch):
    saved, deleted = [], []
    snapshots = type(DirectDevice(Phone(0), snapshots=True).snapshots)
    monkeypatch.setattr(snapshots, "save", lambda _, name: saved.append(name))
    monkeypatch.setattr(snapshots, "delete", lambda _, name: deleted.append(name))
    done = run(['open "Messages"', 'tap "More options"'], config={"recovery": {"snapshots": True}})
    assert done.result.status == "model_error"
    assert saved == deleted != []


def test_ctrl_c_leaves_a_complete_log(run, tmp_path):
    def interrupt(prompt):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run([SETTINGS], interrupt)
    assert read_events(tmp_path)[-1].status == "interrupted"


def test_a_page_that_answers_late_is_not_tapped_twice(run):
    phone, tap, lost = Phone(0), Phone.tap, []

    def late(x, y):
        # Nothing at all shows for 1.5 s.
        lost.append((phone.clock.now() + 1.5, x, y))

    def frame():
        if lost and phone.clock.now() >= lost[0][0]:
            done.append(lost.pop())
            tap(phone, *done[-1][1:])
        return Phone.frame(phone)

    done, phone.tap, phone.frame = [], late, frame
    result = run([SETTINGS, DISPLAY, DARK, "finish"], phone=phone).result
    assert (result.status, result.backtracks, result.effort.actions, len(done)) == ("completed", 0, 3, 2)


def test_the_judger_weighs_in_how_sure_the_generator_was(tmp_path):
    model = ScriptedModel(['tap "Settings"', "finish"], scores=lambda _: DOUBT, ranks=True)
    model.blend = Blend(score=1, confidence=1, bias=0)
    result = Agent(DirectDevice(Phone(0)), model, AgentConfig(screenshots=False)).run("Open the settings", tmp_path)
    scores = [event.score for event in read_events(result.run_dir) if event.type == "checked"]
    assert scores == pytest.approx([0.27 / 0.34] * 2)


def test_an_alternative_is_only_as_likely_as_the_rejection_was_sure(tmp_path):
    model = ScriptedModel(['tap "Clock"', 'tap "Settings"', "finish"], scores=[DOUBT, YES, YES], ranks=True)
    result = Agent(DirectDevice(Phone(0)), model, AgentConfig(screenshots=False)).run("Open the settings", tmp_path)
    confidences = [event.confidence for event in read_events(result.run_dir) if event.type == "proposed"]
    assert confidences == pytest.approx([0.9, 0.9 * (1 - DOUBT), 0.9])
