"""Following a task: on each page, try right and wrong actions and label what they do."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from backtrack_agent.agent.roles import Generator, Judger, Proposal
from backtrack_agent.agent.verifier import RuleVerifier
from backtrack_agent.datasets.build import mistakes
from backtrack_agent.datasets.build.labelling import ActionLabel, LabelledTask
from backtrack_agent.datasets.build.records import BuildSettings, Origin, Split
from backtrack_agent.models import spans
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.prompting.recorded_steps import RecordedSteps
from backtrack_agent.recovery.guard import Guard
from backtrack_agent.screen.actions import Action, DeviceAction, Finish, same_action
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.drawing import simulated_outcome

_MOST_STEPS = 60
_MOST_DETOURS = 2
_SPARE_SIBLINGS = 4
_SURE = 0.9
_WELL_JUDGED = 0.8
# The states after the generator's own mistakes are the ones that a run will meet.
_OWN_DETOURS = 10
_WHOLE = RecordedSteps()


@dataclass(frozen=True)
class LabelledAttempt:
    attempt: Attempt
    """Its objection is the verifier's."""
    origin: Origin
    label: ActionLabel
    predicted: bool = False


@dataclass(frozen=True)
class LabelledStep:
    situation: Situation
    right: tuple[Action, ...]
    trials: tuple[LabelledAttempt, ...]
    after_mistake: bool
    easy: bool = False


def walk(
    labelled: LabelledTask,
    settings: BuildSettings,
    generator: Generator | None,
    random: Random,
    split: Split,
    judger: Judger | None = None,
    recorded: RecordedSteps = _WHOLE,
) -> Iterator[LabelledStep]:
    """With a `judger`, a step on which it doubts the generator's right action is not easy."""
    situation = asked = Situation(labelled.task, labelled.page(), apps=labelled.apps)
    detours = 0
    while len(situation.history) < _MOST_STEPS and (right := labelled.right()):
        proposal = whole_proposal(generator.propose, asked, right, recorded) if generator else None
        right = _in_any_order(right, proposal, random) if labelled.branches else right
        trials = _ActionSampler(labelled, situation, settings, random, split).trials(right, generator, proposal)
        easy = _is_sure(proposal) and any(
            _passes(trial, asked, judger, recorded) for trial in trials if trial.predicted
        )
        also_right = (t.attempt.action for t in trials if t.label.helped and t.origin != "gold")
        yield LabelledStep(situation, (*right, *also_right), _with_drawn_copies(trials, situation), detours > 0, easy)

        has_erred = any(trial.predicted and not trial.label.helped for trial in trials)
        may_stray = detours < _MOST_DETOURS and random.random() < settings.detours * (_OWN_DETOURS if has_erred else 1)
        wrong = (t.attempt.action for t in trials if not t.label.helped and t.attempt.diff and not t.attempt.objection)
        action = next((a for a in wrong if may_stray and isinstance(a, DeviceAction) and labelled.advance(a)), None)
        if action is not None:
            detours += 1
        elif isinstance(right[0], DeviceAction) and labelled.advance(right[0]):
            action = right[0]
        else:
            return
        # Rows hold whole actions, so that one data set serves every model.
        page = labelled.page()
        situation, asked = _WHOLE.after(situation, action, page), recorded.after(asked, action, page)


def whole_proposal(
    propose: Callable[[Situation], Proposal | None],
    situation: Situation,
    right: Sequence[Action],
    recorded: RecordedSteps,
) -> Proposal | None:
    """A proposal that can be compared with the right actions: a tap on their field and the typing after it are one."""
    if (proposal := propose(situation)) is None:
        return None

    def go_on(focused: Situation) -> Action | None:
        return then.action if (then := propose(focused)) else None

    return replace(proposal, action=recorded.completed(situation, proposal.action, right, go_on))


