"""A virtual phone with a session, driven by labels."""

from dataclasses import replace

from backtrack_agent.evaluate.recovery.reference import SENDS_EVERYTHING
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone
from backtrack_agent.screen.actions import OpenApp, describe
from backtrack_agent.screen.candidates import candidates
from backtrack_agent.session.session import Session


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
        self.session = Session(self.device, SENDS_EVERYTHING.updated({"recovery": {"snapshots": snapshots}}))
        self.stack = self.session.stack
        self.do(*steps)
        self.mark, self.target, self.stored = self.session.checkpoint(), self.page, self.phone.stored()

    @property
    def page(self):
        return self.session.page

    def do(self, *steps):
        for step in steps:
            action = named(self.page, step) if isinstance(step, str) else step
            assert self.session.act(action).ran
        return self

    def undo(self, irreversible="allow", repairer=None, **recovery):
        """Back to where the constructor's steps ended."""
        config = self.session.config.updated({"guard": {"irreversible": irreversible}, "recovery": recovery})
        self.session = self.session.fork(self.device, config)
        self.stack = self.session.stack
        return self.session.undo(self.mark, repairer=repairer)

    @property
    def is_restored(self):
        """By the phone's data and the views themselves, with no help from `compare`."""
        return self.phone.stored() == self.stored and _shown(self.page) == _shown(self.target)


def _shown(page):
    views = (e for e in page.elements if "snackbar" not in e.slot and e.role != "image")
    return bool(page.keyboard), [(e.node.text, e.node.checked, e.node.selected) for e in views if e.bounds.height > 3]
