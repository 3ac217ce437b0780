"""From stored rows to what the model is asked, through the functions that ask it in a run."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random

from backtrack_agent.agent.step import NO_HELP
from backtrack_agent.datasets.build.corpus import StepRows
from backtrack_agent.datasets.build.pages import PageStore
from backtrack_agent.datasets.build.records import JudgmentRow, ReflectionRow, read_action
from backtrack_agent.datasets.build.rows import attempt_of, situation_for, situation_of
from backtrack_agent.models.protocol import ModelRole, Parts, Prompt, PromptVersion
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.models.spans import shared_words
from backtrack_agent.models.wording import quoted, said, what_went_wrong
from backtrack_agent.prompting import choices
from backtrack_agent.prompting.choices import KEEP, ReplyChoice
from backtrack_agent.prompting.conversation import writing_prompter
from backtrack_agent.prompting.ranking import RankingPrompter
from backtrack_agent.prompting.recorded_steps import RecordedSteps
from backtrack_agent.prompting.writing import WritingPrompter
from backtrack_agent.screen.actions import Action, Finish, TypeText, same_action
from backtrack_agent.screen.compare import compare
from backtrack_agent.train.config import Recipe


@dataclass(frozen=True)
class RankingExample:
    """Trains the model to rank any of the right replies first."""

    name: str
    step: str
    prompt: Prompt
    texts: tuple[str, ...]
    right: frozenset[int]
    """Empty if no right action is on offer, or can be written. That is a miss, teaches nothing, and is counted."""


@dataclass(frozen=True)
class WritingExample:
    name: str
    prompt: Prompt
    text: str


@dataclass(frozen=True)
class VerdictExample:
    step: str
    prompt: Prompt
    helped: bool
    predicted: bool
    overlap: int
    """The words that the action shares with the task: the baseline's score."""


@dataclass(frozen=True)
class RewardExample:
    """Lower the expected cost over the replies whose outcomes are known."""

    prompt: Prompt
    texts: tuple[str, ...]
    costs: dict[int, float]


Example = RankingExample | WritingExample | VerdictExample | RewardExample


@dataclass(frozen=True)
class _ForRanking:
    """The examples of a model that chooses among the page's candidates."""

    prompter: RankingPrompter

    def acting(self, role: ModelRole, step: str, situation: Situation, right: list[Action]) -> Iterator[Example]:
        options = self.prompter.offers.action_choices(situation, role)
        places = frozenset(at for at, option in enumerate(options) if any(self._is_offer_of(option, a) for a in right))
        yield RankingExample(role, step, self.prompter.action_prompt(situation, role), _texts(options), places)
        if role == "generator" or isinstance(situation.attempts[-1].action, TypeText | Finish):
            for action in right:
                yield from self._filling_in(step, situation, action)

    def reflecting(self, row: ReflectionRow, situation: Situation) -> Iterator[Example]:
        if row.helped:
            options = self.prompter.offers.action_choices(situation, "reflector")
            prompt = self.prompter.action_prompt(situation, "reflector")
            yield RankingExample("keep", row.step, prompt, _texts(options), frozenset({options.index(KEEP)}))

    def guided(self, row: ReflectionRow, situation: Situation) -> Situation:
        return self.prompter.with_guidance(situation)

    def weighing(self, role: ModelRole, situation: Situation, priced: list[tuple[Action, float]]) -> RewardExample:
        options = self.prompter.offers.action_choices(situation, role)
        costs: dict[int, float] = {}
        for action, cost in priced:
            if not self.prompter.offers.rejected(situation, action):
                place = next((at for at, option in enumerate(options) if self._is_offer_of(option, action)), None)
            else:
                place = options.index(KEEP) if KEEP in options and action == situation.attempts[-1].action else None
            if place is not None:
                costs.setdefault(place, cost)
        return RewardExample(self.prompter.action_prompt(situation, role), _texts(options), costs)

    def _is_offer_of(self, choice: ReplyChoice, action: Action) -> bool:
        return choice.action is not None and same_action(choice.action, self.prompter.offers.blank(action))

    def _filling_in(self, step: str, situation: Situation, action: Action) -> Iterator[Example]:
        """The second question: what to type, or what to answer."""
        text = action.text if isinstance(action, TypeText) else action.answer if isinstance(action, Finish) else None
        blank = next(
            (c.action for c in self.prompter.offers.action_choices(situation) if self._is_offer_of(c, action)), None
        )
        if not (text and blank and self.prompter.offers.needs_text(situation, blank)):
            return
        prompt, options = (
            self.prompter.text_prompt(situation, blank),
            self.prompter.offers.text_choices(situation, blank),
        )
        wanted = choices.with_text(blank, text)
        place = next((at for at, option in enumerate(options) if option.action == wanted), len(options) - 1)
        yield RankingExample("text", step, prompt, _texts(options), frozenset({place}))
        if options[place] == choices.WRITE:
            yield WritingExample("writing", prompt, quoted(text, 400))