class _ActionSampler:
    def __init__(
        self, labelled: LabelledTask, situation: Situation, settings: BuildSettings, random: Random, split: Split
    ) -> None:
        self._labelled, self._situation, self._settings, self._random = labelled, situation, settings, random
        self._for_training = split == "train"
        self._trials: list[LabelledAttempt] = []

    def trials(
        self, right: tuple[Action, ...], generator: Generator | None, proposal: Proposal | None
    ) -> list[LabelledAttempt]:
        self._try(right[0], "gold")
        if generator and proposal:
            self._try(proposal.action, "prediction")
            self._trials = [replace(t, predicted=same_action(t.attempt.action, proposal.action)) for t in self._trials]
            if not _is_sure(proposal) and all(trial.label.helped for trial in self._trials):
                self._try_runner_up(generator, proposal.action)
        self._try_siblings(right)
        if right[0] != Finish() and self._random.random() < self._settings.premature_finishes:
            self._try_finishing()
        return self._trials

    def _try_runner_up(self, generator: Generator, best: Action) -> None:
        """Try the generator's second choice, which teaches the judger more than a random mistake."""
        without_best = replace(self._situation, attempts=(Attempt(best),))
        if self._settings.siblings and (second := generator.propose(without_best)):
            self._try(second.action, "sibling")

    def _try_siblings(self, right: tuple[Action, ...]) -> None:
        """Try other actions, those with a real outcome first, until enough wrong ones have passed the verifier."""
        drawn = mistakes.siblings(self._situation, self._random, self._for_training)
        others = [a for a in drawn if not _among(a, right)]
        others.sort(key=lambda action: not self._labelled.has_outcome(action))
        for action in others[: self._settings.siblings + _SPARE_SIBLINGS]:
            if sum(not t.label.helped and not t.attempt.objection for t in self._trials) >= self._settings.siblings:
                return
            self._try(action, "sibling")

    def _try_finishing(self) -> None:
        finish: Action | None = Finish()
        if spans.is_question(self._situation.task):
            finish = mistakes.with_some_text(self._situation, Finish(), self._random)
        if finish is not None:
            self._try(finish, "premature_finish")

    def _try(self, action: Action, origin: Origin) -> None:
        if _among(action, tuple(trial.attempt.action for trial in self._trials)):
            return
        attempt = self._execute(action)
        label = self._labelled.label(action, None if attempt.simulated else attempt.outcome)
        if label and attempt.objection and origin != "gold":
            label = ActionLabel(False, "failed_verifier")
        if label:
            self._trials.append(LabelledAttempt(attempt, origin, label))

    def _execute(self, action: Action) -> Attempt:
        page, verifier = self._situation.page, RuleVerifier()
        if objection := verifier.before(self._situation, action):
            return Attempt(action, objection=objection)
        if not isinstance(action, DeviceAction):
            return Attempt(action)
        if (outcome := self._labelled.outcome(action)) is None:
            return _simulated(self._situation, action)
        attempt = Attempt(action, outcome, compare(page, outcome))
        return replace(attempt, objection=verifier.after(self._situation, attempt) or "")


def _in_any_order(right: tuple[Action, ...], proposal: Proposal | None, random: Random) -> tuple[Action, ...]:
    """The right actions with the one to follow first: the generator's if it is right, or else a random one."""
    shuffled = random.sample(right, len(right))
    return tuple(sorted(shuffled, key=lambda action: not (proposal and same_action(action, proposal.action))))


def _is_sure(proposal: Proposal | None) -> bool:
    """A model that writes gives no probability, so it counts as sure."""
    return proposal is not None and (proposal.confidence is None or proposal.confidence >= _SURE)


def _passes(trial: LabelledAttempt, situation: Situation, judger: Judger | None, recorded: RecordedSteps) -> bool:
    if judger is None or not trial.label.helped:
        return trial.label.helped
    return judger.judge(*recorded.last_attempt(situation, trial.attempt)).score >= _WELL_JUDGED


def _with_drawn_copies(trials: list[LabelledAttempt], situation: Situation) -> tuple[LabelledAttempt, ...]:
    """The trials, plus copies of some whose outcome is the action drawn on the screenshot.

    The guard has an irreversible action judged on a drawing first. And where only a wrong action is drawn, the right
    one must be too, or the judger would learn that a drawing means a mistake.
    """
    guard = Guard("allow")
    real = [trial for trial in trials if trial.attempt.diff is not None and not trial.attempt.objection]
    held = [trial for trial in real if guard.concern(situation.page, trial.attempt.action)]
    only_wrong_is_drawn = not held and any(trial.attempt.simulated for trial in trials)
    twins = [trial for trial in real if trial.origin == "gold"] if only_wrong_is_drawn else held
    return (*trials, *(replace(twin, attempt=_simulated(situation, twin.attempt.action)) for twin in twins))


def _simulated(situation: Situation, action: Action) -> Attempt:
    return Attempt(action, simulated_outcome(situation.page, action), simulated=True)


def _among(action: Action, actions: tuple[Action, ...]) -> bool:
    return any(same_action(action, other) for other in actions)
