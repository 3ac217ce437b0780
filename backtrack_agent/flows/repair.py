"""Letting a model mend a step whose control is missing. It points at controls, and the flow says what to do.

A renamed row and another record's row look alike. So a row or a parameter that a step names is never changed, and a row
of a list is taken only if the flow's later words show it to be right, or a person agrees.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from backtrack_agent.agent.roles import Generator, Proposal
from backtrack_agent.devices.secrets import placeholders_in
from backtrack_agent.errors import UnreadableReply
from backtrack_agent.flows.checking import checks_first_in, fits
from backtrack_agent.flows.driver import Misfit
from backtrack_agent.flows.flow import FlowStep, Item
from backtrack_agent.flows.lookup import can_take, controls_for
from backtrack_agent.flows.naming import naming
from backtrack_agent.flows.player import Player
from backtrack_agent.flows.rows import is_whole_row
from backtrack_agent.flows.steps import Check
from backtrack_agent.models.dialects.arguments import OPPOSITE
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.recovery.frames import LASTING
from backtrack_agent.recovery.places import BACK
from backtrack_agent.recovery.words import Phrases, plain, words
from backtrack_agent.screen.actions import Action, Finish, Swipe, describe, quote
from backtrack_agent.screen.candidates import element_of
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

_MOST_PROPOSALS = 6
Changes = dict[int, list[Item]]
"""What takes the place of the broken step, at 0, and of the items that many after it."""


@dataclass(frozen=True)
class Mended:
    changes: Changes
    confirmed: bool = True
    """False if it is only a suggestion, and the replay has to stop."""


class _Unconfirmed(Exception):
    def __init__(self, changes: Changes, doubt: str) -> None:
        super().__init__(doubt)
        self.changes = changes


class Mender:
    """One try at one step. `written` is the step as its file has it, and `step` has the parameters' values."""

    def __init__(
        self, player: Player, generator: Generator, written: FlowStep, step: FlowStep, later: Sequence[Item]
    ) -> None:
        self._player, self._driver, self._session = player, player.driver, player.driver.session
        self._generator, self._written, self._step, self._later = generator, written, step, later
        self._way: list[tuple[FlowStep, str]] = []
        """The steps that lead on so far, each with the doubt about it, if there is one."""

    def mend(self, goal: str) -> Mended | None:
        """Unless the result is confirmed, what the model did is undone."""
        start, suggestion = self._session.checkpoint(), None
        try:
            if changes := self._ask_the_model(goal):
                return Mended(changes)
        except _Unconfirmed as doubt:
            self._driver.notes.append(str(doubt))
            suggestion = Mended(doubt.changes, confirmed=False)
        if self._session.stack.depth > start.depth:
            self._driver.notes.append(f"the undo of what the model did says {self._session.undo(start).status}")
        return suggestion

    def _ask_the_model(self, goal: str) -> Changes | None:
        session = self._session
        situation = Situation(_task(goal, self._step), session.page)
        for _ in range(_MOST_PROPOSALS):
            try:
                proposal = self._generator.propose(situation)
            except UnreadableReply:
                return None
            if proposal is None or isinstance(proposal.action, Finish):
                return None
            mark, way = session.checkpoint(), [*self._way]
            try:
                if changes := self._try(proposal):
                    return changes
                situation = situation.after(proposal.action, session.page, proposal.reply, proposal.thought)
            except Misfit as misfit:
                self._driver.notes.append(f"the model's {describe(proposal.action)} was not kept: {misfit}")
                if session.stack.depth > mark.depth and session.undo(mark).status != "restored":
                    return None
                self._way, attempt = way, Attempt(proposal.action, objection=str(misfit))
                situation = replace(situation, page=session.page, attempts=(*situation.attempts, attempt))
        return None

    def _try(self, proposal: Proposal) -> Changes | None:
        """None if the action only leads on. Raises `Misfit` if it is wrong."""
        action, step, page = proposal.action, self._step, self._driver.page
        if isinstance(action, Swipe) or action == BACK:
            move = FlowStep(scroll=OPPOSITE[action.finger]) if isinstance(action, Swipe) else FlowStep(press="back")
            self._lead_on(move, "")
            return self._carry_out_if_there(action)
        if (control := element_of(action, page)) is None or not (names := naming("tap", control, page, False)):
            raise Misfit("it is aimed at no control that has a name")
        if step.row and "row" in names and not _is_in(step.row, names, control, page):
            raise Misfit("it belongs to another row")
        # A row's own button can act on its record at once, so it is never just tried out.
        is_of_any_row = "row" in names and not step.row and _is_listed(control, page)
        only_opens = control.role in ("button", "tab") and not is_of_any_row and not self._is_grave(proposal)
        if only_opens and not can_take(step, control):
            self._lead_on(FlowStep.model_validate(names), _doubt(control, page, [step.label]))
            return self._carry_out_if_there(action)
        return self._stand_in(proposal, control, names, only_opens)

    def _stand_in(
        self, proposal: Proposal, control: Element, names: dict[str, str], only_opens: bool
    ) -> Changes | None:
        """Do the step on another control. A plain tap may also turn out to be the way to the missing one."""
        step, page, depth = self._step, self._driver.page, self._session.stack.depth
        if only_opens and step.tap:
            self._player.play(FlowStep.model_validate(names), self._later)
            if fits(step, self._driver.page):
                self._keep(FlowStep.model_validate(names), _doubt(control, page, [step.label]), depth)
                return self._carry_out_if_there(proposal.action)
        written, renamed = (self._on(control, page, it) for it in (self._written, step))
        changes: Changes = {0: [*(move for move, _ in self._way), written]}
        checks = checks_first_in(self._later)
        named = [check.page or check.shows or "" for check in checks]
        is_named = plain(control.name) in map(plain, named) or any(check.shows == step.label for check in checks)
        following = next((item for item in self._later if isinstance(item, FlowStep)), None)
        doubt = "" if is_named or step.row else _doubt(control, page, [following.label] if following else [])
        if self._is_grave(proposal) and not (step.irreversible or words().irreversible.found_in(step.label)):
            doubt = f"the model chose {quote(control.name)}, which looks irreversible, for a step that did not"
        if not (only_opens and step.tap):
            self._settle(proposal.action, changes, doubt, asks_guard=control.role == "switch" and "row" not in names)
            self._player.play(
                renamed.model_copy(update={"irreversible": step.irreversible or proposal.sensitive}), self._later
            )
        for at, check in enumerate(checks, 1):
            if check.page and plain(check.page) == plain(step.label) and not fits(check, self._driver.page):
                check = Check(page=renamed.label)
                changes[at] = [check]
            self._player.play(check, ())
        is_unchecked = not checks and step.wanted_on is None and not step.into
        if is_unchecked and following and following.label and not self._driver.find(lambda now: fits(following, now)):
            raise Misfit(f"there is no {quote(following.label)} after it")
        if only_opens and step.tap:
            self._settle(proposal.action, changes, doubt)
        return changes

    def _is_grave(self, proposal: Proposal) -> bool:
        return proposal.sensitive or self._session.concern(proposal.action) is not None

    def _on(self, control: Element, page: Page, step: FlowStep) -> FlowStep:
        """A step with the control's names in place of its own."""
        if placeholders_in(self._written.label):
            raise Misfit(f"{quote(self._step.label)} comes from a parameter, so no other control can stand for it")
        names = naming(str(step.label_key), control, page, is_lasting=True) if can_take(step, control) else {}
        if not names or (self._step.row and not _is_in(self._step.row, names, control, page)):
            raise Misfit("it is not of the step's kind, or not in its row")
        kept = {key: value for key, value in step.written().items() if key not in ("role", "nth", "detail")}
        return FlowStep.model_validate({**kept, **names, **({"row": step.row} if step.row else {})})

    def _lead_on(self, move: FlowStep, doubt: str) -> None:
        depth = self._session.stack.depth
        self._player.play(move, [self._step])
        self._keep(move, doubt, depth)

    def _keep(self, move: FlowStep, doubt: str, depth: int) -> None:
        if any(frame.effect in LASTING for at, frame in self._session.stack.frames.items() if at >= depth):
            raise Misfit("it changed something")
        self._way.append((move, doubt))

    def _carry_out_if_there(self, action: Action) -> Changes | None:
        if not fits(self._step, self._driver.page):
            return None
        changes: Changes = {0: [*(move for move, _ in self._way), self._written]}
        self._settle(action, changes, "")
        self._player.play(self._step, self._later)
        return changes

    def _settle(self, action: Action, changes: Changes, doubt: str, asks_guard: bool = False) -> None:
        """Put the doubts to a person. One about a switch goes to the guard, since a switch can be set back."""
        doubts = [*filter(None, (it for _, it in self._way))]
        if asks_guard and doubt and not doubts:
            is_allowed = self._session.decide(action, doubt).approved
        else:
            doubt = "; ".join(filter(None, (*doubts, doubt)))
            is_allowed = not doubt or self._session.ask_person(action, doubt)
        if not is_allowed:
            raise _Unconfirmed(changes, doubt)


