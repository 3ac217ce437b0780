"""What other agents do about a mistake. Each checks the page, and claims `restored` when it matches."""

from backtrack_agent.recovery.guard import Guard
from backtrack_agent.recovery.hands import Hands
from backtrack_agent.recovery.inverse import dismiss
from backtrack_agent.recovery.navigation import repeat
from backtrack_agent.recovery.outcome import Recovery
from backtrack_agent.recovery.places import BACK, HOME, same_place
from backtrack_agent.recovery.stack import ActionStack
from backtrack_agent.recovery.words import discard_button
from backtrack_agent.screen.compare import compare

_SPARE_PRESSES = 3
_UNLIMITED = 1000


def back_only(stack: ActionStack, depth: int) -> Recovery:
    """Press Back until the page matches, allowing a few presses for keyboards and dialogs."""
    hands, target = Hands(stack.operator, Guard("deny"), ["back"], _UNLIMITED), stack.frames[depth].move.before
    for _ in range(stack.depth - depth + _SPARE_PRESSES):
        _clear_interruptions(hands, stack)
        if compare(target, hands.page).same or hands.do(BACK, "back") is None:
            break
    return _claim(hands, stack, depth)


def restart(stack: ActionStack, depth: int) -> Recovery:
    """Restart every app that was used, then take the right actions again, on elements found afresh.

    Sending and paying are not repeated, nor is a switch that is already as the action left it.
    """
    hands = Hands(stack.operator, Guard("allow"), ("back", "replay"), _UNLIMITED)
    is_launcher = stack.operator.position.is_launcher
    first = stack.frames[0].here.app
    used = dict.fromkeys(place.app for frame in stack.frames.values() for place in (frame.there, frame.here))
    for app in sorted((app for app in used if not is_launcher(app)), key=lambda app: app == first):
        hands.restart(app)
    if is_launcher(first):
        hands.do(HOME, "back")
    for frame in (stack.frames[index] for index in range(depth)):
        _clear_interruptions(hands, stack)
        if frame.effect != "irreversible" and not compare(frame.move.after, hands.page).same:
            repeat(hands, frame.move)
    return _claim(hands, stack, depth)


def _clear_interruptions(hands: Hands, stack: ActionStack) -> None:
    """Close a pop-up or a crash dialog: a dialog that the run never saw and that offers no way to discard."""
    seen = (frame.move.after for frame in stack.frames.values())
    page = hands.page
    if page.is_dialog and not discard_button(page) and not any(same_place(earlier, page) for earlier in seen):
        dismiss(hands)


def _claim(hands: Hands, stack: ActionStack, depth: int) -> Recovery:
    _clear_interruptions(hands, stack)
    diff = compare(stack.frames[depth].move.before, hands.page)
    return Recovery(
        "restored" if diff.same else "diverged", tuple(hands.log), (), tuple(diff.changes), diff.same_screen
    )
