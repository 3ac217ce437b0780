"""Carrying out one step of a flow, and checking what came of it."""

from collections.abc import Sequence
from difflib import get_close_matches
from itertools import count, takewhile

from backtrack_agent.errors import ActionRefused
from backtrack_agent.flows.checking import checks_first_in, fits, page_in_words, require
from backtrack_agent.flows.driver import Driver, Misfit, Missing, Moved
from backtrack_agent.flows.flow import FlowStep, Item
from backtrack_agent.flows.gestures import action_for
from backtrack_agent.flows.lookup import can_take, controls_for, in_front, witnesses
from backtrack_agent.flows.naming import fuller_names
from backtrack_agent.flows.popups import tells_of_failure, tells_of_success
from backtrack_agent.flows.shell import run_line
from backtrack_agent.flows.steps import Check
from backtrack_agent.recovery.cues import cues
from backtrack_agent.recovery.finding import find
from backtrack_agent.recovery.places import BACK, same_place
from backtrack_agent.recovery.signs import is_passing, is_waiting, passing_text
from backtrack_agent.recovery.words import only_informs
from backtrack_agent.screen.actions import DeviceAction, OpenApp, TypeText, Wait, quote
from backtrack_agent.screen.candidates import control_at, is_control, touch_point
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page
from backtrack_agent.session.results import ActionOutcome
from backtrack_agent.session.rules import MAX_WAIT, NO_EFFECT, reads_back

MARKED = "the flow marks it as irreversible"
_ALREADY = "it was already so"
_TRIES = 3


