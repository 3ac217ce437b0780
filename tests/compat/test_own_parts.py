"""A device, a model and roles that were written against 0.1.0, with nothing that it did not ask for."""

import pytest

from backtrack_agent import Agent
from backtrack_agent.agent.roles import Judgment, Proposal, Reflection
from backtrack_agent.models.protocol import Reply, Usage
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.tasks import start_task
from backtrack_agent.screen.actions import Finish, OpenApp
from tests.compat.probes import corrects_itself


class OwnDevice:
    name, snapshots = "mine", None

    def __init__(self, kind="virtual"):
        self.kind = kind
        self._inner = DirectDevice(start_task("dark_theme", 0).phone)

    def observe(self):
        return self._inner.observe()

    def act(self, action):
        self._inner.act(action)

    def apps(self):
        return self._inner.apps()

    def restart(self, package):
        self._inner.restart(package)

    def close(self):
        self._inner.close()


class OwnModel:
    """Opens the wrong app, then the right one, and finishes."""

    name, dialect, threshold, usage = "mine", "native", 0.5, Usage()

    def __init__(self, ranks):
        self.ranks = ranks
        self._replies = ['tap "Clock"', 'tap "Settings"', "finish"]
        self._scores = [0.1, 0.9, 0.9]

    def write(self, prompt, max_tokens):
        return Reply("Try the settings." if prompt.wants == "advice" else self._replies.pop(0))

    def rank(self, prompt, choices):
        reply = self._replies.pop(0)
        return [float(choice == reply) for choice in choices]

    def score(self, prompt):
        return 0.0 if prompt.wants == "risk" else self._scores.pop(0)


class OwnRoles:
    def propose(self, situation):
        return Proposal(Finish() if situation.history else OpenApp("Clock"))

    def repair(self, situation, target, remaining):
        return None

    def before(self, situation, action):
        return None

    def after(self, situation, attempt):
        return None

    def judge(self, situation, attempt):
        helped = (attempt.outcome or situation.page).package == "com.android.settings"
        return Judgment(score=float(helped), accepted=helped)

    def irreversible(self, situation, action):
        return False

    def reflect(self, situation):
        assert (situation.task, situation.guidance, situation.lessons) == ("Open the settings", "", ())
        assert not situation.attempts[-1].diff.same
        return Reflection("Not the clock.", Proposal(OpenApp("Settings")))


def check_run(device, agent, out):
    result = agent.run("Open the settings", out)
    assert (result.status, result.backtracks, result.left_behind) == ("completed", 1, ())
    assert device.observe().package == "com.android.settings"


@pytest.mark.parametrize("kind", ["android", "virtual", "recorded"])
def test_a_device_with_three_attributes_and_five_methods(kind, tmp_path):
    device = OwnDevice(kind)
    check_run(device, Agent(device, corrects_itself()), tmp_path)


@pytest.mark.parametrize("ranks", [False, True])
def test_a_model_with_only_the_protocol(ranks, tmp_path):
    device = OwnDevice()
    check_run(device, Agent(device, OwnModel(ranks)), tmp_path)


def test_all_four_roles_and_no_model(tmp_path):
    device, roles, events = OwnDevice(), OwnRoles(), []
    agent = Agent(device, generator=roles, verifier=roles, judger=roles, reflector=roles, on_event=events.append)
    check_run(device, agent, tmp_path)
    assert {"started", "proposed", "acted", "checked", "recovered", "ended"} <= {event.type for event in events}
