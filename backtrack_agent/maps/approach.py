"""The one next action towards a control, for a caller that takes each step itself."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from backtrack_agent.maps.app_map import AppMap
from backtrack_agent.maps.model import Control
from backtrack_agent.maps.touches import is_scroll
from backtrack_agent.maps.travel import aim_at
from backtrack_agent.recovery.finding import drag, find, upright_list
from backtrack_agent.recovery.places import BACK
from backtrack_agent.screen.actions import Action, DeviceAction, Swipe
from backtrack_agent.screen.candidates import scrolls_sideways
from backtrack_agent.screen.page import Page


def approach(
    app_map: AppMap, control: Control, page: Page, history: Sequence[Action], failed: Callable[[Action], bool]
) -> DeviceAction | None:
    """The action that works a control on a page of its screen, or else one that may bring it into reach.

    None once its list has been searched both ways. `failed` says whether an action was already tried here in vain.
    """
    if action := aim_at(control, page):
        return action
    if page.keyboard and not failed(BACK):
        return BACK
    if control.element is None or control.element.scroller is None:
        return None
    scroller = find(control.page.elements[control.element.scroller], page)
    if not (scroller and scroller.node.scrollable and not scrolls_sideways(scroller)):
        scroller = upright_list(page)
    if scroller is None:
        return None
    swipes = [drag(scroller, page, heading * max(page.size))[0] for heading in (-1, 1)]
    latest = takewhile(lambda past: isinstance(past, Swipe) and is_scroll(past), reversed(history))
    fingers = list(dict.fromkeys(swipe.finger for swipe in latest if isinstance(swipe, Swipe)))
    first = fingers[0] if fingers else "down" if control.drags < app_map.drags_on(control.screen, page) else "up"
    has_turned = len(fingers) > 1
    wanted = sorted(swipes, key=lambda swipe: swipe.finger != first)[: 1 if has_turned else 2]
    return next((swipe for swipe in wanted if not failed(swipe)), None)
