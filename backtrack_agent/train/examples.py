"""From stored rows to what the model is asked, through the functions that ask it in a run."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from backtrack_agent.agent.step import NO_HELP
from backtrack_agent.datasets.build.corpus import StepRows
from backtrack_agent.datasets.build.pages import PageStore
from backtrack_agent.datasets.build.records import JudgmentRow, ReflectionRow, read_action
from backtrack_agent.datasets.build.rows import attempt_of, situation_of
from backtrack_agent.models import choices, prompts, writing_prompts
from backtrack_agent.models.choices import KEEP, Choice
from backtrack_agent.models.dialects.names import dialect_named
from backtrack_agent.models.protocol import ModelRole, Prompt, PromptVersion
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.models.spans import shared_words
from backtrack_agent.models.wording import quoted, said
from backtrack_agent.screen.actions import Action, Finish, TypeText, same_action
from backtrack_agent.train.config import Recipe


@dataclass(frozen=True)
class Choose:
    """Put the probability on the right replies, whichever of them."""

    name: str
    step: str
    prompt: Prompt
    texts: tuple[str, ...]
    right: frozenset[int]
    """Empty if no right action is on offer. That counts as a miss, and teaches nothing."""


@dataclass(frozen=True)
class Write:
    name: str
    prompt: Prompt
    text: str


@dataclass(frozen=True)
class Judge:
    step: str
    prompt: Prompt
    helped: bool
    predicted: bool
    overlap: int
    """The words that the action shares with the task: the baseline's score."""


@dataclass(frozen=True)
class Weigh:
    """Lower the expected cost over the replies whose outcomes are known."""

    prompt: Prompt
    texts: tuple[str, ...]
    costs: dict[int, float]


Example = Choose | Write | Judge | Weigh


