"""Back only and Restart on MobileGym. They use no part of undo or the guard, whose false alarms would weaken them."""

from collections.abc import Sequence

from backtrack_agent.evaluate.mobilegym.judged_phone import JudgedPhone
from backtrack_agent.evaluate.mobilegym.recovery_case import GymCase
from backtrack_agent.recovery.finding import aim_afresh
from backtrack_agent.recovery.outcome import Recovery, UndoAction
from backtrack_agent.screen.actions import Key, describe, target_of
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page

_SPARE_PRESSES = 3
_BACK = Key("back")


def back_only(phone: JudgedPhone, case: GymCase, target: Page) -> Recovery:
    """Press Back until the page matches, allowing a few presses for keyboards and dialogs."""
    steps: list[UndoAction] = []
    while True:
        if phone.tab.alert is None and not phone.simulator.route()[0]:
            return Recovery("diverged", tuple(steps), (), ("it is on the home screen",), on_target=False)
        claim = _claim(phone, target, steps)
        if claim.status == "restored" or len(steps) == len(case.wrong) + _SPARE_PRESSES:
            return claim
        phone.perform(_BACK)
        steps.append(UndoAction("back", describe(_BACK)))


def restart(phone: JudgedPhone, case: GymCase, pages: Sequence[Page], target: Page) -> Recovery:
    """Restart the app, and take the way again. `pages` are those on which its actions were first taken."""
    phone.restart(case.app)
    phone.tab.wait_until_calm(phone.splash)
    steps = [UndoAction("replay", f"restart {case.app}")]
    # The first action of the way opened the app.
    for action, then in zip(case.way[1:], pages[1:], strict=True):
        aimed = aim_afresh(action, then, phone.glance()) if then.tree and target_of(action) else None
        if phone.perform(aimed or action):
            steps.append(UndoAction("replay", describe(action)))
    return _claim(phone, target, steps)


def _claim(phone: JudgedPhone, target: Page, steps: Sequence[UndoAction]) -> Recovery:
    diff = compare(target, phone.observe())
    return Recovery("restored" if diff.same else "diverged", tuple(steps), (), tuple(diff.changes), diff.same_screen)
