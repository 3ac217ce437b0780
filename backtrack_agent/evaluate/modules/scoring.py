"""Asking each module about the stored steps."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import AliasChoices, Field

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.roles import Judger, Proposal
from backtrack_agent.agent.step import NO_HELP
from backtrack_agent.agent.team import Team, build_team
from backtrack_agent.datasets.build.corpus import Corpus, StepRows, episode_of
from backtrack_agent.datasets.build.pages import PageStore
from backtrack_agent.datasets.build.records import SPLITS, Split, read_action, read_card
from backtrack_agent.datasets.build.rows import attempt_of, situation_for
from backtrack_agent.datasets.build.walking import whole_proposal
from backtrack_agent.datasets.held_out import plain_goal
from backtrack_agent.devices.graph import does_the_same
from backtrack_agent.errors import InputError, ModelError
from backtrack_agent.evaluate.failures import is_unreadable
from backtrack_agent.evaluate.journal import Entry
from backtrack_agent.evaluate.judging import Verdicts, load_blind_judger, verdicts_on
from backtrack_agent.evaluate.provenance import agent_settings, public_name
from backtrack_agent.evaluate.runner import Evaluation, Progress, quiet, run_evaluation
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.prompting.recorded_steps import RecordedSteps
from backtrack_agent.screen.actions import Action, Finish

BENCHMARK = "modules"


class JudgedAction(Verdicts):
    proposed: bool = Field(validation_alias=AliasChoices("proposed", "own"), serialization_alias="own")
    """The generator chose this action."""
    ran: bool
    """It has a real outcome page."""


class ScoredStep(Entry):
    group: str = ""
    goal_seen: bool = False
    """The training split has the same goal."""
    generator_right: bool = False
    own_action_stored: bool = False
    """The data set has the outcome of the generator's choice. It does if it was built with the same model."""
    judged: tuple[JudgedAction, ...] = ()
    repaired: tuple[bool, bool] | None = None
    """After a caught mistake of the generator's: whether the reflector was right, and whether the next best was."""


@dataclass(frozen=True)
class ModulesRequest:
    data: Path
    split: Split
    config: AgentConfig
    blind_judger: str | None = None
    limit: int | None = None
    workers: int = 1

    def settings(self) -> dict[str, object]:
        return {
            "benchmark": BENCHMARK,
            "data": {"name": public_name(str(self.data)), "split": self.split, "digest": read_card(self.data).digest},
            **agent_settings(self.config, self.blind_judger),
        }


def split_named(name: str) -> Split:
    for split in SPLITS:
        if split == name:
            return split
    raise InputError(f"Unknown split {name!r}. Use one of: {', '.join(SPLITS)}.")


def score_modules(
    request: ModulesRequest,
    folder: Path,
    make_team: Callable[[AgentConfig], Team] = build_team,
    progress: Progress = quiet,
) -> list[ScoredStep]:
    """Score the steps that `folder` lacks, and give those of all the episodes asked for."""
    settings, corpus = request.settings(), Corpus(request.data, request.split)
    episodes = set(list(dict.fromkeys(map(episode_of, corpus.steps)))[: request.limit])
    steps = [step for step in corpus.steps if episode_of(step) in episodes]
    if not steps:
        raise InputError(f"{request.data} has no {request.split} split. Choose another --split.")
    goals = set(map(plain_goal, Corpus(request.data, "train").goals()))
    teams = [make_team(request.config) for _ in range(request.workers)]
    blinds = [load_blind_judger(request.blind_judger, request.config) for _ in teams]

    def open_worker(number: int) -> AbstractContextManager[Callable[[str], ScoredStep]]:
        pages = PageStore(request.data)
        return nullcontext(lambda step: _score(corpus.rows_of(step), pages, goals, teams[number], blinds[number]))

    evaluation = Evaluation(
        settings, ScoredStep, steps, lambda step: ScoredStep(key=step), open_worker, request.workers, total=len(steps)
    )
    return sorted(run_evaluation(evaluation, folder, progress), key=lambda result: result.key)


def _score(case: StepRows, pages: PageStore, goals: set[str], team: Team, blind: Judger | None) -> ScoredStep:
    recorded = RecordedSteps.of(dict(team.models).get("generator"))
    situation = situation_for(case, pages, recorded)
    right = [read_action(action) for action in case.row.right]

    def completed(proposal: Proposal | None) -> Proposal | None:
        def propose(asked: Situation) -> Proposal | None:
            return proposal if asked is situation else _readable(lambda: team.generator.propose(asked))

        return whole_proposal(propose, situation, right, recorded)

    def is_right(proposal: Proposal | None) -> bool:
        return any(_agrees(situation, proposal, action) for action in right)

    proposal = completed(_readable(lambda: team.generator.propose(situation)))
    judged, mistake, is_stored = [], None, False
    for row in case.judgments:
        attempt = attempt_of(row, pages)
        proposed = _agrees(situation, proposal, attempt.action)
        attempt = replace(attempt, confidence=proposal.confidence if proposal and proposed else None)
        # In a run, the judger never sees what the verifier has rejected.
        if team.judger and not row.objection and not recorded.begins(situation, attempt.action, right):
            met = recorded.last_attempt(situation, attempt)
            judgment = team.judger.judge(*met)
            verdicts = verdicts_on(*met, row.helped, judgment, blind)
            judged.append(JudgedAction(**dict(verdicts), proposed=proposed, ran=attempt.diff is not None))
            attempt = replace(attempt, score=judgment.score, objection="" if judgment.accepted else NO_HELP)
        is_stored |= proposed
        if proposed and attempt.objection and not row.helped:
            mistake = mistake or attempt
    return ScoredStep(
        key=case.row.step,
        group=case.row.group,
        goal_seen=plain_goal(case.row.task) in goals,
        generator_right=is_right(proposal),
        own_action_stored=is_stored,
        judged=tuple(judged),
        repaired=_repaired(team, situation, mistake, lambda p: is_right(completed(p))) if mistake else None,
    )


def _repaired(
    team: Team, situation: Situation, mistake: Attempt, is_right: Callable[[Proposal | None], bool]
) -> tuple[bool, bool] | None:
    if (reflector := team.reflector) is None:
        return None
    rejected = replace(situation, attempts=(mistake,))

    def reflected() -> Proposal | None:
        reflection = reflector.reflect(rejected)
        if reflection.keep or reflection.proposal:
            return reflection.proposal
        return team.generator.propose(replace(rejected, guidance=reflection.guidance))

    return is_right(_readable(reflected)), is_right(_readable(lambda: team.generator.propose(rejected)))


def _agrees(situation: Situation, proposal: Proposal | None, action: Action) -> bool:
    if proposal is None:
        return False
    if isinstance(proposal.action, Finish) and isinstance(action, Finish) and action.answer is None:
        return proposal.action.gave_up == action.gave_up
    return does_the_same(situation.page, proposal.action, action)


def _readable(ask: Callable[[], Proposal | None]) -> Proposal | None:
    """An unreadable reply is a wrong answer. An outage is no answer at all."""
    try:
        return ask()
    except ModelError as error:
        if not is_unreadable(error):
            raise
        return None