class Player:
    def __init__(self, driver: Driver) -> None:
        self.driver = driver
        self.waits = True
        """Whether to wait for a control or a check that is not there yet."""
        self._namesake = ""
        """Why the row that was last taken may be another record's, if it may."""

    def play(self, item: Item, later: Sequence[Item]) -> str:
        """Returns a remark, if any, or raises `Misfit`. `later` is the rest of the flow, and tells what to expect."""
        if isinstance(item, Check):
            require(item, self.driver, self.waits)
            return ""
        for _ in range(_TRIES - 1):
            try:
                return self._step(item, later)
            except Moved:
                continue
        return self._step(item, later)

    def restart(self, app: str) -> None:
        """Restart the app in front, which `app` names."""
        session = self.driver.session
        known = session.confinement.named(app)
        try:
            session.stack.tracker.restart(known.package if known else app)
        except ActionRefused as error:
            raise Misfit(str(error)) from error

    def _step(self, step: FlowStep, later: Sequence[Item]) -> str:
        driver = self.driver
        if step.label:
            return self._on_control(step, later)
        if app := step.open or step.restart:
            self._open(app, step, later)
        elif step.shell:
            try:
                run_line(step.shell, driver.session.device)
            except ActionRefused as error:
                raise Misfit(str(error)) from error
            driver.session.observe()
        elif step.wait:
            whole, rest = divmod(step.wait, MAX_WAIT)
            for seconds in filter(None, [*[MAX_WAIT] * int(whole), rest]):
                driver.send(Wait(seconds))
        elif step.press == "back":
            self._go_back(step, later)
        elif step.press == "home" and driver.page.is_home and not driver.session.stack.depth:
            return _ALREADY
        else:
            driver.get_past_popups()
            if action := action_for(step, None, driver.page):
                # A list can be at its end, and the launcher in front.
                self._act(step, action, later, must_answer=not (step.scroll or step.press == "home"))
        return ""

    def _open(self, app: str, step: FlowStep, later: Sequence[Item]) -> None:
        driver, known = self.driver, self.driver.session.confinement.named(app)
        self._namesake = ""
        if known is None and driver.page.is_home and controls_for(icon := FlowStep(tap=app), driver.page):
            # A shortcut or a widget is no app of the device's list.
            self._on_control(icon, later)
        elif driver.page.package != (known.package if known else app):
            self._act(step, OpenApp(app), later, must_answer=False)
        elif objection := driver.session.confinement.after(driver.page):
            raise Misfit(objection)
        if step.restart:
            self.restart(app)

    def _go_back(self, step: FlowStep, later: Sequence[Item]) -> None:
        """The keyboard or a pop-up can use Back up. The checks after the step tell whether that was all it was for."""
        driver = self.driver

        def has_arrived(page: Page) -> bool:
            return all(fits(check, page) for check in checks_first_in(later))

        for _ in range(_TRIES):
            before, was_interrupted = driver.page, driver.is_interrupted
            self._act(step, BACK, later, must_answer=not was_interrupted)
            driver.get_past_popups(unless=has_arrived)
            is_used_up = was_interrupted or (before.keyboard and same_place(before, driver.page))
            if has_arrived(driver.page) or not is_used_up:
                return

    def _on_control(self, step: FlowStep, later: Sequence[Item]) -> str:
        driver = self.driver
        if step.optional and not self._is_offered(step, later):
            return "skipped, as its control is not there"
        self._let_old_message_go(later)
        control = self._reach(step)
        self._mind_namesake(step, control)
        action = action_for(step, control, driver.page)
        if action is None or _is_as_checked(control, later, driver.page):
            return _ALREADY
        before = driver.page
        is_chosen = control.role in ("radio", "tab", "field") and bool(control.state or control.node.focused)
        if isinstance(action, TypeText) and not action.submit:
            self._type(step, action, control, later)
            return ""
        self._act(step, action, later, must_answer=not (is_chosen and step.tap))
        wanted = True if step.tap and control.role in ("radio", "tab") else step.wanted_on
        if step.confirm:
            agree = FlowStep(tap=step.confirm, irreversible=step.irreversible)
            self._see_it_set(control, bool(wanted), before, [agree])
            if driver.page.is_dialog and fits(agree, driver.page):
                self.play(agree, later)
        if wanted is not None and step.verify:
            self._see_it_set(control, wanted, before, later)
        return ""

    def _mind_namesake(self, step: FlowStep, control: Element) -> None:
        """A row's later words may just have changed. But once a record is deleted, its namesake is all that is left."""
        if step.detail:
            is_exact = any(found is control for found in controls_for(step.in_detail(), self.driver.page))
            row = quote(step.row or step.label)
            self._namesake = "" if is_exact else f"the row {row} does not have the detail {quote(step.detail)}"
            self.driver.notes += [self._namesake] * (not is_exact)
        is_the_row_itself = step.detail and not step.row
        if self._namesake and step.tap and not is_the_row_itself and cues().delete.found_in(step.tap):
            raise Misfit(f"this could delete another record, as {self._namesake}. If it is meant, remove that `detail`")

    def _is_offered(self, step: FlowStep, later: Sequence[Item]) -> bool:
        """Whether an optional step's control is there. A dialog that the flow wants after it is left open."""
        driver, needs_dialog = self.driver, step.optional == "dialog"
        skippable = len([*takewhile(lambda item: isinstance(item, FlowStep) and item.optional, later)])

        def is_wanted(page: Page) -> bool:
            return fits(step, page) or (page.is_dialog and any(fits(item, page) for item in later[: skippable + 1]))

        driver.find(is_wanted, scrolls=not needs_dialog, waits=False)
        return fits(step, driver.page) and (driver.page.is_dialog or not needs_dialog)

    def _reach(self, step: FlowStep) -> Element:
        driver = self.driver

        def pick(page: Page) -> Element | None:
            found = controls_for(step, page)
            if len(found) > 1:
                raise Misfit(f"{len(found)} controls are called {quote(step.label)}. Say which, with `row` or `nth`")
            return found[0] if found and _is_usable(found[0], step, page) else None

        if control := (step.detail and self._find_in_detail(step)) or driver.find(pick, waits=self.waits):
            driver.claim_dialog()
            return control
        page, called = driver.page, quote(step.label) + (f" in the row {quote(step.row)}" if step.row else "")
        if found := controls_for(step, page):
            raise Misfit(f"{called} is {'covered' if found[0].node.enabled else 'disabled'}")
        names = {element.name: None for element in in_front(page) if is_control(element) and can_take(step, element)}
        close = get_close_matches(step.label, [name for name in names if name != step.label], 1)
        called += f" as number {step.nth}" if step.nth else ""
        raise Missing(
            f"there is no {called} on {page_in_words(page)}" + (f". It has {quote(close[0])}" if close else "")
        )

    def _find_in_detail(self, step: FlowStep) -> Element | None:
        """Look along the whole list before settling for a namesake. A row's later words can also just have changed."""
        exact, namesakes = step.in_detail(), set[str]()

        def pick(page: Page) -> Element | None:
            namesakes.update(name for it in controls_for(step, page) for name in fuller_names(step, it, page)[:1])
            found = controls_for(exact, page)
            return found[0] if len(found) == 1 and _is_usable(found[0], step, page) else None

        control = self.driver.find(pick, waits=False)
        if control is None and len(namesakes) > 1:
            raise Misfit(f"several rows are called {quote(step.row or step.label)}, and not one alone has its detail")
        return control

    def _let_old_message_go(self, later: Sequence[Item]) -> None:
        """A message that is still there from the step before would pass for this step's."""
        checks = checks_first_in(later)

        def is_clear(page: Page) -> bool:
            return not any(seen.passing for check in checks for seen in witnesses(check, page))

        if not is_clear(self.driver.page):
            self.driver.find(is_clear, scrolls=False)

    def _act(self, step: FlowStep, action: DeviceAction, later: Sequence[Item], must_answer: bool) -> None:
        driver, before = self.driver, self.driver.page
        outcome = self._send(step, action, later)
        is_silent = outcome.problem == NO_EFFECT
        if outcome.problem and not is_silent and (step.verify or not isinstance(action, TypeText)):
            raise Misfit(outcome.problem)
        # It is not sent again, since a slow app would then get it twice.
        if is_silent and must_answer and step.verify and not driver.find(lambda now: _differs(before, now), False):
            raise Misfit(NO_EFFECT)

    def _send(self, step: FlowStep, action: DeviceAction, later: Sequence[Item]) -> ActionOutcome:
        driver, earlier = self.driver, passing_text(self.driver.page)
        outcome = driver.send(action, MARKED if step.irreversible else None)
        if outcome.undone:
            raise Misfit(outcome.problem)
        said = " ".join(text for text in passing_text(driver.page) if text not in earlier)
        is_expected = any(seen.passing for check in checks_first_in(later) for seen in witnesses(check, driver.page))
        if step.quiet and only_informs(driver.page) and driver.is_interrupted:
            said = driver.page.question
        is_refusal = not tells_of_success(said) if step.quiet else tells_of_failure(said)
        if said and is_refusal and not is_expected:
            raise Misfit(f"the app says {quote(said)}")
        return outcome

    def _type(self, step: FlowStep, action: TypeText, field: Element, later: Sequence[Item]) -> None:
        """Text that a pop-up or a lost key kept from the field is typed again, unless the app has answered it."""
        driver, before = self.driver, self.driver.page

        def has_taken_it(page: Page) -> bool:
            now = _same_control(field, before, page)
            return reads_back(action, now) if now else _has_moved_on(before, page, later)

        for tries in count(1):
            problem = self._send(step, action, later).problem
            was_interrupted = driver.get_past_popups(unless=has_taken_it)
            # One password looks like another, so after a pop-up the field may still hold its old one.
            is_unsure = was_interrupted and field.node.password and same_place(before, driver.page)
            if not step.verify or (has_taken_it(driver.page) and not is_unsure):
                return
            # A code can submit itself, and a second try would then count against its owner.
            diff = compare(before, driver.page)
            is_safe = diff.same_screen and not (diff.of_kind("appeared", "text") or step.append or step.irreversible)
            if not is_safe or tries > (_TRIES if was_interrupted else 0 if field.node.password else 1):
                if not is_unsure and driver.find(has_taken_it, scrolls=False):
                    return
                raise Misfit(problem or f"{quote(field.label)} was not seen to take the text")
            again = action_for(step, self._reach(step), driver.page)
            assert isinstance(again, TypeText)
            action = again

    def _see_it_set(self, control: Element, wanted: bool, before: Page, later: Sequence[Item]) -> None:
        def is_set(page: Page) -> bool:
            if now := _same_control(control, before, page) or find(control, page):
                return (bool(now.state) if now.checked is None else now.checked) == wanted
            # A page that comes in place of the turn, such as a sign-in, takes the switch away too.
            is_waylaid = control.role == "switch" and not (same_place(before, page) or _is_next(later, page))
            return _has_moved_on(before, page, later) and not is_waylaid

        if not self.driver.find(is_set, scrolls=False):
            raise Misfit(f"{quote(control.name)} was not seen to be {'set' if wanted else 'off'} after the tap")


