"""An app's own keypad, as a dialler, a timer or an amount has. Its keys type, though no field shows it."""

from string import digits

from backtrack_agent.recovery.cues import cues
from backtrack_agent.recovery.frames import Move
from backtrack_agent.recovery.signs import controls, is_worded
from backtrack_agent.screen.actions import Tap
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page


def is_keystroke(move: Move) -> bool:
    key = move.element
    if key is None or not isinstance(move.action, Tap) or len(key.name) > 1:
        return False
    return (pad := _keypad(move.before)) is not None and pad.contains(*key.bounds.center)


def erase_key(page: Page) -> Element | None:
    """The one key that takes back the last character. A Delete in words is for a record."""
    pad = _keypad(page)
    keys = [
        key
        for key in controls(page)
        if pad and pad.contains(*key.bounds.center)
        if key.name in cues().erase or (key.name in cues().delete and not is_worded(key))
    ]
    return keys[0] if len(keys) == 1 else None


def _keypad(page: Page) -> Rect | None:
    """The ten digits, and one more key on every side of them."""
    keys = [control for control in controls(page) if len(control.name) == 1 and control.name in digits]
    if {key.name for key in keys} != set(digits):
        return None
    box = Rect.around(key.bounds for key in keys)
    across, down = box.width // 3, box.height // 4
    return Rect(box.left - across, box.top - down, box.right + across, box.bottom + down)
