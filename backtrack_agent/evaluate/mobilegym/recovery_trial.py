"""Measuring one case: make the mistake, recover by each method, and ask the judge."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from backtrack_agent.evaluate.failures import SetupFailed
from backtrack_agent.evaluate.mobilegym.drawing import draws
from backtrack_agent.evaluate.mobilegym.judged_phone import JudgedPhone
from backtrack_agent.evaluate.mobilegym.recovery_baselines import back_only, restart
from backtrack_agent.evaluate.mobilegym.recovery_case import GymCase, GymResult
from backtrack_agent.evaluate.mobilegym.shown import page_differences
from backtrack_agent.evaluate.mobilegym.verdict import Moment, Verdict, verdict_on
from backtrack_agent.evaluate.recovery.results import OURS, ArmResult
from backtrack_agent.recovery.outcome import Recovery
from backtrack_agent.screen.actions import DeviceAction, LongPress, Swipe, Tap, TypeText, describe
from backtrack_agent.screen.page import Page
from backtrack_agent.session.config import SessionConfig
from backtrack_agent.session.results import Checkpoint
from backtrack_agent.session.session import Session


class CameOutOtherwise(SetupFailed):
    """A case's actions did not do what they did when it was drawn."""


@dataclass(frozen=True)
class Trial:
    phone: JudgedPhone
    config: SessionConfig
    """It has to let every action through, exactly once."""
    baselines: bool = True
    logs: Path | None = None
    undo: Callable[[Session, Checkpoint], Recovery] = Session.undo

    def draw_and_measure(self, number: int, apps: Sequence[str], seed: int) -> GymResult:
        for case in draws(self.phone, apps, number, Random(f"{seed} {number}")):
            try:
                return self.measure(case)
            except CameOutOtherwise:
                continue
        raise SetupFailed("No walk found a wrong action of its kind that does the same twice.")

    def measure(self, case: GymCase) -> GymResult:
        phone, pages = self.phone, list[Page]()
        phone.reset()
        with Session(phone, self.config, out=self.logs and self.logs / str(case.number)) as session:
            for action in case.way:
                pages.append(session.page)
                self._act(session, action)
            target = phone.moment_at_rest()
            session.observe()
            mark = session.checkpoint()
            for action in case.wrong:
                self._act(session, action)
            lost = self._lost(case, target)
            mistake = verdict_on(page_differences(target.shown, lost.shown), phone.changes(target, lost), ())
            judged = {OURS: self._judged(self.undo(session, mark), target, lost)}
        if self.baselines:
            judged |= self._baselines(case, pages, mark.page)
        return GymResult(
            source=f"case {case.number}, {case.target}",
            kind=case.kind,
            depth=len(case.wrong),
            wrong=tuple(map(describe, case.wrong)),
            arms={name: arm for name, (arm, _) in judged.items()},
            case=case,
            way=tuple(map(describe, case.way)),
            mistake=mistake,
            verdicts={name: verdict for name, (_, verdict) in judged.items()},
            log=str(session.run_dir.relative_to(self.logs)) if session.run_dir and self.logs else "",
        )

    def _act(self, session: Session, action: DeviceAction) -> None:
        if not self.phone.tab.settings.tree and isinstance(action, Tap | LongPress | Swipe | TypeText):
            action = replace(action, target=None)
        # A page that moved by itself stops an action once.
        if not session.act(action).ran and not (again := session.act(action)).ran:
            raise CameOutOtherwise(f"{describe(action)} did not run: {again.reason}.")

    def _lost(self, case: GymCase, target: Moment) -> Moment:
        lost = self.phone.moment()
        found = target.shown.place, lost.shown.place, self.phone.outline(target, lost)
        if found != (drawn := (case.target, case.lost, case.changes)):
            raise CameOutOtherwise(f"Its actions gave {found}, and gave {drawn} when it was drawn.")
        if not case.changes and not page_differences(target.shown, lost.shown):
            raise CameOutOtherwise("Its wrong actions left nothing to undo.")
        return lost

    def _judged(self, recovery: Recovery, target: Moment, lost: Moment) -> tuple[ArmResult, Verdict]:
        end, differences = self.phone.wait_for(target.shown)
        verdict = verdict_on(differences, self.phone.changes(target, end), self.phone.changes(lost, end))
        return ArmResult(recovery, verdict.passed, len(verdict.irreversible)), verdict

    def _baselines(self, case: GymCase, pages: Sequence[Page], page: Page) -> dict[str, tuple[ArmResult, Verdict]]:
        target, lost = self._made_again(case)
        back = self._judged(back_only(self.phone, case, page), target, lost)
        # A restart forgets where Back led, so the mistake has to be made again only if Back stored something.
        if self.phone.tab.alert is not None or self.phone.changes(lost, self.phone.moment()):
            target, lost = self._made_again(case)
        return {"back_only": back, "restart": self._judged(restart(self.phone, case, pages, page), target, lost)}

    def _made_again(self, case: GymCase) -> tuple[Moment, Moment]:
        """The target and the lost state. No snapshot holds drafts and scrolls, so the actions are repeated."""
        self.phone.reset()
        self._replay(case.way)
        target = self.phone.moment_at_rest()
        self._replay(case.wrong)
        return target, self._lost(case, target)

    def _replay(self, actions: Sequence[DeviceAction]) -> None:
        for action in actions:
            if not self.phone.perform(action):
                raise CameOutOtherwise(f"{describe(action)} was refused.")
