"""The height and the views of each kind of widget."""

import textwrap
from dataclasses import dataclass

from backtrack_agent.phone.contents import Item
from backtrack_agent.phone.kit import widgets as kit
from backtrack_agent.phone.kit.data import fill
from backtrack_agent.phone.kit.effects import Effects, Focus, Pick, Press, Set
from backtrack_agent.phone.view.nodes import Box, Look, Node, around

LINE = 22
TITLE = Look(size=17)
SUMMARY = Look(ink="muted", size=14)
_FIXED_HEIGHTS = {kit.Option: 52, kit.Choice: 72, kit.Stepper: 64, kit.Button: 64, kit.Picture: 168}


@dataclass(frozen=True)
class Context:
    """What a widget's views depend on, apart from its own record."""

    focus: str = ""
    time: str = ""


def wrap(text: str, width: float) -> list[str]:
    """Body text broken into lines. By an average glyph width, so that layout needs no font."""
    columns = max(8, int(width / 8.2))
    return [line for part in text.split("\n") for line in textwrap.wrap(part, columns) or [""]]


def height_of(item: Item, width: float) -> float:
    """How tall the widget is at this width."""
    widget = item.widget
    if isinstance(widget, kit.Row):
        return 72 if widget.summary else 56
    if isinstance(widget, kit.Field):
        return {"long": 156, "search": 64}.get(widget.kind, 76)
    if isinstance(widget, kit.Label):
        if widget.style in ("heading", "display"):
            return 44 if widget.style == "heading" else 64
        margin, padding = (40, 16) if widget.style == "body" else (120, 28)
        return padding + LINE * len(wrap(fill(widget.text, item.scope), width - margin))
    return _FIXED_HEIGHTS.get(type(widget), 88)


def views_of(item: Item, box: Box, context: Context) -> Node:
    """The widget's views, laid out in a box."""
    match widget := item.widget:
        case kit.Row():
            return _row(widget, item, box)
        case kit.Choice():
            pick = (Pick(widget.key, item.scope[widget.key]),)
            return _row(kit.Row(widget.label, f"{{{widget.key}}}", widget.icon, pick), item, box)
        case kit.Label():
            return _label(widget, item, box)
        case kit.Option():
            return _option(widget, item, box)
        case kit.Stepper():
            return _stepper(widget, item, box)
        case kit.Field():
            return _field(widget, item, box, context.focus == widget.key)
        case kit.Button():
            look = Look("accent", "", 24, "on_accent", 15, bold=True, centered=True)
            return button(widget, item, box.inset(20, 8), look)
        case kit.Picture():
            look = Look("tint", "", 24, "on_tint", 88, icon=fill(widget.icon, item.scope))
            return Node("ImageView", box.inset(20, 8), id="picture", look=look)
        case kit.Spinner():
            label = Box(box.left + 72, box.top + 32, box.right - 20, box.bottom - 32)
            text = Node("TextView", label, text=widget.label, look=SUMMARY)
            return Node("LinearLayout", box, (spinner(box.left + 36, box.center[1], 28), text))
        case kit.Ticker():
            look = Look(size=48, centered=True)
            return Node("TextView", box, text=context.time, id="digital_clock", look=look)


def spinner(x: float, y: float, size: float) -> Node:
    """A progress wheel."""
    return Node("ProgressBar", around(x, y, size, size), id="progress", look=Look(shape="spinner"))


def button(widget: kit.Button, item: Item, box: Box, look: Look) -> Node:
    """A button that shows its label."""
    press = Press(widget.do, item.ref)
    return Node("Button", box, text=widget.label, id=widget.id, look=look, press=press)


def icon_button(icon: str, description: str, box: Box, press: Press, id: str = "") -> Node:
    """A button that shows only an icon."""
    look = Look(ink="muted", size=24, icon=icon)
    return Node("ImageButton", box, id=id, description=description, look=look, press=press)


def _press(effects: Effects, item: Item) -> Press | None:
    return Press(effects, item.ref) if effects else None


def _row(row: kit.Row, item: Item, box: Box) -> Node:
    left, right, middle = box.left + 20, box.right - 20, box.center[1]
    title = fill(row.title, item.scope)
    press = _press(row.do, item)
    before: tuple[Node, ...] = ()
    after: tuple[Node, ...] = ()
    if row.icon:
        look = Look(ink="muted", size=24, icon=fill(row.icon, item.scope))
        if row.icon == "avatar":
            look = Look("tint", "", 20, "on_tint", 18, True, True, caption=title[:1].upper())
        before = (Node("ImageView", around(left + 18, middle, 40, 40), id="icon", look=look),)
        left += 54
    if row.toggle:
        checked = bool(item.scope[row.toggle.key])
        flip = Press((Set(row.toggle.key, not checked),), item.ref)
        toggle = _toggle(row.toggle, checked, around(right - 26, middle, 52, 48))
        # In a row that opens something, the toggle is a target of its own.
        toggle = toggle._replace(press=flip, description=title) if press else toggle
        after = (Node("LinearLayout", toggle.box, (toggle,), id="android:id/widget_frame"),)
        press = press or flip
        right -= 64
    elif text := fill(row.trailing, item.scope):
        width = 8 + 8.4 * len(text)
        place = around(right - width / 2, middle, width, 24)
        after = (Node("TextView", place, text=text, id="detail", look=SUMMARY),)
        right -= width + 8
    summary = fill(row.summary, item.scope)
    top = middle - (22 if summary else 12)
    place = Box(left, top, right, top + 24)
    lines = [Node("TextView", place, text=title, id="android:id/title", look=TITLE)]
    if summary:
        place = Box(left, top + 24, right, top + 44)
        lines.append(Node("TextView", place, text=summary, id="android:id/summary", look=SUMMARY))
    texts = Node("RelativeLayout", Box(left, box.top, right, box.bottom), tuple(lines))
    children = (*before, texts, *after)
    return Node("LinearLayout", box, children, press=press, hold=_press(row.hold, item))