def _is_usable(control: Element, step: FlowStep, page: Page) -> bool:
    """Whether a touch would reach it, and not the keyboard or another control. A switch that is right needs none."""
    if step.wanted_on is not None and control.checked == step.wanted_on:
        return True
    if (point := touch_point(control, page)) is None:
        return False
    hit = control_at(page, *point)
    return control.node.enabled and (hit is control or (hit is None and not is_control(control)))


def _is_as_checked(control: Element, later: Sequence[Item], page: Page) -> bool:
    """Whether a button that toggles is already in the state that the flow checks next."""
    checks = (check for check in checks_first_in(later) if check.state is not None and control.role == "button")
    return any(witness is control for check in checks for witness in witnesses(check, page))


def _same_control(control: Element, before: Page, page: Page) -> Element | None:
    """A switch that shows its state in its words has another key once it is turned, but is in the same place."""
    if not same_place(before, page):
        return None
    known = {element.key for element in before.elements}
    in_place = (e for e in page.elements if (e.role, e.bounds) == (control.role, control.bounds) and e.key not in known)
    return find(control, page) or next(in_place, None)


def _has_moved_on(before: Page, page: Page, later: Sequence[Item]) -> bool:
    """For a control that is gone after its action: whether its row moved, or the page that the flow expects came."""
    if page.is_dialog and not same_place(before, page):
        # A pop-up can have the very OK that the next step wants from the dialog under it.
        return _is_next(later, page) and (isinstance(later[0], Check) or not before.is_dialog)
    return not is_waiting(page)


def _is_next(later: Sequence[Item], page: Page) -> bool:
    return bool(later) and fits(later[0], page)


def _differs(before: Page, page: Page) -> bool:
    """A message that has gone is no answer."""
    return any(change.after or not is_passing(change) for change in compare(before, page).details)
