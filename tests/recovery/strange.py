"""A device for apps of a few lines, whose stored state a test can read."""

from PIL import Image, ImageDraw

from backtrack_agent import Session
from backtrack_agent.devices.protocol import Device
from backtrack_agent.screen.actions import Key, Swipe, Tap, TypeText
from backtrack_agent.screen.candidates import element_of
from backtrack_agent.screen.page import Page
from tests.pages import SIZE, page
from tests.recovery.rig import named


class Strange(Device):
    """`draw(state)` gives a page or its views, and `react(state, what)` what a label, a key or a gesture changes.

    A key of the state that starts with an underscore is not stored. `marks(state)` gives boxes that are painted.
    """

    name, kind, snapshots = "strange", "virtual", None

    def __init__(self, state, draw, react, marks=lambda state: ()):
        self.first, self.state, self.touched = dict(state), dict(state), []
        self._draw, self._react, self._marks = draw, react, marks

    @property
    def is_as_at_first(self):
        return all(value == self.state[key] for key, value in self.first.items() if key[0] != "_")

    def observe(self):
        picture = Image.new("RGB", (SIZE[0] // 5, SIZE[1] // 5), "white")
        for box in self._marks(self.state):
            ImageDraw.Draw(picture).rectangle([side // 5 for side in box], fill="teal")
        drawn = self._draw(self.state)
        return drawn if isinstance(drawn, Page) else page(*drawn, picture=picture)

    def act(self, action):
        what = action.name if isinstance(action, Key) else action
        if isinstance(action, Tap) and (element := element_of(action, self.observe())) and element.role == "button":
            what = element.name
        if isinstance(action, Key | Tap | Swipe | TypeText):
            self.touched.append(what)
            self.state |= self._react(self.state, what) or {}

    def apps(self):
        return ()

    def restart(self, package):
        self.state |= {key: value for key, value in self.first.items() if key[0] == "_"}

    def close(self):
        pass


def status_after(device, *steps, wrong=1, policy="allow"):
    """Take the steps, and undo the last few."""
    session, marks = Session(device, irreversible=policy), []
    for step in steps:
        marks.append(session.checkpoint())
        assert session.act(named(session.page, step) if isinstance(step, str) else step).ran
    return session.undo(marks[-wrong]).status
