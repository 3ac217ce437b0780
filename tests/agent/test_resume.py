import shutil

import pytest

from backtrack_agent import Agent, InputError, ScriptedModel
from backtrack_agent.agent.roles import Judgment, Proposal
from backtrack_agent.prompting.choices import rejected
from backtrack_agent.runs import events as ev
from backtrack_agent.runs.log import EVENTS, read_events
from backtrack_agent.screen.actions import Finish, describe
from backtrack_agent.screen.candidates import candidates
from tests.toy import Toy, payer, run_on


class Sensible:
    """A generator and judger that go by the page, so that they can take over at any point."""

    def propose(self, situation):
        done = any("Paid 1" in element.label for element in situation.page.elements)
        wanted = (a for a in candidates(situation.page) if describe(a) in ('tap "Account"', 'tap "Pay"'))
        action = Finish() if done else next(wanted)
        return Proposal(Finish(gave_up=True) if rejected(situation, action) else action)

    def repair(self, situation, target, remaining):
        return None

    def judge(self, situation, attempt):
        right = "Sound" not in describe(attempt.action)
        return Judgment(float(right), right)

    def irreversible(self, situation, action):
        return False


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """A run's folder, and the device's state as each event was written."""
    toy, states, folder = Toy(), [], tmp_path_factory.mktemp("whole")
    result = run_on(toy, payer(), folder, on_event=lambda event: states.append(dict(toy.state)))
    assert (result.status, result.backtracks) == ("completed", 1)
    return folder, states


def cut(whole, folder, lines, extra=0):
    shutil.copytree(whole[0], folder)
    kept = (folder / EVENTS).read_bytes().splitlines(keepends=True)
    (folder / EVENTS).write_bytes(b"".join(kept[:lines]) + kept[lines][:extra])
    return folder


def resumed(folder, state, **options):
    toy = Toy()
    toy.state = dict(state)
    return Agent(toy, ScriptedModel(), generator=Sensible(), judger=Sensible(), **options).resume(folder), toy


def line_of(whole, kind, label):
    events = read_events(whole[0])
    return next(n for n, e in enumerate(events, 1) if isinstance(e, kind) and label in describe(e.action))


@pytest.mark.parametrize("mid_line", [False, True])
def test_a_log_cut_anywhere_resumes_and_pays_at_most_once(whole, tmp_path, mid_line):
    """Cut in mid-line, the device has got as far as the event that was being written."""
    states, events = whole[1], read_events(whole[0])
    for lines in range(1, len(states)):
        folder = cut(whole, tmp_path / str(lines), lines, extra=25 * mid_line)
        result, toy = resumed(folder, states[lines if mid_line else lines - 1])
        after, last = read_events(folder), events[lines - 1]
        assert after[:lines] == events[:lines]
        assert isinstance(after[lines], ev.Resumed)
        assert isinstance(after[-1], ev.Ended)
        if isinstance(last, ev.Acting) and last.guarded and not mid_line:
            assert (toy.state["paid"], result.status) == (0, "gave_up")
            assert result.left_behind == ('tap "Pay" may have taken effect',)
        else:
            assert (toy.state["paid"], result.status) == (1, "completed"), lines
            assert toy.state["sound"] == any("Sound" in change for change in result.left_behind), lines


def test_an_outcome_that_was_never_judged_is_judged_and_undone(whole, tmp_path):
    lines = line_of(whole, ev.Acted, "Sound")
    result, toy = resumed(cut(whole, tmp_path / "run", lines), whole[1][lines - 1])
    assert (toy.state["sound"], result.backtracks, result.left_behind) == (False, 1, ())


def test_what_a_person_changed_meanwhile_is_not_undone(whole, tmp_path):
    lines = line_of(whole, ev.Acted, "Sound")
    folder = cut(whole, tmp_path / "run", lines)
    result, toy = resumed(folder, {**whole[1][lines - 1], "name": "Ada"})
    assert read_events(folder)[lines].changed
    assert (toy.state["name"], result.left_behind) == ("Ada", ('tap "Sound" (off) was not undone',))


def test_a_second_resume_still_holds_back_a_payment_that_may_have_run(whole, tmp_path):
    lines = line_of(whole, ev.Acting, "Pay")
    folder = cut(whole, tmp_path / "run", lines)

    def interrupt(event):
        if isinstance(event, ev.StepBegan):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        resumed(folder, whole[1][lines - 1], on_event=interrupt)
    assert resumed(folder, whole[1][lines - 1])[1].sent == []


def test_a_rewind_that_was_cut_short_is_finished(tmp_path):
    toy = Toy()
    model = ScriptedModel(['tap "Sound"', 'tap "Account"'], scores=[0.6, 0.0])

    def interrupt(event):
        if isinstance(event, ev.Rewound):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_on(toy, model, tmp_path, settings={"reflector": {"max_reflections": 0}}, on_event=interrupt)
    assert toy.state["sound"]
    assert not resumed(tmp_path, toy.state)[1].state["sound"]


def test_a_finished_run_is_not_resumed(whole):
    with pytest.raises(InputError, match="already ended as completed"):
        resumed(whole[0], whole[1][-1])
