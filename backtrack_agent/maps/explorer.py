"""One device's part in exploring an app: try the nearest untried control, undo it, and go on."""

from itertools import count

from backtrack_agent.errors import DeviceError, InputError
from backtrack_agent.maps.crew import Crew, MeteredDevice
from backtrack_agent.maps.frontier import Work, namesake_of
from backtrack_agent.maps.model import Control, Screen
from backtrack_agent.maps.planning import Plan, Stop, plan_from
from backtrack_agent.maps.records import Leftover, SettledLine, TryLine
from backtrack_agent.maps.store import MOST_TRIES
from backtrack_agent.maps.travel import act_and_learn, aim_at, travel
from backtrack_agent.recovery.finding import drag, upright_list
from backtrack_agent.recovery.frames import LASTING, Effect
from backtrack_agent.recovery.guard import ApprovalRequest
from backtrack_agent.recovery.outcome import Recovery
from backtrack_agent.recovery.words import words
from backtrack_agent.screen.actions import DeviceAction, describe, quote
from backtrack_agent.screen.compare import compare
from backtrack_agent.session.session import Session

_MOST_IDLE_RESTARTS = 3
# A long text goes on with no controls in it.
_MOST_EMPTY_DRAGS = 4


class _Lost(Exception):
    """An undo did not get back, so the app has to be started afresh."""


