"""A small app whose records look alike, and whose state a test can read and set."""

from backtrack_agent import App, Device, Key, OpenApp, Session, Swipe, Tap, TypeText, Wait
from backtrack_agent.errors import ActionRefused
from backtrack_agent.screen.candidates import element_of
from tests import pages
from tests.pages import button, field, label, view

NAMES = ("Ada", "Bob", "Cy")


class People(Device):
    """A list of people with a Delete and a switch each. A row opens an editor that does not say whose it is.

    `layout` is `list`, `cards` (no list around them) or `flat` (no view around a record).
    """

    name, kind, snapshots = "people", "virtual", None

    def __init__(self, names=NAMES, layout="list", words=()):
        self.people = {name: {"note": "", "starred": False} for name in names}
        self.layout, self.words = layout, dict(words)
        self.editing, self.draft, self.first_row = None, "", 0
        self.dialog, self.message, self.waits_left = None, "", 0
        self.after_action = lambda action: None
        self.sent = []

    def _record(self, name, top):
        lines = enumerate(name.split("/"))
        texts = "".join(view("TextView", (0, top + 40 * at, 400, top + 40 * at + 40), line) for at, line in lines)
        star = {"checkable": True, "checked": self.people[name]["starred"], "clickable": True}
        controls = view("Switch", (500, top, 700, top + 120), description=self._word("Star"), **star)
        controls += view("Button", (750, top, 1000, top + 120), self._word("Delete"), clickable=True)
        if self.layout == "flat":
            return texts + controls
        return view("LinearLayout", (0, top, 1000, top + 200), "", texts, controls, clickable=self.layout == "list")

    def _word(self, word):
        return self.words.get(word, word)

    def _in_view(self):
        return list(self.people)[self.first_row :][:4]

    def observe(self):
        message = label(self.message, 1800, id="com.example.app:id/snackbar_text") if self.message else ""
        if self.dialog:
            text, *buttons = self.dialog
            return pages.dialog(label(text), *(button(it, 300 + 200 * at) for at, it in enumerate(buttons)))
        if self.waits_left:
            return pages.page(label("Loading…"))
        if self.editing:
            editor = field(self.draft, hint=self._word("Note"), focused=True), button(self._word("Save"), 800)
            return pages.page(label("Editor"), *editor, message)
        records = [self._record(name, 400 + 200 * at) for at, name in enumerate(self._in_view())]
        if self.layout == "list":
            records = [
                view(
                    "androidx.recyclerview.widget.RecyclerView",
                    (0, 400, 1000, 1200),
                    "",
                    *records,
                    scrollable=len(self.people) > 4,
                )
            ]
        return pages.page(label("People"), *records, message)

    def act(self, action):
        if isinstance(action, Wait):
            self.waits_left, self.message = max(0, self.waits_left - 1), ""
            return
        if isinstance(action, OpenApp) and action.app not in ("People", "com.example.app"):
            raise ActionRefused(f"There is no app called {action.app}.")
        self.sent.append(action)
        control = element_of(action, self.observe())
        if self.dialog:
            self.dialog = None if isinstance(action, Tap) else self.dialog
        elif isinstance(action, TypeText):
            self.draft = action.text
        elif action == Key("back"):
            self.editing = None
        elif isinstance(action, Swipe):
            self.first_row = max(0, min(self.first_row + (3 if action.finger == "up" else -3), len(self.people) - 4))
        elif isinstance(action, Tap) and control:
            self._tap(control, action.y)
        self.after_action(action)

    def _tap(self, control, y):
        if self.editing:
            if control.name == self._word("Save"):
                self.people[self.editing]["note"], self.editing = self.draft, None
            return
        name = self._in_view()[(y - 400) // 200]
        if control.role == "switch":
            self.people[name]["starred"] ^= True
        elif control.name == self._word("Delete"):
            del self.people[name]
        else:
            self.editing, self.draft = name, self.people[name]["note"]

    def apps(self):
        return (App("com.example.app", "People"),)

    def restart(self, package):
        self.editing, self.first_row = None, 0

    def close(self):
        pass

    def having(self, key):
        return {name: person[key] for name, person in self.people.items() if person[key]}


def record(folder, device, *actions, **options):
    """Drive a session, and give its folder. An action may be a function of the session."""
    with Session(device, out=folder, **options) as session:
        for action in actions:
            assert action(session) if callable(action) else session.act(action).ran, action
    return session.run_dir


def flow_file(folder, *steps, head=""):
    path = folder / "my flow.yaml"
    path.write_text(f"version: 1\n{head}steps:\n" + "".join(f"  - {step}\n" for step in steps), encoding="utf-8")
    return path
