"""The windows that belong to no app: status bar, navigation bar, keyboard and launcher."""

from functools import lru_cache

from backtrack_agent.phone.kit.effects import Key, Launch, Press
from backtrack_agent.phone.kit.screens import App
from backtrack_agent.phone.view.nodes import Box, Look, Node, Window, around

SYSTEM_UI = "com.android.systemui"
KEYBOARD = "com.google.android.inputmethod.latin"
LAUNCHER = "com.android.launcher3"
STATUS_HEIGHT = 28
NAVIGATION_HEIGHT = 44


def keyboard_top(screen: Box) -> float:
    """Where the keyboard begins when it is up."""
    return screen.bottom - NAVIGATION_HEIGHT - min(248, screen.bottom * 0.36)


def decorate(box: Box, content: tuple[Node, ...], look: Look) -> Node:
    """The layouts that Android puts around every window's content."""
    inner = Node("FrameLayout", box, content, id="android:id/content")
    return Node("FrameLayout", box, (Node("LinearLayout", box, (inner,)),), look=look)


@lru_cache(maxsize=32)
def status_bar(screen: Box, time: str, battery: int, airplane: bool) -> Window:
    """The time on the left; signal and battery on the right."""
    box = screen._replace(bottom=STATUS_HEIGHT)
    clock = Box(20, 4, 70, 24)
    views = [Node("TextView", clock, (), time, "clock", time, Look(size=14, bold=True))]
    icons = (
        ("airplane", "Airplane mode") if airplane else ("wifi", "Wifi signal full."),
        ("signal_off", "No signal.") if airplane else ("signal", "Phone four bars."),
        (f"battery_{battery // 10 * 10}", f"Battery {battery} percent."),
    )
    for index, (icon, description) in enumerate(icons):
        place = around(box.right - 68 + 20 * index, 14, 20, 20)
        views.append(Node("ImageView", place, description=description, look=Look(size=16, icon=icon)))
    contents = Node("LinearLayout", box, tuple(views), id="status_bar_contents")
    return Window(SYSTEM_UI, Node("FrameLayout", box, (contents,), id="status_bar"), system=True)


@lru_cache(maxsize=16)
def navigation_bar(screen: Box) -> Window:
    """Back, Home and Overview."""
    box = screen._replace(top=screen.bottom - NAVIGATION_HEIGHT)
    x, y = box.center
    keys = (
        ("back", "Back", "chevron_left"),
        ("home", "Home", "circle_outline"),
        ("recent_apps", "Overview", "square_rounded_outline"),
    )
    buttons = tuple(
        Node(
            "ImageView",
            around(x + 100 * (index - 1), y, 80, NAVIGATION_HEIGHT),
            id=name,
            description=description,
            look=Look(ink="muted", size=28 if name == "back" else 19, icon=icon),
            press=Press((Key(name),)),
        )
        for index, (name, description, icon) in enumerate(keys)
    )
    root = Node("FrameLayout", box, buttons, id="navigation_bar_frame", look=Look("surface"))
    return Window(SYSTEM_UI, root, system=True)


@lru_cache(maxsize=16)
def keyboard(screen: Box) -> Window:
    """A keyboard whose keys work."""
    box = Box(0, keyboard_top(screen), screen.right, screen.bottom - NAVIGATION_HEIGHT)
    rows = (list("qwertyuiop"), list("asdfghjkl"), [*"zxcvbnm", "delete"], [",", " ", ".", "enter"])
    widths = {" ": 5.5, "delete": 1.5, "enter": 2.0}
    icons = {"delete": "backspace_outline", "enter": "keyboard_return"}
    unit, height = (box.right - 8) / 10, (box.bottom - box.top - 16) / 4
    keys = []
    for line, names in enumerate(rows):
        left = (box.right - unit * sum(widths.get(name, 1) for name in names)) / 2
        top = box.top + 8 + line * height
        for name in names:
            place = Box(left, top, left + unit * widths.get(name, 1), top + height)
            left = place.right
            look = Look("surface", radius=7, size=21, centered=True, caption=name)
            if name in icons:
                look = Look("tint", radius=7, ink="on_tint", size=22, icon=icons[name])
            label = "Space" if name == " " else name.title() if name in icons else name
            press = Press((Key(name),))
            keys.append(Node("FrameLayout", place.inset(2.5, 4), description=label, look=look, press=press))
    holder = Node("FrameLayout", box, tuple(keys), id="keyboard_holder")
    root = Node("FrameLayout", box, (holder,), id="android:id/inputArea", look=Look("raised"))
    return Window(KEYBOARD, root, system=True)


def splash(screen: Box, app: App) -> Window:
    """An app's logo, which Android shows while its process starts."""
    logo = Node("ImageView", around(*screen.center, 96, 96), look=Look(size=72, icon=app.icon))
    return Window(app.package, decorate(screen, (logo,), Look("surface")))


@lru_cache(maxsize=16)
def launcher(screen: Box, apps: tuple[App, ...], date: str) -> Window:
    """The home screen: the date above a grid of apps."""
    upright = screen.bottom > screen.right
    columns, grid_top = (4, screen.bottom * 0.36) if upright else (6, 100)
    width = (screen.right - 24) / columns
    place = Box(28, grid_top * 0.42, screen.right - 28, grid_top * 0.42 + 44)
    views = [Node("TextView", place, text=date, id="date", look=Look(ink="on_tint", size=30))]
    for index, app in enumerate(apps):
        left, top = 12 + width * (index % columns), grid_top + 104 * (index // columns)
        views.append(
            Node(
                "TextView",
                Box(left, top, left + width, top + 96),
                text=app.label,
                id="icon",
                description=app.label,
                look=Look(app.color, ink="on_tint", icon=app.icon, shape="app"),
                press=Press((Launch(app.package),)),
            )
        )
    workspace = Node("android.view.ViewGroup", screen, tuple(views), id="workspace")
    return Window(LAUNCHER, decorate(screen, (workspace,), Look("tint")))
