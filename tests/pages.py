"""Small pages written as uiautomator XML."""

from xml.sax.saxutils import quoteattr

from backtrack_agent.screen.page import Page

SIZE = (1000, 2000)


def view(kind, bounds, text="", *children, **attributes):
    attributes = {"package": "com.example.app", "text": text, **attributes}
    attributes["resource-id"] = attributes.pop("id", "")
    attributes["content-desc"] = attributes.pop("description", "")
    written = " ".join(f"{k}={quoteattr(str(v).lower() if isinstance(v, bool) else v)}" for k, v in attributes.items())
    box = "[{},{}][{},{}]".format(*bounds)
    class_name = kind if "." in kind else f"android.widget.{kind}"
    return f'<node class="{class_name}" bounds="{box}" {written}>{"".join(children)}</node>'


def label(text, top=100, **attributes):
    return view("TextView", (0, top, 1000, top + 100), text, **attributes)


def button(text, top=300, **attributes):
    return view("Button", (0, top, 1000, top + 100), text, clickable=True, **attributes)


def field(text="", top=500, hint="Name", **attributes):
    return view("EditText", (0, top, 1000, top + 100), text or hint, hint=hint, clickable=True, **attributes)


def switch(text, on, top=700):
    return view("Switch", (0, top, 1000, top + 100), text, checkable=True, checked=on, clickable=True)


def rows(names, offset=0):
    tops = [(name, 400 + 200 * index - offset) for index, name in enumerate(names)]
    shown = [
        view("LinearLayout", (0, top, 1000, top + 200), "", label(name, top + 50), clickable=True)
        for name, top in tops
        if 200 < top < 1400
    ]
    return view("androidx.recyclerview.widget.RecyclerView", (0, 400, 1000, 1400), "", *shown, scrollable=True)


def status_bar(time):
    ui = "com.android.systemui"
    return view(
        "FrameLayout",
        (0, 0, 1000, 80),
        "",
        view("TextView", (0, 0, 200, 80), time, package=ui, id=f"{ui}:id/clock"),
        package=ui,
    )


KEYBOARD = view("FrameLayout", (0, 1300, 1000, 2000), package="com.android.inputmethod.latin")


def window(*children):
    return view("FrameLayout", (0, 0, *SIZE), "", *children)


def xml(*windows):
    return f'<hierarchy rotation="0">{"".join(windows)}</hierarchy>'


def page(*children, others=(), picture=None):
    return Page.from_xml(xml(window(*children), *others), picture, SIZE)


def dialog(*children):
    return Page.from_xml(xml(view("FrameLayout", (100, 50, 900, 1000), "", *children)), size=SIZE)