def _is_in(row: str, names: dict[str, str], control: Element, page: Page) -> bool:
    label = next(iter(names.values()))
    return any(found is control for found in controls_for(FlowStep(tap=label, row=row, role=control.role), page))


def _is_listed(control: Element, page: Page) -> bool:
    """Whether a control may be a record, or one record's. A dialog's buttons and a menu's entries are not."""
    if control.role in ("field", "tab") or (page.is_dialog and (control.is_push_button or not page.title)):
        return False
    return control.scroller is not None or is_whole_row(control, page) or "row" in naming("tap", control, page, True)


def _doubt(control: Element, page: Page, awaited: Sequence[str]) -> str:
    """Why a control may be some other record's. A row is not, if its summary alone names what the flow wants next."""
    wanted = Phrases(awaited)
    announcing = [e.key for e in page.elements if e.tappable and wanted.found_in(e.label.removeprefix(e.name))]
    if announcing == [control.key] or not _is_listed(control, page):
        return ""
    return f"the model chose {quote(control.name)}, and nothing shows that it is not some other record"


def _task(goal: str, step: FlowStep) -> str:
    verb = "type into" if step.into else "swipe" if step.across else str(step.label_key).replace("_", " ")
    where = f" in the row {quote(step.row)}" if step.row else ""
    return (
        f"{goal}{'. ' * bool(goal)}The next step is to {verb} {quote(step.label)}{where}, but nothing on this screen "
        "has that label. Use the control that has taken its place, or go to where it is now. Give up if it is gone."
    )
