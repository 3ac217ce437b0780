"""A step's world on a live device: a session, and what the agent has learnt in it."""

from datetime import date

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.guide import Guide
from backtrack_agent.agent.progress import Progress
from backtrack_agent.agent.repair import model_repairer
from backtrack_agent.agent.result import Stop
from backtrack_agent.agent.roles import Proposal
from backtrack_agent.agent.team import Team
from backtrack_agent.devices.protocol import traits_of
from backtrack_agent.errors import ActionRefused
from backtrack_agent.models.situation import AnswerCheck, Attempt, Situation
from backtrack_agent.recovery.guard import FLAGGED_BY_MODEL
from backtrack_agent.recovery.outcome import Recovery
from backtrack_agent.runs.events import Event, Guarded
from backtrack_agent.screen.actions import Action, AskUser, Finish, describe
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page
from backtrack_agent.session.overwriting import loss_expected, loss_seen
from backtrack_agent.session.read_only import as_held
from backtrack_agent.session.session import Session


class Cycle(Exception):
    """The agent is about to repeat what it did from this very page."""

    def __init__(self, depth: int, action: Action) -> None:
        super().__init__()
        self.depth, self.action = depth, action


class DeviceWorld:
    def __init__(
        self,
        task: str,
        session: Session,
        team: Team,
        config: AgentConfig,
        answer_format: AnswerCheck | None = None,
        guide: Guide | None = None,
    ) -> None:
        self.task, self.session, self.team, self.config = task, session, team, config
        self.stack, self.progress = session.stack, Progress(session.state, config.rewind)
        self.memory, self.guide = self.progress.memory, guide
        self.floor = 0
        """The depth at which the task began. What lies below is the session's caller's, and no rewind reaches it."""
        self._answer_format = answer_format
        self._today = date.today() if traits_of(session.device).live else None
        self._approved: Action | None = None
        self._losses: dict[tuple[int, Action], str] = {}
        """What attempts were seen to overwrite before they were undone, by step."""
        session.recorder.appliers.append(self.progress.apply)
        session.recorder.listeners.append(_stop_if_nobody_can_approve)

    def situation(self) -> Situation:
        situation = self._unguided()
        return self.guide.inform(situation) if self.guide else situation

    def _unguided(self) -> Situation:
        self._check_limits()
        memory, page = self.memory, self.session.page
        return Situation(
            task=self.task,
            page=page,
            history=tuple(kept.action for kept in memory.history),
            attempts=memory.rejected_on(self.stack.tracker.place, page),
            lessons=tuple(memory.lessons),
            apps=tuple(app.name for app in self.session.confinement.apps),
            seen=memory.seen,
            past=memory.past,
            notes=memory.notes,
            read=memory.read,
            today=self._today,
            answer_format=self._answer_format,
        )

    def concern(self, proposal: Proposal) -> str | None:
        if found := self.session.concern(proposal.action):
            return found
        is_read_only = self.session.config.read_only
        if self.guide and is_read_only and (found := self.guide.notes.would_last(self.session.page, proposal.action)):
            return as_held(found)
        judger = self.team.judger
        is_flagged = proposal.sensitive or (judger and judger.irreversible(self._unguided(), proposal.action))
        return FLAGGED_BY_MODEL if is_flagged else None

    def approves(self, proposal: Proposal, concern: str) -> bool:
        decision = self.session.decide(proposal.action, concern)
        self._approved = proposal.action if decision.approved else None
        return decision.approved

    def overwrites(self, proposal: Proposal) -> str | None:
        state = self.session.state
        return self._losses.get((state.steps, proposal.action)) or loss_expected(proposal.action, state)

    def person_allows(self, proposal: Proposal, loss: str) -> bool:
        return self.session.ask_person(proposal.action, f"the judger rejected it, and {loss}")

    def execute(self, proposal: Proposal) -> Attempt:
        action, session, stack = proposal.action, self.session, self.stack
        assert not isinstance(action, Finish | AskUser)
        page, depth = session.page, stack.depth
        approved, self._approved = self._approved is action, None
        if (stack.tracker.place.key, describe(action)) in stack.popped_irreversible:
            return Attempt(action, objection="it has already run once and could not be taken back")
        if self.team.verifier and (start := stack.cycle_start(action, self.floor)) is not None:
            raise Cycle(start, action)
        try:
            session.sender.send(action, approved)
            objection = session.confinement.after(session.page) or session.objection_to_changes(depth)
        except ActionRefused as error:
            objection = str(error)
        if stack.depth == depth:
            return Attempt(action, objection=objection or "")
        if loss := loss_seen(session.state, depth):
            self._losses[session.state.steps, action] = loss
        move = stack.frames[stack.depth - 1].move
        diff = move.diff if move.before is page else compare(page, move.after)
        return Attempt(action, move.after, diff, objection=objection or "")

    def withdraw(self, attempt: Attempt) -> bool:
        if (depth := self.progress.to_undo_from) is not None:
            recovery = self.undo_to(depth)
            return recovery.status == "restored" or (attempt.lost and recovery.status == "unknown")
        self.progress.settle()
        return True

    def undo_to(self, depth: int) -> Recovery:
        """Undo the frames from `depth` up, with the generator to repair what the rules cannot."""
        repairer = model_repairer(
            self.team,
            lambda _: self._unguided(),
            self._may_repair_with,
        )
        recovery = self.session.undo_to(depth, repairer)
        if recovery.status == "diverged":
            self.stack.tracker.check_budget()
            if self.config.recovery.on_divergence == "stop":
                raise Stop("diverged", f"a mistake could not be undone: {'; '.join(recovery.remaining)}")
        return recovery

    def record(self, event: Event) -> None:
        self.session.recorder.record(event)

    def _may_repair_with(self, action: Action, page: Page) -> bool:
        is_held = self.session.config.read_only and self.session.concern(action) is not None
        return not is_held and self.session.confinement.before(action, page) is None

    def _check_limits(self) -> None:
        spent, limits = self.session.recorder.spent, self.config.limits
        if spent.seconds >= limits.seconds:
            raise Stop("step_limit", f"the limit of {limits.seconds:g} seconds was reached")
        if spent.model_calls >= limits.model_calls:
            raise Stop("step_limit", f"the limit of {limits.model_calls} model calls was reached")


def _stop_if_nobody_can_approve(event: Event) -> None:
    if isinstance(event, Guarded) and event.by == "nobody":
        action = describe(event.action) + (", to undo a mistake" if event.undoing else "")
        raise Stop("blocked", f"{action}: {event.concern}. Nobody could be asked; choose --irreversible allow or deny.")
