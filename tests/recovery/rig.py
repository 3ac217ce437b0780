"""A virtual phone with an action stack, driven by labels."""

from dataclasses import replace

from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone
from backtrack_agent.recovery.guard import Guard
from backtrack_agent.recovery.operator import Operator
from backtrack_agent.recovery.snapshots import SnapshotKeeper
from backtrack_agent.recovery.stack import ActionStack
from backtrack_agent.recovery.undo import UndoPlan, undo
from backtrack_agent.screen.actions import OpenApp, describe
from backtrack_agent.screen.candidates import candidates


def named(page, words):
    """The candidate whose description starts with `words`. `type into "Name" = text` types."""
    if words.startswith("open "):
        return OpenApp(words.removeprefix("open "))
    words, _, text = words.partition(" = ")
    found = [action for action in candidates(page) if describe(action).startswith(words)]
    assert found, (words, [describe(action) for action in candidates(page)])
    return replace(found[0], text=text) if text else found[0]


class Rig:
    def __init__(self, *steps, seed=0, snapshots=False):
        self.phone = Phone(seed)
        self.device = DirectDevice(self.phone, snapshots)
        keeper = SnapshotKeeper(self.device.snapshots) if snapshots else None
        self.stack = ActionStack(Operator(self.device, self.device.observe()), keeper)
        self.do(*steps)
        self.depth, self.target, self.stored = self.stack.depth, self.page, self.phone.stored()

    @property
    def page(self):
        return self.stack.operator.page

    def do(self, *steps):
        for step in steps:
            action = named(self.page, step) if isinstance(step, str) else step
            self.stack.push(action, guarded=Guard("allow").concern(self.page, action) is not None)
        return self

    def undo(self, guard=None, **plan):
        """Back to where the constructor's steps ended."""
        return undo(self.stack, self.depth, UndoPlan(guard or Guard("allow"), **plan))

    @property
    def is_restored(self):
        """By the phone's data and the views themselves, with no help from `compare`."""
        return self.phone.stored() == self.stored and _shown(self.page) == _shown(self.target)


def _shown(page):
    views = (e for e in page.elements if "snackbar" not in e.slot and e.role != "image")
    return bool(page.keyboard), [(e.node.text, e.node.checked, e.node.selected) for e in views if e.bounds.height > 3]
