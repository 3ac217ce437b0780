"""A device for taking back a finished run. It logs each action, and leaves alone what somebody has changed since."""

from backtrack_agent.devices.protocol import App, Device, traits_of
from backtrack_agent.errors import ActionRefused
from backtrack_agent.runs import events as ev
from backtrack_agent.screen.actions import AskUser, DeviceAction, Finish, Wait
from backtrack_agent.screen.page import Page
from backtrack_agent.session.later_edits import LaterEdits
from backtrack_agent.session.recorder import Recorder
from backtrack_agent.session.state import SessionState


class TakeBackDevice(Device):
    def __init__(self, device: Device, recorder: Recorder, state: SessionState) -> None:
        self.name, self.kind, self.snapshots, self.traits = device.name, device.kind, None, traits_of(device)
        self.is_logging = self.guard_refused = False
        self.spared: list[str] = []
        self._device, self._recorder, self._state = device, recorder, state
        self._acted_on: Page | None = None
        self._action: DeviceAction | None = None
        self._is_next_irreversible = False
        self.later_edits = LaterEdits(state)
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
                    self.later_edits.learn(tracker.page, page)
                    tracker.advance(action, page, False)
        return sent is not None

    def act(self, action: DeviceAction) -> None:
        page = self._state.stack.tracker.page
        is_irreversible, self._is_next_irreversible = self._is_next_irreversible, False
        if objection := self.later_edits.objection(action, page, is_irreversible):
            self.spared.append(objection)
            raise ActionRefused(objection)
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
            self.later_edits.learn(before, page)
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

    def _note_decision(self, event: ev.Event) -> None:
        if isinstance(event, ev.Guarded):
            self._is_next_irreversible = event.approved
            self.guard_refused = self.guard_refused or not event.approved
