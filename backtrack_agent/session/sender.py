"""The path by which a chosen action reaches the device: confinement, a last look, the keyboard, the log, a resend."""

from dataclasses import dataclass

from backtrack_agent.errors import ActionRefused
from backtrack_agent.recovery.finding import aim_afresh
from backtrack_agent.recovery.frames import StackFrame
from backtrack_agent.recovery.guard import Guard
from backtrack_agent.recovery.places import BACK
from backtrack_agent.recovery.resending import should_resend
from backtrack_agent.recovery.signs import lasting_changes
from backtrack_agent.recovery.stack import ActionStack
from backtrack_agent.runs.events import Acted, Acting, LoggedChange
from backtrack_agent.screen import ocr
from backtrack_agent.screen.actions import DeviceAction, Key, TypeText, point_of
from backtrack_agent.screen.candidates import element_of
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.picture_text import needs_reading
from backtrack_agent.session.confinement import Confinement
from backtrack_agent.session.recorder import Recorder
from backtrack_agent.session.rules import covered_by_keyboard

PAGE_MOVED = "the page changed before it was sent"
_CHANGES_LOGGED = 40


class PageMoved(Exception):
    """The page changed between the choice of an action and its sending, so it was not sent."""


@dataclass(frozen=True)
class Sender:
    stack: ActionStack
    recorder: Recorder
    guard: Guard
    confinement: Confinement
    looks_first: bool
    """Look at the page again before a touch, typing or Enter, because it can change by itself."""
    resends: bool

    def send(self, action: DeviceAction, approved: bool) -> StackFrame:
        """Run an action that has passed the guard, and return its frame. `approved` says that it needed to.

        Raises `ActionRefused` or `PageMoved` if it did not run, though the keyboard may have been closed for it.
        """
        tracker, chosen_on = self.stack.tracker, self.stack.tracker.page
        if objection := self.confinement.before(action, chosen_on):
            raise ActionRefused(objection)
        if self._has_moved_on(action, approved):
            raise PageMoved(PAGE_MOVED)
        if tracker.page is not chosen_on and self.confinement.before(action, tracker.page):
            raise PageMoved(PAGE_MOVED)
        changed = None if tracker.page is chosen_on or compare(chosen_on, tracker.page).same else tracker.page
        if covered_by_keyboard(action, tracker.page):
            action, changed = self._uncovered(action, approved, changed), None
        frame = self._push(action, approved, changed)
        if self.resends and should_resend(frame, tracker.link_dropped):
            return self._push(action)
        return frame

    def _has_moved_on(self, action: DeviceAction, approved: bool) -> bool:
        """Look again, and say whether something else is now under the finger, such as a pop-up."""
        tracker, page = self.stack.tracker, self.stack.tracker.page
        if approved:
            # Approval was given for that very page.
            return bool(lasting_changes(compare(page, tracker.look())))
        goes_to_the_focus = isinstance(action, TypeText) or action == Key("enter")
        if not self.looks_first or (point_of(action) is None and not goes_to_the_focus):
            return False
        aimed_at, now = element_of(action, page), element_of(action, tracker.look())
        if aimed_at and (now is None or (now.key != aimed_at.key and now.slot not in tracker.page.motion.slots)):
            return True
        # The same OK can have come to answer another question, and a button can have come where there was none.
        return self.guard.concern(tracker.page, action, tracker.place) is not None

    def _uncovered(self, action: DeviceAction, approved: bool, changed: Page | None) -> DeviceAction:
        """Close the keyboard, and aim again, since that can move the target."""
        closing = self._push(BACK, changed=changed)
        page = closing.move.after
        aimed = None if page.keyboard else aim_afresh(action, closing.move.before, page)
        if aimed is None:
            raise ActionRefused("the keyboard covers its target")
        if not approved and self.guard.concern(page, aimed, closing.there):
            raise ActionRefused("the keyboard hid something irreversible there; close it first")
        return aimed

    def _push(self, action: DeviceAction, approved: bool = False, changed: Page | None = None) -> StackFrame:
        stack, recorder, depth = self.stack, self.recorder, self.stack.depth
        stack.tracker.check_budget()
        recorder.record(Acting(action=action, guarded=approved, page=recorder.keep(changed) if changed else None))
        snapshot = stack.snapshot_before(action, approved)
        page = stack.tracker.send(action)
        if snapshot:
            stack.snapshots[depth] = snapshot
        frame = stack.tracker.frame_of(action, page, approved)
        details = frame.move.diff.details[:_CHANGES_LOGGED]
        changes = tuple(LoggedChange(kind=c.kind, words=c.words, bounds=c.bounds) for c in details)
        is_unread = not ocr.is_installed() and needs_reading(frame.move.before)
        note = recorder.once(ocr.how_to_install()) if is_unread else ""
        recorder.record(Acted(action=action, page=recorder.keep(page), effect=frame.effect, changes=changes, note=note))
        return stack.frames[depth]
