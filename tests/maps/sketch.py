"""An app drawn from a table, in which every list has one layout, as in a settings app."""

from backtrack_agent import App, Device, Key, OpenApp, Swipe, Tap, Traits
from tests.pages import button, label, page, rows, switch

PACKAGE = "com.example.app"
PEOPLE = ("Ada", "Bea", "Cal", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy")
_ROW, _TOP, _BOTTOM = 200, 400, 1400


def screens():
    """By title: rows that open the screen of their name, then buttons and switches."""
    return {
        "Home": (["People", "Display", "Sound", "Storage", "Network", "Privacy", "Language", "About"], []),
        "People": (list(PEOPLE), []),
        **{name: ([], ["Photos", "Notes", "Birthday"]) for name in PEOPLE},
        "Display": (["Fonts", "Colours"], ["Dark theme?"]),
        "Sound": (["Ringtones", "Volumes"], ["Vibrate?"]),
        "Storage": (["Usage", "Backups"], ["Delete all files"]),
        "About": (["Licences", "Version"], []),
    }


class Sketch(Device):
    """A label that ends with ? is a switch. `links` sends a label elsewhere than to the screen of its name."""

    name, kind, snapshots = "sketch", "sketch", None
    traits = Traits(moves_by_itself=False)

    def __init__(self):
        self.screens, self.links = screens(), {}
        self.stack = [["Home", 0]]
        self.on, self.deleted, self.sent, self.tapped = set(), 0, [], []

    @property
    def title(self):
        return self.stack[-1][0] if self.stack else "Elsewhere"

    def _parts(self):
        return self.screens.get(self.title, ([], []))

    def observe(self):
        if self.title == "Elsewhere":
            other = page(label("Elsewhere"))
            return type(other)(other.size, tuple(_moved(window) for window in other.tree))
        names, others = self._parts()
        views = [label(self.title), button("Back", 200)]
        if names:
            views.append(rows(names, self.stack[-1][1]))
        for at, name in enumerate(others):
            top = 1500 + 120 * at
            views.append(switch(name[:-1], name in self.on, top) if name.endswith("?") else button(name, top))
        return page(*views)

    def act(self, action):
        self.sent.append(action)
        if action == Key("back"):
            self.stack = self.stack[:-1]
        elif isinstance(action, OpenApp):
            self.stack = [entry for entry in self.stack if entry[0] != "Elsewhere"] or [["Home", 0]]
        elif isinstance(action, Swipe):
            furthest = max(0, len(self._parts()[0]) * _ROW - (_BOTTOM - _TOP))
            self.stack[-1][1] = max(0, min(furthest, self.stack[-1][1] + action.y1 - action.y2))
        elif isinstance(action, Tap):
            self._tap(self._under(action.y))

    def _under(self, y):
        names, others = self._parts()
        if y < _TOP:
            return "Back"
        return names[(y - _TOP + self.stack[-1][1]) // _ROW] if y < _BOTTOM else others[(y - 1500) // 120]

    def _tap(self, name):
        self.tapped.append(name)
        name = self.links.get(name, name)
        if name == "Back":
            self.stack = self.stack[:-1]
        elif name.endswith("?"):
            self.on ^= {name}
        elif name.startswith("Delete"):
            self.deleted += 1
        else:
            self.stack.append([name, 0])

    def apps(self):
        return App(PACKAGE, "Sketch"), App("com.example.other", "Other")

    def restart(self, package):
        self.sent.append("restart")
        self.stack = [["Home", 0]]

    def close(self):
        pass


def _moved(node):
    return node._replace(package="com.example.other", children=tuple(map(_moved, node.children)))


def named(app_map, name):
    (screen,) = (screen for screen in app_map.screens.values() if screen.name == name)
    return screen


def control(app_map, screen, label):
    return next(control for control in named(app_map, screen).controls.values() if control.label == label)
