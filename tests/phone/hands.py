"""Uses a phone by the labels in its dump, as a person would."""

from lxml import etree

from backtrack_agent.phone.system import Phone
from backtrack_agent.screen.page import Page


class Hands:
    def __init__(self, app=None, *taps, seed=0):
        self.phone = Phone(seed)
        if app:
            self.open(app)
        self.tap(*taps)

    def wait(self, seconds=1.0):
        self.phone.clock.sleep(seconds)

    def open(self, app):
        self.phone.launch(next(package for package, label in self.phone.packages().items() if label == app))
        self.wait()

    @property
    def root(self):
        return etree.fromstring(self.phone.dump().encode("utf-8"))

    @property
    def page(self):
        return Page.from_xml(self.phone.dump())

    @property
    def activity(self):
        return self.phone.foreground()[1].rpartition(".")[2]

    def nodes(self, label):
        """Views with this text, description or id, but for those of the system bars."""
        query = "@text=$label or @content-desc=$label or @hint=$label or substring-after(@resource-id, '/')=$label"
        return self.root.xpath(f"//node[@package!='com.android.systemui'][{query}]", label=label)

    def box(self, label):
        return bounds(self.nodes(label)[-1])

    def point(self, label):
        left, top, right, bottom = self.box(label)
        return (left + right) // 2, (top + bottom) // 2

    def text(self, label):
        return self.nodes(label)[0].get("text")

    def tap(self, *labels):
        for label in labels:
            self.phone.tap(*self.point(label))
            self.wait()

    def hold(self, label):
        self.phone.long_press(*self.point(label))
        self.wait()

    def type(self, label, text):
        self.tap(label)
        self.phone.paste(text)

    def back(self, times=1):
        for _ in range(times):
            self.phone.press("back")
            self.wait()

    def rows(self, table):
        return list(self.phone.stored()[table].values())


def bounds(node):
    return tuple(int(number) for number in node.get("bounds").strip("[]").replace("][", ",").split(","))
