"""A device for taking back a finished run. It logs each action, and leaves alone what somebody has changed since."""

from collections import defaultdict
from collections.abc import Hashable

from backtrack_agent.devices.protocol import App, Device, traits_of
from backtrack_agent.errors import ActionRefused
from backtrack_agent.runs import events as ev
from backtrack_agent.screen.actions import AskUser, DeviceAction, Finish, Wait, quote
from backtrack_agent.screen.candidates import element_of
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page
from backtrack_agent.session.recorder import Recorder
from backtrack_agent.session.state import SessionState

_HOLDS_A_VALUE = ("switch", "radio", "slider", "field")


class TakeBackDevice(Device):
    """Only the last page can be checked beforehand, and an undo sets back every value that it finds different."""

    def __init__(self, device: Device, recorder: Recorder, state: SessionState) -> None:
        self.name, self.kind, self.snapshots, self.traits = device.name, device.kind, None, traits_of(device)
        self.is_logging = self.guard_refused = False
        self.spared: list[str] = []
        self._device, self._recorder, self._state = device, recorder, state
        self._acted_on: Page | None = None
        self._action: DeviceAction | None = None
        self._is_next_irreversible = False
        self._edited: Element | None = None
        """A field that somebody has edited since the run. The record that holds it is no longer the run's to delete."""
        self._known: defaultdict[Hashable, set[str]] = defaultdict(set)
        """The states in which the run, or this undo, has seen or put each control."""
        for frame in state.stack.frames.values():
            for element in (*frame.move.before.elements, *frame.move.after.elements):
                if element.role in _HOLDS_A_VALUE:
                    self._known[element.key].add(_plain(element))
            self._expect(frame.move.element, frame.move.before)
        recorder.appliers.append(self._note_decision)

    def follow_earlier_tries(self) -> bool:
        """Move the tracker along an undo that did not finish. True if its last action has no outcome on record."""
        tracker, sent = self._state.stack.tracker, None
        for event in self._recorder.earlier:
            if isinstance(event, ev.TakingBack):
                tracker.follow(self._state.page_at(event.page))
                sent = None
            elif isinstance(event, ev.TakeBackStep) and event.page is None:
                sent = event
            elif isinstance(event, ev.TakeBackStep) and event.page:
                page, action, sent = self._state.page_at(event.page), event.action, None
                if action is None or isinstance(action, Finish | AskUser):
                    tracker.follow(page)
                else:
                    self.learn_own_changes(tracker.page, page)
                    tracker.advance(action, page, False)
        return sent is not None

    def learn_own_changes(self, before: Page, after: Page) -> None:
        diff = compare(before, after)
        for change in diff.of_kind("toggle", "selection", "input") if diff.same_screen else ():
            if change.after and change.after.key in self._known:
                self._known[change.after.key].add(_plain(change.after))

    def act(self, action: DeviceAction) -> None:
        page = self._state.stack.tracker.page
        is_irreversible, self._is_next_irreversible = self._is_next_irreversible, False
        self._edited = self._edited or next(
            (e for e in page.elements if e.role == "field" and self._is_foreign(e)), None
        )
        if control := self._changed_by_somebody(action, page) or (self._edited if is_irreversible else None):
            self.spared.append(f"{quote(control.name)} was changed after the run, so it was left alone")
            raise ActionRefused(self.spared[-1])
        self._expect(element_of(action, page), page)
        self._begin(None if isinstance(action, Wait) else action)
        try:
            self._device.act(action)
        except ActionRefused:
            self._begin_failed(page)
            raise

    def restart(self, package: str) -> None:
        self._begin(None)
        self._device.restart(package)

    def observe(self) -> Page:
        page = self._device.observe()
        before, self._acted_on = self._acted_on, None
        if before and self._action:
            self.learn_own_changes(before, page)
        if self.is_logging:
            self._recorder.record(
                ev.TakeBackStep(action=self._action if before else None, page=self._recorder.keep(page))
            )
        return page

    def apps(self) -> tuple[App, ...]:
        return self._device.apps()

    def close(self) -> None:
        """The device is its caller's to close."""

    def _begin(self, action: DeviceAction | None) -> None:
        self._acted_on, self._action = self._state.stack.tracker.page, action
        if self.is_logging:
            self._recorder.record(ev.TakeBackStep(action=action))

    def _begin_failed(self, page: Page) -> None:
        self._acted_on = None
        self._recorder.record(ev.TakeBackStep(page=self._recorder.keep(page)))

    def _changed_by_somebody(self, action: DeviceAction, page: Page) -> Element | None:
        aimed_at = element_of(action, page)
        if aimed_at is None:
            return None
        # Choosing one option clears the one in force.
        chosen = [e for e in page.elements if e.role == "radio" and e.checked]
        return next(filter(self._is_foreign, chosen if aimed_at.role == "radio" else [aimed_at]), None)

    def _expect(self, touched: Element | None, page: Page) -> None:
        """A dialog closes on a choice, and a ticked row can leave its list, before the new state shows."""
        for part in page.elements:
            # A row and the box inside it are two elements.
            if touched and part.role in ("radio", "switch") and (part.role, part.name) == (touched.role, touched.name):
                self._known[part.key] |= {"selected", "on", "off"}

    def _is_foreign(self, control: Element) -> bool:
        return control.key in self._known and _plain(control) not in self._known[control.key]

    def _note_decision(self, event: ev.Event) -> None:
        if isinstance(event, ev.Guarded):
            self._is_next_irreversible = event.approved
            self.guard_refused = self.guard_refused or not event.approved


def _plain(control: Element) -> str:
    """An app may store a phone number with other spacing than it was typed with."""
    return "".join(filter(str.isalnum, control.state))