class Explorer:
    def __init__(self, device: MeteredDevice, crew: Crew) -> None:
        self._device, self._crew = device, crew
        self._writer, self._map = crew.writer, crew.writer.stored.app_map
        self._trail: list[Stop] = []
        self._session: Session
        self._log = ""

    def run(self) -> None:
        """Explore until nothing is left or the budget is spent. The caller holds the crew's turn."""
        idle = 0
        while self._crew.may_go_on and idle < _MOST_IDLE_RESTARTS:
            known = len(self._map.transitions)
            with self._start_afresh() as self._session:
                try:
                    while self._crew.may_go_on and (plan := self._wait_for_plan()):
                        self._follow(plan)
                    if self._trail:
                        self._go_back(self._trail[0])
                    return
                except _Lost:
                    self._list_unchecked_hops()
                    idle = idle + 1 if len(self._map.transitions) == known else 0
                finally:
                    self._crew.claims.pop(self, None)
                    self._crew.turn.notify_all()

    def _start_afresh(self) -> Session:
        crew, folder, app_map = self._crew, self._writer.folder, self._map
        self._device.restart(app_map.package)
        self._trail = []
        # A log may have been deleted since a leftover named it.
        named = {*(left.log for left in self._writer.stored.left_behind), *self._writer.stored.unsettled}
        names = (f"logs/{number:03d}" for number in count(1))
        self._log = next(name for name in names if name not in named and not (folder / name).exists())
        (folder / self._log).mkdir(parents=True)
        session = Session(self._device, crew.config, secrets=crew.secrets, out=folder / self._log)
        page = session.page
        if app_map.covers(page) and not page.is_system:
            app_map.see(page)
            return session
        session.close()
        if not page.tree:
            raise InputError(f"{self._device.name} gives no view tree, which exploring needs. Leave browser.tree on.")
        raise DeviceError(
            f"{app_map.name} did not open on a page of its own: {quote(page.title or page.package)} is in front. "
            "Open the app by hand, answer what it asks, and run the command again."
        )

    def _wait_for_plan(self) -> Plan | None:
        """With nothing to do, wait while another device may still find something."""
        crew = self._crew
        while (plan := self._plan()) is None and crew.may_go_on:
            if crew.claims.pop(self, None):
                crew.turn.notify_all()
            if not crew.claims:
                break
            crew.turn.wait()
        if plan:
            crew.claims[self] = plan.work
        return plan if crew.may_go_on else None

    def _plan(self) -> Plan | None:
        session, page = self._session, self._session.page
        if not self._map.covers(page):
            raise _Lost
        broken = {work for work, times in self._crew.failures.items() if times >= MOST_TRIES}
        return plan_from(self._map, page, session.stack.tracker.place, self._trail, self._is_free, broken)

    def _is_free(self, work: Work) -> bool:
        crew = self._crew
        if isinstance(work, Control) and self._writer.stored.tries[work.id] >= MOST_TRIES:
            return False
        most = MOST_TRIES if isinstance(work, Control) else _MOST_EMPTY_DRAGS
        return crew.failures[work] < most and all(w is not work or by is self for by, w in crew.claims.items())

    def _follow(self, plan: Plan) -> None:
        """Take a plan's first step. The next plan starts from whatever that showed."""
        if plan.back_to:
            self._go_back(plan.back_to)
        elif plan.way:
            expected = plan.way[0].leads_to
            self._work(plan.way[0])
            self._crew.failures[plan.way[0]] += self._here() is not expected
        elif isinstance(plan.work, Control):
            self._work(plan.work)
        else:
            self._scroll_on(plan.work)

    def _work(self, control: Control) -> None:
        if control.effect is None and self._holds_at_sight(control):
            return
        trip = travel(self._session, self._map, control)
        for outcome in trip.outcomes:
            if outcome.undone:
                self._list_leftovers(outcome.undone, control.screen)
        if trip.action is None:
            self._crew.failures[control] += MOST_TRIES
        else:
            self._try(control, trip.action)

    def _holds_at_sight(self, control: Control) -> bool:
        """By what can be told without scrolling to it. The session's guard has the last word, on the live page."""
        element, page = control.element, self._session.page
        if element and element.role == "button" and element.name in words().save:
            self._writer.hold(
                control, "it would store a form, and a new record could only be taken back by deleting it"
            )
        elif (action := aim_at(control, page)) and (concern := self._session.concern(action)):
            self._hold(control, ApprovalRequest(action, page, concern))
        return bool(control.held)

    def _hold(self, control: Control, refused: ApprovalRequest) -> None:
        """Only the guard's own concern outlasts a read-only call."""
        session = self._session
        own = session.guard.concern(refused.page, refused.action, session.stack.tracker.place)
        self._writer.hold(control, own or refused.concern, read_only=session.config.read_only and not own)

    def _scroll_on(self, screen: Screen) -> None:
        page, known = self._session.page, len(screen.controls)
        drags = self._map.drags_on(screen, page)
        if scroller := upright_list(page):
            self._try(screen, drag(scroller, page, -max(page.size))[0])
        is_further = self._map.drags_on(screen, self._session.page) > drags
        self._crew.failures[screen] += len(screen.controls) == known and not is_further

    def _try(self, work: Work, action: DeviceAction) -> None:
        """Act, and undo at once anything but a plain way to another of the app's screens."""
        session, here = self._session, self._here()
        stop = Stop(here, session.stack.tracker.place, session.checkpoint())
        is_new = isinstance(work, Control) and work.effect is None
        name = work.id if is_new else ""
        self._writer.write(
            TryLine(device=self._device.name, control=name, words=describe(action), where=here.name, log=self._log)
        )
        outcome = act_and_learn(session, self._map, action)
        if outcome.effect in LASTING and not outcome.changes and outcome.undone is None:
            self._look_for_late_answer(action, outcome.effect)
        page = session.page
        if is_new and isinstance(work, Control) and work.leads_to and work.leads_to.opener is work:
            self._crew.on_progress(f"Found {work.leads_to.name}, by {describe(action)} on {quote(here.name)}")
        if outcome.undone:
            self._list_leftovers(outcome.undone, here)
        if outcome.guard and not outcome.guard.approved and isinstance(work, Control):
            self._hold(work, outcome.guard.request)
        elif not outcome.ran or outcome.undone:
            self._crew.failures[work] += 1
        elif outcome.effect in LASTING or not self._map.covers(page) or page.is_system:
            self._go_back(stop, work)
        elif is_new and not self._map.see(page).typical:
            # It shows another record than the one whose controls the map holds.
            self._go_back(stop)
        elif self._here() is not here:
            self._extend_trail(stop)
        elif isinstance(work, Control) and outcome.effect != "none":
            self._go_back(stop)
        self._writer.write(SettledLine(log=self._log))

    def _look_for_late_answer(self, action: DeviceAction, effect: Effect) -> None:
        """A page that comes after the device has stopped waiting would take the tap that is meant for this one."""
        before = self._session.page
        if not compare(before, after := self._session.observe()).same_screen:
            self._map.learn(before, action, after, effect)

    def _extend_trail(self, stop: Stop) -> None:
        """A hop that went back, or round in a circle, leaves the later stops behind."""
        place, here = self._session.stack.tracker.place, self._here()
        behind = (s for s in (*self._trail, stop) if s.place.leads_to(place) or s.place.app != place.app)
        self._trail = [s for s in behind if s.screen is not here or s.place.key != place.key]

    def _go_back(self, stop: Stop, work: Work | None = None) -> None:
        session = self._session
        if stop.mark.depth not in session.stack.frames:
            raise _Lost
        where = self._map.recognise(session.page) if stop in self._trail else stop.screen
        recovery = session.undo(stop.mark)
        self._list_leftovers(recovery, where or stop.screen)
        # With something left, the pages that the trail would be checked against are out of date.
        is_changed = recovery.status == "diverged" and bool(recovery.lasting)
        if is_changed and isinstance(work, Control):
            self._hold_those_like(work)
        self._trail = [earlier for earlier in self._trail if earlier.mark.depth < stop.mark.depth]
        if (is_changed and self._trail) or self._map.recognise(session.page) is not stop.screen:
            self._writer.write(SettledLine(log=self._log))
            raise _Lost

    def _hold_those_like(self, control: Control) -> None:
        group = [other for other in control.screen.controls.values() if other.group == control.group]
        is_mixed = any(other.leads_to and other.effect not in LASTING for other in group)
        for other in list(self._map.controls()):
            is_like = namesake_of(other) == namesake_of(control) or (other in group and not is_mixed)
            if is_like and other.effect is None and not other.held:
                self._writer.hold(other, f"it is like {quote(control.label)}, which could not be undone")

    def _list_leftovers(self, recovery: Recovery, where: Screen) -> None:
        for line in recovery.lasting:
            self._list(line, where, certain=recovery.status == "diverged")

    def _list_unchecked_hops(self) -> None:
        """A hop whose label suggests more than navigation is cleared only by its undo, which now will not come."""
        for frame in self._session.stack.frames.values():
            if frame.provisional and (where := self._map.recognise(frame.move.before)):
                self._list(f"{describe(frame.move.action)} may have stored something", where, certain=False)

    def _list(self, line: str, where: Screen, certain: bool) -> None:
        left = Leftover(words=line, where=where.name, certain=certain, device=self._device.name, log=self._log)
        # An undo repeats what the undos since its checkpoint left.
        if (line, self._log) not in {(known.words, known.log) for known in self._writer.stored.left_behind}:
            self._writer.write(left)

    def _here(self) -> Screen:
        page = self._session.page
        if not self._map.covers(page):
            raise _Lost
        return self._map.see(page).screen