@dataclass(frozen=True)
class _ForWriting:
    """The examples of a model that writes its actions and its guidance."""

    prompter: WritingPrompter
    recorded: RecordedSteps

    def acting(self, role: ModelRole, step: str, situation: Situation, right: list[Action]) -> Iterator[Example]:
        for action in right:
            calls = self.recorded.calls(situation, action)
            # The reflector gives one call, and the generator goes on from there.
            written = [(met, self._written(call, met)) for met, call in calls[: 1 if role == "reflector" else None]]
            if all(text for _, text in written):
                yield from (WritingExample(role, self.prompter.action_prompt(met, role), text) for met, text in written)
                return
        yield RankingExample(role, step, self.prompter.action_prompt(situation, role), (), frozenset())

    def reflecting(self, row: ReflectionRow, situation: Situation) -> Iterator[Example]:
        yield WritingExample("guidance", self.prompter.advice_prompt(situation), row.guidance)

    def guided(self, row: ReflectionRow, situation: Situation) -> Situation:
        return replace(situation, guidance=what_went_wrong(situation.attempts[-1]) if row.helped else row.guidance)

    def weighing(self, role: ModelRole, situation: Situation, priced: list[tuple[Action, float]]) -> RewardExample:
        costs: dict[str, float] = {}
        for whole, cost in priced:
            action = self.recorded.calls(situation, whole)[0][1]
            if not choices.rejected(situation, action) and (text := self._written(action, situation)):
                costs.setdefault(text, cost)
        return RewardExample(
            self.prompter.action_prompt(situation, role), tuple(costs), dict(enumerate(costs.values()))
        )

    def _written(self, action: Action, situation: Situation) -> str:
        """Empty if the dialect has no call for it."""
        with suppress(ValueError):
            return self.prompter.reply(action, situation.page)
        return ""


