"""The loop: take steps until the task is finished, and decide what to do when one runs out of options."""

from collections.abc import Callable
from dataclasses import dataclass

from backtrack_agent.agent.progress import LED_IN_A_CIRCLE, REPEATS_A_STEP
from backtrack_agent.agent.result import Stop
from backtrack_agent.agent.rewind import best_depth, can_rewind_to, most_doubted, rewind
from backtrack_agent.agent.step import StepOutcome, Trial, is_plausible, redo, take_step
from backtrack_agent.agent.world import Cycle, DeviceWorld
from backtrack_agent.runs.events import Asked, Checked, Proposed, Status
from backtrack_agent.screen.actions import AskUser, Finish, describe, quote
from backtrack_agent.session.sender import PAGE_MOVED, PageMoved

Asker = Callable[[str], str | None]
"""Puts a question to a person, who may use the phone before replying. None means that nobody will."""

_MOST_FRUITLESS = 3


@dataclass(frozen=True)
class Ending:
    status: Status
    reason: str
    answer: str | None = None


class Loop:
    def __init__(self, world: DeviceWorld, ask: Asker | None) -> None:
        self.world = world
        self._ask = ask
        self._rewinds = 0
        self._fruitless = 0

    def run(self) -> Ending:
        limit = self.world.config.limits.steps
        for _ in range(limit):
            try:
                if ending := self._step():
                    return ending
            except Cycle as cycle:
                self._break_cycle(cycle)
            except PageMoved:
                self.world.record(Checked(accepted=False, by="device", objection=PAGE_MOVED))
        return Ending("step_limit", f"the limit of {limit} steps was reached")

    def _step(self) -> Ending | None:
        world = self.world
        world.session.begin_step()
        result = take_step(world.team, world.config, world)
        if result.kept:
            return self._keep(result.kept)
        if result.displaced:
            return None
        return self._out_of_options(result)

    def _keep(self, trial: Trial) -> Ending | None:
        action = trial.attempt.action
        self._fruitless = 0
        if isinstance(action, Finish) and action.gave_up:
            return Ending("gave_up", "the model gave up", action.answer)
        if isinstance(action, Finish):
            unchecked = "the model finished; with the judger off, nothing checked that the task is done"
            reason = "the finish passed the checks" if trial.by == "judger" else unchecked
            return Ending("completed", reason, action.answer)
        if isinstance(action, AskUser) and not self._hand_over(action.question):
            return Ending("blocked", f"it needs a person: {action.question}")
        return None

    def _out_of_options(self, result: StepOutcome) -> Ending | None:
        world, best = self.world, result.best
        if world.progress.denied:
            return Ending("blocked", f"it was not allowed to {world.progress.denied}")
        if best is None or not is_plausible(best, world.config):
            depth = best_depth(world) if self._may_rewind() else None
            if depth is not None:
                self._rewind(depth, "nothing helped on the page that it led to")
                return None
        if best and isinstance(best.attempt.action, Finish):
            if is_plausible(best, world.config):
                answer = f", with the answer {quote(best.attempt.action.answer)}" if best.attempt.action.answer else ""
                self._stuck(f"it takes the task to be done{answer}, but the judger does not")
                return None
        elif best and (redone := self._redo(best)):
            return self._keep(redone)
        self._fruitless += 1
        if not result.rejected or self._fruitless >= _MOST_FRUITLESS:
            was_tried = bool(result.rejected or world.situation().attempts)
            self._stuck("no action on this page passed the checks" if was_tried else "no action was proposed")
        return None

    def _redo(self, best: Trial) -> Trial | None:
        """Run a rejected action for want of a better one. That is too weak a reason to overwrite anything unasked."""
        world = self.world
        world.record(Proposed(action=best.proposal.action, origin="redo"))
        if (loss := world.overwrites(best.proposal)) and not world.person_allows(best.proposal, loss):
            world.record(Checked(accepted=False, by="guard", objection=f"it was not redone, because {loss}"))
            return None
        return redo(world, best)

    def _break_cycle(self, cycle: Cycle) -> None:
        world = self.world
        world.record(Checked(accepted=False, by="verifier", objection=REPEATS_A_STEP))
        if self._may_rewind() and can_rewind_to(world, cycle.depth):
            self._rewind(most_doubted(world, cycle.depth), LED_IN_A_CIRCLE)
        elif any(attempt.objection == LED_IN_A_CIRCLE for attempt in world.situation().attempts):
            self._stuck(f"{describe(cycle.action)} leads in a circle")

    def _may_rewind(self) -> bool:
        settings = self.world.config.rewind
        return settings.enabled and self._rewinds < settings.max_rewinds

    def _rewind(self, depth: int, reason: str) -> None:
        self._rewinds += 1
        rewind(self.world, depth, reason)

    def _stuck(self, reason: str) -> None:
        """Ask a person for help, and end the run as `stuck` if none comes."""
        if self._ask is None or not self._hand_over(f"I am stuck: {reason}. Help on the phone, or give me a hint."):
            raise Stop("stuck", reason)
        self._fruitless = 0

    def _hand_over(self, question: str) -> bool:
        world = self.world
        reply = self._ask(question) if self._ask else None
        world.record(Asked(question=question, reply=reply))
        if reply is not None:
            world.session.observe()
        return reply is not None
