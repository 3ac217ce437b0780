"""A one-page app with the kinds of button that give no hint of what they do."""

from backtrack_agent import Page, Tap
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.tree import Node
from tests.toy import PACKAGE, SIZE, Toy

ROW = 50


class Board(Toy):
    def __init__(self):
        super().__init__()
        self.state = {"alerts": False, "open": False, "pings": 0}

    def _texts(self):
        state = self.state
        alerts = "Stop alerts" if state["alerts"] else "Start alerts"
        return ["Board", alerts, "Ping", "Opening hours", *["Nine to five"] * state["open"]]

    def observe(self):
        nodes = tuple(
            Node(
                "Button" if 0 < at < 4 else "TextView",
                Rect(0, ROW * (at + 1), SIZE[0], ROW * (at + 2)),
                text=text,
                package=PACKAGE,
                resource_id=f"{PACKAGE}:id/view{at}",
                clickable=0 < at < 4,
            )
            for at, text in enumerate(self._texts())
        )
        return Page(SIZE, (Node("FrameLayout", Rect(0, 0, *SIZE), nodes, package=PACKAGE),))

    def act(self, action):
        self.sent.append(action)
        match isinstance(action, Tap) and action.y // ROW - 1:
            case 1:
                self.state["alerts"] ^= True
            case 2:
                self.state["pings"] += 1
            case 3:
                self.state["open"] ^= True

    def restart(self, package):
        self.state["open"] = False