class ExampleMaker:
    def __init__(self, recipe: Recipe, pages: PageStore, roles: Collection[ModelRole], version: PromptVersion) -> None:
        self._recipe, self._pages, self._roles = recipe, pages, roles
        writer = writing_prompter(recipe.dialect, version)
        self._recorded = RecordedSteps(None if recipe.ranks else writer.dialect)
        self._maker = _ForRanking(RankingPrompter(version)) if recipe.ranks else _ForWriting(writer, self._recorded)

    def supervised(self, rows: StepRows, random: Random) -> Iterator[Example]:
        situation, right = self._decision(rows)
        if "generator" in self._roles:
            yield from self._maker.acting("generator", rows.row.step, situation, right)
        if "judger" in self._roles:
            yield from self._verdicts(rows, situation, right)
        for row, met in self._reflections(rows, situation, right, random):
            if not row.helped or met.attempts[-1].keepable:
                yield from self._maker.reflecting(row, met)
            if not row.helped:
                yield from self._maker.acting("reflector", row.step, met, right)

    def weighed(self, rows: StepRows, costs: Sequence[float], random: Random) -> list[RewardExample]:
        """The reward stage's examples, given the cost of each of the step's judgments."""
        situation, right = self._decision(rows)
        # Of an action's real and drawn outcomes the real one is stored first, and counts.
        priced = [(read_action(row.action), cost) for row, cost in zip(rows.judgments, costs, strict=True)]
        priced = [(action, cost) for action, cost in priced if not self._recorded.begins(situation, action, right)]
        reflections = self._reflections(rows, situation, right, random)
        examples = [self._maker.weighing("reflector", met, priced) for _, met in reflections]
        if "generator" in self._roles:
            examples.insert(0, self._maker.weighing("generator", situation, priced))
        return [example for example in examples if len(example.costs) > 1]

    def judging(self, row: JudgmentRow, rows: StepRows | None = None) -> VerdictExample:
        """`rows` are those of its step. Without them, a history is not put as a model that writes would have it."""
        situation = self._decision(rows)[0] if rows else situation_of(row, self._pages)
        return self._verdict(row, *self._recorded.last_attempt(situation, attempt_of(row, self._pages)), row.helped)

    def _decision(self, rows: StepRows) -> tuple[Situation, list[Action]]:
        return situation_for(rows, self._pages, self._recorded), [read_action(action) for action in rows.row.right]

    def _verdicts(self, rows: StepRows, situation: Situation, right: list[Action]) -> Iterator[VerdictExample]:
        """One for each call of each tried action. In a run, the judger never sees what the verifier has rejected."""
        for row in rows.judgments:
            attempt = attempt_of(row, self._pages)
            if row.objection or self._recorded.begins(situation, attempt.action, right):
                continue
            for (before, action), (after, _) in pairwise(self._recorded.calls(situation, attempt.action)):
                part = Attempt(action, after.page, compare(before.page, after.page))
                # The right field is a right step even if the wrong text follows.
                yield self._verdict(row, before, part, row.helped or self._recorded.begins(before, action, right))
            yield self._verdict(row, *self._recorded.last_attempt(situation, attempt), row.helped)

    def _verdict(self, row: JudgmentRow, situation: Situation, attempt: Attempt, helped: bool) -> VerdictExample:
        prompt = self._maker.prompter.judger_prompt(situation, attempt, self._recipe.outcome)
        return VerdictExample(row.step, prompt, helped, row.predicted, shared_words(row.task, said(attempt.action)))

    def _reflections(
        self, rows: StepRows, situation: Situation, right: list[Action], random: Random
    ) -> Iterator[tuple[ReflectionRow, Situation]]:
        """The rows that are drawn, each with its guided situation."""
        for row in rows.reflections if "reflector" in self._roles else []:
            is_drawn = (row.predicted and not row.easy) or random.random() < self._recipe.reflection_share
            if is_drawn and not self._recorded.begins(situation, read_action(row.action), right):
                yield row, self._maker.guided(row, self._rejected(row, situation, right))

    def _rejected(self, row: ReflectionRow, situation: Situation, right: list[Action]) -> Situation:
        """The situation as the reflector meets it. No prompt shows the judger's score, only that there was one."""
        met, last = self._recorded.first_mistake(situation, attempt_of(row, self._pages), right)
        last = last if last.objection else replace(last, score=0.0, objection=NO_HELP)
        tried = (self._recorded.calls(situation, read_action(action))[0][1] for action in row.earlier)
        wrong = (action for action in tried if met is situation and not self._recorded.begins(met, action, right))
        return replace(met, attempts=(*(Attempt(action, score=0.0, objection=NO_HELP) for action in wrong), last))


def only_finishes_judged(rows: StepRows) -> StepRows:
    """Drop the judgments of all actions but `finish`, which is cheap to judge and costly to get wrong."""
    return replace(rows, judgments=[row for row in rows.judgments if isinstance(read_action(row.action), Finish)])


def without_pictures(example: Example) -> Example:
    def texts(parts: Parts) -> Parts:
        return tuple(part for part in parts if isinstance(part, str)) or ("",)

    earlier = tuple(turn._replace(parts=texts(turn.parts)) for turn in example.prompt.earlier)
    return replace(example, prompt=replace(example.prompt, parts=texts(example.prompt.parts), earlier=earlier))


def _texts(options: Sequence[ReplyChoice]) -> tuple[str, ...]:
    return tuple(option.text for option in options)
