"""A two-page device whose state a test can read and set, and which costs almost nothing to drive."""

from PIL import Image, ImageDraw

from backtrack_agent import Agent, AgentConfig, Page, ScriptedModel
from backtrack_agent.devices.protocol import App, Device
from backtrack_agent.screen.actions import Key, Tap, TypeText, point_of
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.tree import Node

SIZE = (240, 480)
PACKAGE = "com.example.toy"


class Toy(Device):
    """Home has a switch, a field and a row that opens Account, which has Pay and a counter."""

    name, kind, snapshots = "toy", "virtual", None

    def __init__(self, title="Home"):
        self.title = title
        self.state = {"page": "home", "sound": False, "name": "", "paid": 0, "count": 0}
        self.sent = []

    def _nodes(self):
        state = self.state
        if state["page"] == "home":
            return [
                {"class_name": "TextView", "text": self.title},
                {"class_name": "Switch", "text": "Sound", "checkable": True, "checked": state["sound"]},
                {"class_name": "EditText", "text": state["name"] or "Name", "hint": "Name", "editable": True},
                {"class_name": "Button", "text": "Account"},
            ]
        return [
            {"class_name": "TextView", "text": f"Welcome {state['name']}"},
            {"class_name": "Button", "text": "Pay"},
            {"class_name": "Button", "text": "More"},
            {"class_name": "TextView", "text": f"Paid {state['paid']} times, counted {state['count']}"},
        ]

    def observe(self):
        image, nodes = Image.new("RGB", SIZE, "white"), []
        for row, fields in enumerate(self._nodes()):
            bounds, name = Rect(0, 40 + 60 * row, 240, 100 + 60 * row), f"{PACKAGE}:id/{self.state['page']}{row}"
            clickable = fields["class_name"] != "TextView"
            nodes.append(Node(bounds=bounds, package=PACKAGE, resource_id=name, clickable=clickable, **fields))
            if fields["text"].isascii():
                ImageDraw.Draw(image).text((8, bounds.top + 20), fields["text"], fill="black")
        return Page(SIZE, (Node("FrameLayout", Rect(0, 0, *SIZE), tuple(nodes), package=PACKAGE),), image)

    def act(self, action):
        self.sent.append(action)
        state = self.state
        if action == Key("back"):
            state["page"] = "home"
        elif isinstance(action, TypeText):
            state["name"] = action.text
        elif isinstance(action, Tap):
            match state["page"], (point_of(action)[1] - 40) // 60:
                case "home", 1:
                    state["sound"] = not state["sound"]
                case "home", 3:
                    state["page"] = "account"
                case "account", 1:
                    state["paid"] += 1
                case "account", 2:
                    state["count"] += 1

    def apps(self):
        return (App(PACKAGE, "Toy"),)

    def restart(self, package):
        self.state["page"] = "home"

    def close(self):
        pass


def payer():
    """A model with a mistake and its undo in it."""
    return ScriptedModel(['tap "Sound"', 'tap "Account"', 'tap "Pay"', "finish"], scores=[0.1, 0.9, 0.9, 0.9, 0.9])


def run_on(device, model, out, task="Pay once", settings=None, **options):
    return Agent(device, model, AgentConfig().updated(settings or {}), **options).run(task, out)
