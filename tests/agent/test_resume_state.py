"""A run that is cut at any event and resumed knows what one that was not cut knows."""

import shutil

import pytest

from backtrack_agent import Agent, AgentConfig, Finish, ScriptedModel, Session
from backtrack_agent.agent.loop import Loop
from backtrack_agent.agent.roles import Judgment, Proposal
from backtrack_agent.agent.team import build_team
from backtrack_agent.agent.world import DeviceWorld
from backtrack_agent.models.dialects.names import dialect_named
from backtrack_agent.runs import events as ev
from backtrack_agent.runs.log import EVENTS, RunLog, read_events
from backtrack_agent.screen.actions import describe
from backtrack_agent.session.recorder import Recorder
from tests.toy import Toy, run_on

SOUND, NAME, ACCOUNT, PAY, MORE = 'tap "Sound"', 'type "Ada" into "Name"', 'tap "Account"', 'tap "Pay"', 'tap "More"'
YES, NO, DOUBT = 0.9, 0.01, 0.3
DENY = {"guard": {"irreversible": "deny"}}
NO_REPAIR = {"recovery": {"strategies": ["inverse", "back", "replay"]}}
STORIES = {
    "an undo and a payment": ([SOUND, ACCOUNT, PAY, "finish"], [NO, YES, YES, YES, YES], {}),
    "a payment that is denied": ([NAME, ACCOUNT, PAY, MORE, "finish"], [YES] * 5, DENY),
    "a change that stays": ([ACCOUNT, MORE, "finish", "finish"], [YES, NO, YES], NO_REPAIR),
    "a false alarm": ([SOUND, "keep", "finish"], [DOUBT, YES], {}),
    "a redo": ([SOUND, ACCOUNT, "finish"], [DOUBT, NO, YES], {"reflector": {"max_reflections": 1}}),
    "a rewind": ([SOUND, ACCOUNT, NAME, "finish"], [0.6, NO, YES, YES], {"reflector": {"max_reflections": 0}}),
    "a person's help": ([SOUND, 'ask "Who?"', NAME, "finish"], [YES] * 3, {}),
}


def world_on(toy, model, config, recorder):
    return DeviceWorld("Pay once", Session(toy, config, recorder=recorder), build_team(config, model), config)


def knowledge(world):
    stack, memory = world.stack, world.memory
    rejected = memory.rejected_on(stack.tracker.place, world.session.page)
    return {
        "history": [(kept.action, kept.depth, kept.score, kept.progress, kept.seen) for kept in memory.history],
        "rejected": [(attempt.action, attempt.objection, attempt.score) for attempt in rejected],
        "lessons": list(memory.lessons),
        "frames": {depth: (frame.move.action, frame.effect, frame.there.key) for depth, frame in stack.frames.items()},
        "where": (stack.depth, stack.tracker.place.key, [element.label for element in world.session.page.elements]),
        "counts": (world.session.state.steps, world.session.state.backtracks),
        "open": (world.progress.to_undo_from, world.progress.denied, world.progress.left_behind()),
        "changes": world.session.changes(),
    }


@pytest.mark.parametrize("story", STORIES)
def test_replaying_up_to_any_event_gives_the_state_that_the_live_run_had(tmp_path, story):
    replies, scores, settings = STORIES[story]
    config, live, log = AgentConfig().updated(settings), [], RunLog(tmp_path)
    log.write(ev.Started(task="Pay once", device="toy", config={}))
    recorder = Recorder(log, lambda event: live.append(knowledge(world)))
    world = world_on(Toy(), ScriptedModel(replies, scores=scores), config, recorder)
    assert Loop(world, lambda question: "Ada").run().status == "completed"
    events = read_events(tmp_path)
    for count, expected in enumerate(live, 2):
        replayed = world_on(Toy(), ScriptedModel(), config, Recorder(log, earlier=events[:count]))
        replayed.session.recorder.replay()
        assert knowledge(replayed) == expected, events[count - 1]
    log.close()


class Methodical:
    """Tries a page's actions in order, going only by what it is told. Its judger rejects Sound."""

    def __init__(self):
        self.histories = []

    def propose(self, situation):
        self.histories.append([describe(action) for action in situation.history])
        page, used = situation.page, [*situation.history, *(attempt.action for attempt in situation.attempts)]
        texts = [SOUND, NAME, ACCOUNT] if page.title == "Home" else [PAY]
        actions = (dialect_named("native").read(text, page).action for text in texts)
        fresh = (action for action in actions if action.target.label not in [a.target.label for a in used])
        action = next(fresh, Finish())
        return Proposal(Finish() if any("Pay" in words for words in self.histories[-1]) else action)

    def repair(self, situation, target, remaining):
        return None

    def judge(self, situation, attempt):
        right = "Sound" not in describe(attempt.action)
        return Judgment(float(right), right)

    def irreversible(self, situation, action):
        return False


def options(roles):
    return {"generator": roles, "judger": roles}


@pytest.mark.parametrize("policy", ["deny", "allow"])
def test_a_resumed_run_ends_as_the_whole_one_and_lists_only_steps_that_were_taken(tmp_path, policy):
    settings = {"guard": {"irreversible": policy}, "reflector": {"enabled": False}}
    toy, whole, states = Toy(), Methodical(), []

    def watch(event):
        states.append(dict(toy.state))

    result = run_on(toy, None, tmp_path / "whole", settings=settings, on_event=watch, **options(whole))
    assert (result.status, result.backtracks, toy.state["paid"]) == ("completed", 2, policy == "allow")
    events, lines = read_events(result.run_dir), (result.run_dir / EVENTS).read_bytes().splitlines(keepends=True)
    for count, last in enumerate(events[:-1], 1):
        folder = shutil.copytree(result.run_dir, tmp_path / str(count))
        (folder / EVENTS).write_bytes(b"".join(lines[:count]))
        again, roles = Toy(), Methodical()
        again.state = dict(states[count - 1])
        resumed = Agent(again, config=AgentConfig().updated(settings), **options(roles)).resume(folder)
        assert all(history == whole.histories[-1][: len(history)] for history in roles.histories), last
        if isinstance(last, ev.Acting) and last.guarded:
            # Nothing shows whether the payment left, so it is neither listed as taken nor sent again.
            assert (roles.histories[-1], again.state["paid"]) == (whole.histories[-1][:-1], 0)
        else:
            assert (roles.histories[-1], again.state) == (whole.histories[-1], toy.state), last
            assert (resumed.status, resumed.left_behind) == ("completed", ()), last
