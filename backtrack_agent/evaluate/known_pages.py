"""A dozen one-tap tasks on the virtual phone, which show in a minute whether a model is set up rightly."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from backtrack_agent.agent.config import ModelConfig
from backtrack_agent.agent.generator import ModelGenerator
from backtrack_agent.agent.roles import Judger
from backtrack_agent.errors import UnreadableReply
from backtrack_agent.models.dialects.base import Dialect
from backtrack_agent.models.dialects.names import DIALECTS
from backtrack_agent.models.protocol import Model, optional_attributes
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone
from backtrack_agent.prompting.conversation import writing_prompter
from backtrack_agent.screen.actions import Action, OpenApp, Tap
from backtrack_agent.screen.candidates import candidates
from backtrack_agent.screen.compare import compare

_REPLY_TOKENS = 2048
# The phone's seed, which sets its size; the app; the task; the right control; a wrong one. They cover the screen.
_CASES = (
    (0, "Settings", "Open the Display settings", "Display", "Storage"),
    (0, "Settings", "Open the Network & internet settings", "Network & internet", "Battery"),
    (6, "Settings", "Open the Accessibility settings", "Accessibility", "Connected devices"),
    (1, "Contacts", "Show my Favorites", "Favorites", "Create contact"),
    (1, "Contacts", "Open the contact Greta Weber", "Greta Weber", "Ivan Evans"),
    (6, "Clock", "Go to the Timer", "Timer", "World clock"),
    (6, "Clock", "Add an alarm", "Add alarm", "Timer"),
    (1, "Files", "Open the Documents folder", "Documents", "Music"),
    (6, "Bank", "Show my Bills", "Bills", "Card"),
    (0, "Notes", "Show the Archive", "Archive", "Groceries"),
    (1, "Shop", "Open my Cart", "Cart", "Account"),
    (1, "Shop", "Show my Wishlist", "Wishlist", "Kettle"),
)
COUNT = len(_CASES)


@dataclass(frozen=True)
class KnownPage:
    situation: Situation
    right: Attempt
    wrong: Attempt

    def is_hit_by(self, action: Action | None) -> bool:
        right = self.right.action
        assert isinstance(right, Tap) and right.target
        return isinstance(action, Tap) and right.target.bounds.contains(action.x, action.y)


@dataclass(frozen=True)
class Aim:
    hits: int
    unreadable: int = 0
    better: tuple[str, int] | None = None
    """Another dialect in which more of the same replies hit, and how many."""


@dataclass(frozen=True)
class Discernment:
    right_accepted: int
    wrong_rejected: int
    ordered: int
    """Pages on which the right tap scored above the wrong one, whatever the threshold."""


@cache
def known_pages() -> tuple[KnownPage, ...]:
    return tuple(_known_page(*case) for case in _CASES)


def try_generator(model: Model, config: ModelConfig) -> Aim:
    """Each page is asked once, with no second try."""
    pages = known_pages()
    if model.ranks:
        proposals = [ModelGenerator(model).propose(page.situation) for page in pages]
        return Aim(sum(bool(best and page.is_hit_by(best.action)) for page, best in zip(pages, proposals, strict=True)))
    prompter = writing_prompter(model.dialect, optional_attributes(model).prompt_version, config.prompt)
    prompts = (prompter.action_prompt(page.situation) for page in pages)
    replies = [model.write(prompt, config.max_tokens or _REPLY_TOKENS).text for prompt in prompts]
    actions = {dialect.name: list(_read(dialect, replies)) for dialect in DIALECTS}
    hits = {name: sum(map(KnownPage.is_hit_by, pages, read)) for name, read in actions.items()}
    best = max(hits, key=hits.__getitem__)
    better = (best, hits[best]) if hits[best] > hits[model.dialect] else None
    return Aim(hits[model.dialect], actions[model.dialect].count(None), better)


def try_judger(judger: Judger) -> Discernment:
    pairs = [[judger.judge(page.situation, one) for one in (page.right, page.wrong)] for page in known_pages()]
    return Discernment(
        sum(right.accepted for right, _ in pairs),
        sum(not wrong.accepted for _, wrong in pairs),
        sum(right.score > wrong.score for right, wrong in pairs),
    )


def _read(dialect: Dialect, replies: list[str]) -> Iterator[Action | None]:
    for page, reply in zip(known_pages(), replies, strict=True):
        action = None
        with suppress(UnreadableReply):
            action = dialect.read(reply, page.situation.page).action
        yield action


def _known_page(seed: int, app: str, task: str, *labels: str) -> KnownPage:
    attempts = []
    for label in labels:
        with DirectDevice(Phone(seed)) as device:
            device.act(OpenApp(app))
            page = device.observe()
            taps = (action for action in candidates(page) if isinstance(action, Tap))
            tap = next(tap for tap in taps if tap.target and tap.target.label.startswith(label))
            device.act(tap)
            attempts.append(Attempt(tap, outcome := device.observe(), compare(page, outcome)))
    return KnownPage(Situation(task, page, (OpenApp(app),)), *attempts)