def _toggle(toggle: kit.Toggle, checked: bool, box: Box) -> Node:
    if toggle.style == "switch":
        look = Look(shape="switch")
        return Node("Switch", box, id="android:id/switch_widget", look=look, checked=checked)
    icon = "checkbox_marked" if checked else "checkbox_blank_outline"
    look = Look(ink="accent" if checked else "muted", size=24, icon=icon)
    return Node("CheckBox", box, id="android:id/checkbox", look=look, checked=checked)


def _label(label: kit.Label, item: Item, box: Box) -> Node:
    text = fill(label.text, item.scope)
    if label.style == "heading":
        place = Box(box.left + 20, box.top + 18, box.right - 20, box.bottom - 4)
        look = Look(ink="accent", size=14, bold=True)
    elif label.style == "display":
        place, look = box.inset(20, 6), Look(size=30, centered=True)
    elif label.style in ("received", "sent"):
        mine = label.style == "sent"
        width = min(box.right - box.left - 92, 30 + 8.2 * len(text))
        left = box.right - 16 - width if mine else box.left + 16
        bubble = Box(left, box.top + 4, left + width, box.bottom - 4)
        look = Look(ink="on_accent" if mine else "text", wraps=True)
        words = Node("TextView", bubble.inset(13, 10), text=text, id="message_text", look=look)
        look = Look("accent" if mine else "raised", radius=20)
        return Node("LinearLayout", box, (Node("FrameLayout", bubble, (words,), look=look),))
    else:
        place, look = box.inset(20, 8), Look(ink="muted", wraps=True)
    return Node("LinearLayout", box, (Node("TextView", place, text=text, id="text", look=look),))


def _option(option: kit.Option, item: Item, box: Box) -> Node:
    icon = "radiobox_marked" if option.checked else "radiobox_blank"
    look = Look(ink="accent" if option.checked else "muted", size=24, icon=icon)
    place = around(box.left + 36, box.center[1], 40, 40)
    radio = Node("RadioButton", place, id="radio", look=look, checked=option.checked)
    place = Box(box.left + 68, box.top + 14, box.right - 20, box.bottom - 14)
    text = Node("TextView", place, text=option.label, id="android:id/text1", look=TITLE)
    return Node("LinearLayout", box, (radio, text), press=Press(option.do, item.ref))


def _stepper(stepper: kit.Stepper, item: Item, box: Box) -> Node:
    label, value, middle = fill(stepper.label, item.scope), item.scope[stepper.key], box.center[1]

    def arrow(direction: int, icon: str, verb: str, x: float) -> Node:
        moved = stepper.moved(value, direction)
        press = Press((Set(stepper.key, moved),), item.ref)
        node = icon_button(icon, f"{verb} {label}", around(x, middle, 44, 44), press, verb.lower())
        look = Look("tint", "", 22, "on_tint" if moved != value else "outline", 22, icon=icon)
        return node._replace(look=look, enabled=moved != value)

    place = Box(box.left + 20, middle - 12, box.right - 184, middle + 12)
    number = around(box.right - 100, middle, 72, 28)
    look = Look(size=18, centered=True)
    children = (
        Node("TextView", place, text=label, id="label", look=TITLE),
        arrow(-1, "minus", "Decrease", box.right - 160),
        Node("TextView", number, text=stepper.shown.format(value), id=stepper.key, look=look),
        arrow(1, "plus", "Increase", box.right - 40),
    )
    return Node("LinearLayout", box, children)


def _field(field: kit.Field, item: Item, box: Box, focused: bool) -> Node:
    value = str(item.scope[field.key])
    place = Box(box.left + 20, box.top + 12, box.right - 20, box.bottom - 8)
    look = Look(outline="outline", radius=6, shape="field", wraps=field.kind == "long")
    extra: tuple[Node, ...] = ()
    if field.kind == "search" or field.send:
        place = box.inset(16, 8)
        look = Look("raised", radius=24, shape="field", icon="" if field.send else "magnify")
    end = around(box.right - 36, box.center[1], 48, 48)
    if field.send:
        place = place._replace(right=box.right - 64)
        extra = (icon_button("send", "Send SMS", end, Press(field.send, item.ref), "send_button"),)
    elif field.kind == "search" and value:
        clear = Press((Set(field.key, ""),), item.ref)
        extra = (icon_button("close", "Clear query", end, clear, "search_close_btn"),)
    edit = Node(
        "EditText",
        place,
        text=("•" * len(value) if field.kind == "password" else value) or field.hint,
        id=f"{field.key}_input",
        look=look._replace(ink="text" if value else "muted"),
        press=Press((Focus(field.key),), item.ref),
        focused=focused,
        password=field.kind == "password",
        hint=field.hint,
    )
    return Node("FrameLayout", box, (edit, *extra))