class Examples:
    def __init__(self, recipe: Recipe, pages: PageStore, roles: Collection[ModelRole], version: PromptVersion) -> None:
        self._recipe, self._pages, self._roles = recipe, pages, roles
        self._dialect, self._version = dialect_named(recipe.dialect), version

    def supervised(self, case: StepRows, random: Random) -> Iterator[Example]:
        situation, step = situation_of(case.row, self._pages), case.row.step
        right = [read_action(action) for action in case.row.right]
        if "generator" in self._roles:
            yield from self._acting("generator", step, situation, right)
            yield from self._filling_in(step, situation, right)
        if "judger" in self._roles:
            # In a run, the judger never sees what the verifier has rejected.
            yield from (self.judging(row) for row in case.judgments if not row.objection)
        for row in self._reflections(case, random):
            yield from self._reflecting(row, right)

    def weighed(self, case: StepRows, costs: Sequence[float], random: Random) -> Iterator[Weigh]:
        """The reward stage's examples, given the cost of each of the case's judgments."""
        priced = [(read_action(row.action), cost) for row, cost in zip(case.judgments, costs, strict=True)]
        if "generator" in self._roles:
            yield from self._weighing("generator", situation_of(case.row, self._pages), priced)
        for row in self._reflections(case, random):
            yield from self._weighing("reflector", self._guided(self._rejected(row), row), priced)

    def judging(self, row: JudgmentRow) -> Judge:
        situation, attempt = situation_of(row, self._pages), attempt_of(row, self._pages)
        if self._recipe.ranks:
            prompt = prompts.judger_prompt(situation, attempt, self._recipe.outcome, self._version)
        else:
            prompt = writing_prompts.judger_prompt(self._dialect, situation, attempt, self._recipe.outcome)
        return Judge(row.step, prompt, row.helped, row.predicted, shared_words(row.task, said(attempt.action)))

    def _reflections(self, case: StepRows, random: Random) -> list[ReflectionRow]:
        rows = case.reflections if "reflector" in self._roles else []
        share = self._recipe.reflection_share
        return [row for row in rows if (row.predicted and not row.easy) or random.random() < share]

    def _acting(self, role: ModelRole, step: str, situation: Situation, right: list[Action]) -> Iterator[Example]:
        prompt = self._action_prompt(role, situation)
        if self._recipe.ranks:
            options = _options(role, situation)
            places = frozenset(at for at, option in enumerate(options) if any(_offers(option, a) for a in right))
            yield Choose(role, step, prompt, _texts(options), places)
        elif text := next(filter(None, (self._written(action, situation) for action in right)), None):
            yield Write(role, prompt, text)

    def _filling_in(self, step: str, situation: Situation, right: list[Action]) -> Iterator[Example]:
        """A ranking model's second question: what to type, or what to answer."""
        for action in right:
            yield from self._filling_in_one(step, situation, action)

    def _filling_in_one(self, step: str, situation: Situation, action: Action) -> Iterator[Example]:
        text = action.text if isinstance(action, TypeText) else action.answer if isinstance(action, Finish) else None
        blank = next((c.action for c in choices.action_choices(situation) if _offers(c, action)), None)
        if not (self._recipe.ranks and text and blank and choices.needs_text(situation, blank)):
            return
        prompt, options = prompts.text_prompt(situation, blank, self._version), choices.text_choices(situation, blank)
        wanted = choices.with_text(blank, text)
        place = next((at for at, option in enumerate(options) if option.action == wanted), len(options) - 1)
        yield Choose("text", step, prompt, _texts(options), frozenset({place}))
        if options[place] == choices.WRITE:
            yield Write("writing", prompt, quoted(text, 400))

    def _reflecting(self, row: ReflectionRow, right: list[Action]) -> Iterator[Example]:
        situation = self._rejected(row)
        if row.helped and not situation.attempts[-1].keepable:
            return
        guided = self._guided(situation, row)
        if not self._recipe.ranks:
            yield Write("guidance", writing_prompts.advice_prompt(self._dialect, situation), row.guidance)
        if not row.helped:
            yield from self._acting("reflector", row.step, guided, right)
            if isinstance(situation.attempts[-1].action, TypeText | Finish):
                yield from self._filling_in(row.step, guided, right)
        elif self._recipe.ranks:
            options = choices.reflector_choices(guided)
            prompt = prompts.reflector_prompt(guided, self._version)
            yield Choose("keep", row.step, prompt, _texts(options), frozenset({options.index(KEEP)}))

    def _weighing(self, role: ModelRole, situation: Situation, priced: list[tuple[Action, float]]) -> Iterator[Weigh]:
        # Of an action's real and drawn outcomes the real one is stored first, and counts.
        costs: dict[str, float] = {}
        options = _options(role, situation) if self._recipe.ranks else ()
        for action, cost in priced:
            if not choices.rejected(situation, action):
                text = next((o.text for o in options if _offers(o, action)), None)
                text = text if self._recipe.ranks else self._written(action, situation)
            else:
                text = KEEP.text if KEEP in options and action == situation.attempts[-1].action else None
            if text is not None:
                costs.setdefault(text, cost)
        texts = _texts(options) or tuple(costs)
        if len(costs) > 1:
            yield Weigh(self._action_prompt(role, situation), texts, {texts.index(t): c for t, c in costs.items()})

    def _rejected(self, row: ReflectionRow) -> Situation:
        """The situation as the reflector meets it. No prompt shows the judger's score, only that there was one."""
        last = attempt_of(row, self._pages)
        last = last if last.objection else replace(last, score=0.0, objection=NO_HELP)
        earlier = (Attempt(read_action(action), score=0.0, objection=NO_HELP) for action in row.earlier)
        return replace(situation_of(row, self._pages), attempts=(*earlier, last))

    def _guided(self, situation: Situation, row: ReflectionRow) -> Situation:
        if self._recipe.ranks or row.helped:
            return choices.reflector_situation(situation, self._version if self._recipe.ranks else 1)
        return replace(situation, guidance=row.guidance)

    def _action_prompt(self, role: ModelRole, situation: Situation) -> Prompt:
        if not self._recipe.ranks:
            return writing_prompts.action_prompt(self._dialect, situation, role)
        build = prompts.generator_prompt if role == "generator" else prompts.reflector_prompt
        return build(situation, self._version)

    def _written(self, action: Action, situation: Situation) -> str | None:
        try:
            return self._dialect.write(action, situation.page)
        except ValueError:
            return None


def only_finishes_judged(case: StepRows) -> StepRows:
    """A finish has no outcome page, so it is cheap to judge, and a false one costs the task."""
    return replace(case, judgments=[row for row in case.judgments if isinstance(read_action(row.action), Finish)])


def without_pictures(example: Example) -> Example:
    parts = tuple(part for part in example.prompt.parts if isinstance(part, str))
    return replace(example, prompt=replace(example.prompt, parts=parts))


def _options(role: ModelRole, situation: Situation) -> tuple[Choice, ...]:
    return choices.action_choices(situation) if role == "generator" else choices.reflector_choices(situation)


def _texts(options: Sequence[Choice]) -> tuple[str, ...]:
    return tuple(option.text for option in options)


def _offers(choice: Choice, action: Action) -> bool:
    """Whether a choice is this action, before any text is filled in."""
    if isinstance(action, TypeText):
        action = replace(action, text="", submit=False)
    elif isinstance(action, Finish):
        action = replace(action, answer=None)
    return choice.action is not None and same_action(choice.action, action)
