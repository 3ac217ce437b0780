"""Between decisions and stored rows."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from backtrack_agent.datasets.build.corpus import StepRows
from backtrack_agent.datasets.build.guidance import guidance_for
from backtrack_agent.datasets.build.pages import PageStore
from backtrack_agent.datasets.build.records import (
    BuildSettings,
    JudgmentRow,
    ReflectionRow,
    StepRow,
    read_action,
    write_action,
)
from backtrack_agent.datasets.build.walking import LabelledAttempt, LabelledStep
from backtrack_agent.models.protocol import Model
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.prompting.recorded_steps import RecordedSteps
from backtrack_agent.screen.compare import compare


class RowWriter:
    def __init__(self, settings: BuildSettings, store: PageStore, guide: Model | None) -> None:
        self._settings, self._store, self._guide = settings, store, guide

    def rows(self, decision: LabelledStep, step: str, group: str, random: Random) -> Iterator[StepRow]:
        """The rows of all three sets for one decision."""
        situation = decision.situation
        page, screenshot = self._store.save(situation.page)
        row = StepRow(
            step=step,
            group=group,
            task=situation.task,
            history=[write_action(action) for action in situation.history],
            seen=list(situation.seen),
            apps=list(situation.apps),
            page=page,
            screenshot=screenshot,
            right=list(dict.fromkeys(map(write_action, decision.right))),
            after_mistake=decision.after_mistake,
            easy=decision.easy,
        )
        yield row
        rejected: list[str] = []
        for trial in decision.trials:
            yield (judgment := self._judgment(row, trial))
            if not trial.label.helped or random.random() < self._settings.effective_reflections:
                guidance, author = guidance_for(decision, trial, self._guide)
                earlier = [action for action in dict.fromkeys(rejected) if action != judgment.action]
                yield ReflectionRow(**judgment.model_dump(), earlier=earlier, guidance=guidance, guidance_by=author)
            if not trial.label.helped:
                rejected.append(judgment.action)

    def _judgment(self, row: StepRow, trial: LabelledAttempt) -> JudgmentRow:
        page, screenshot = self._store.save(trial.attempt.outcome)
        return JudgmentRow(
            **row.model_dump(),
            action=write_action(trial.attempt.action),
            origin=trial.origin,
            predicted=trial.predicted,
            outcome_page=page,
            outcome_screenshot=screenshot,
            simulated=trial.attempt.simulated,
            objection=trial.attempt.objection,
            helped=trial.label.helped,
            basis=trial.label.basis,
        )


def situation_of(row: StepRow, store: PageStore) -> Situation:
    history = tuple(map(read_action, row.history))
    page = store.load(row.page, row.screenshot)
    return Situation(row.task, page, history, apps=tuple(row.apps), seen=tuple(row.seen))


def situation_for(rows: StepRows, store: PageStore, recorded: RecordedSteps) -> Situation:
    """A step's situation, had one model taken the steps before it."""
    whole = situation_of(rows.row, store)
    if recorded.dialect is None or len(rows.earlier) != len(whole.history):
        return whole
    first, *later = (*(store.load(row.page, row.screenshot) for row in rows.earlier), whole.page)
    situation = replace(whole, page=first, history=(), seen=())
    for action, page in zip(whole.history, later, strict=True):
        situation = recorded.after(situation, action, page)
    return situation


def attempt_of(row: JudgmentRow, store: PageStore) -> Attempt:
    """The attempt as the judger meets it, or as the verifier rejected it."""
    outcome = store.load(row.outcome_page, row.outcome_screenshot) if row.outcome_page else None
    diff = compare(store.load(row.page, row.screenshot), outcome) if outcome and not row.simulated else None
    return Attempt(read_action(row.action), outcome, diff, row.simulated, objection=row.objection)
