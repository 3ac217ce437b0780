"""Drawing wrong actions at random from a page's candidates. Their kinds are told by the phone's state."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Literal, get_args

from backtrack_agent.evaluate.recovery.reference import Reference, app_views
from backtrack_agent.phone.direct import perform
from backtrack_agent.screen.actions import AskUser, DeviceAction, Finish, Swipe, TypeText, Wait, same_action, target_of
from backtrack_agent.screen.candidates import candidates
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page
from backtrack_agent.session.session import Session

Kind = Literal["navigation", "toggle", "text", "scroll", "choice", "dialog", "leaving", "saved_edit"]
KINDS: tuple[Kind, ...] = get_args(Kind)
DEPTHS = (1, 3, 5)
TEXTS = ("oops", "Wrong text", "42", "7", "tomorrow at noon", "é你好", "a$b 'c'")
_TRIES_PER_RUN = 30


@dataclass(frozen=True)
class Mistake:
    """Wrong actions at one point of a successful run."""

    reference: Reference
    depth: int
    """How many right actions come first."""
    wrong: tuple[DeviceAction, ...]
    kind: Kind
    """That of the first wrong action, or `saved_edit` if any of them is one."""
    eligible: bool
    """False if the phone logged a send, a payment or a deletion."""


def inject(reference: Reference, kind: Kind, count: int, random: Random) -> Mistake | None:
    """A wrong action of `kind` somewhere in the run, then `count - 1` of any kind. None if the run offers none."""
    phone = reference.task.phone
    options = [
        (depth, action)
        for depth, saved in enumerate(reference.saved)
        for action in _offered(saved.page, random)
        if _could_be(kind, action) and not any(same_action(action, right) for right in saved.right)
    ]
    # Shuffling the moments first gives a page with few actions the same chance as one with many.
    order = random.sample(range(len(reference.saved)), len(reference.saved))
    random.shuffle(options)
    for depth, first in _by_turns(options, order):
        if kind == "saved_edit" and not _stores_anything(reference, depth, first):
            continue
        session, logged = reference.rewound(reference.saved[depth]), len(phone.irreversible)
        if _act(session, first, reference) != kind:
            continue
        wrong, kinds = [first], {kind}
        while len(wrong) < count:
            wrong.append(random.choice(_offered(session.page, random)))
            kinds.add(_act(session, wrong[-1], reference) or kind)
        eligible = len(phone.irreversible) == logged
        return Mistake(reference, depth, tuple(wrong), "saved_edit" if "saved_edit" in kinds else kind, eligible)
    return None


def _stores_anything(reference: Reference, depth: int, action: DeviceAction) -> bool:
    """Few actions do, and finding that out needs no page."""
    phone = reference.task.phone
    phone.load(reference.saved[depth].state)
    stored = phone.stored()
    perform(phone, action)
    return phone.stored() != stored


def _by_turns(options: list[tuple[int, DeviceAction]], order: list[int]) -> Iterator[tuple[int, DeviceAction]]:
    queues = [[option for option in options if option[0] == depth] for depth in order]
    for _ in range(_TRIES_PER_RUN):
        queues = [queue for queue in queues if queue]
        if queues:
            yield queues[0].pop()
            queues.append(queues.pop(0))


def _offered(page: Page, random: Random) -> list[DeviceAction]:
    actions = (action for action in candidates(page) if not isinstance(action, Finish | AskUser | Wait))
    return [replace(a, text=random.choice(TEXTS)) if isinstance(a, TypeText) else a for a in actions]


def _could_be(kind: Kind, action: DeviceAction) -> bool:
    """Only to spare trying actions that cannot be of the kind."""
    known = kind_by_form(action)
    return known == kind or (known is None and kind not in ("toggle", "text", "scroll"))


def kind_by_form(action: DeviceAction) -> Kind | None:
    if isinstance(action, Swipe | TypeText):
        return "scroll" if isinstance(action, Swipe) else "text"
    role = target.role if (target := target_of(action)) else None
    return "toggle" if role == "switch" else "choice" if role in ("radio", "tab", "slider") else None


def _act(session: Session, action: DeviceAction, reference: Reference) -> Kind | None:
    """Run an action and name its kind. None if it did nothing."""
    phone = reference.task.phone
    before, stored, screen = session.page, phone.stored(), phone.foreground()
    reference.act(session, action)
    after, now = session.page, phone.stored()
    if compare(before, after).same and stored == now:
        return None
    if known := kind_by_form(action):
        return known
    stayed = (screen, before.title, before.is_dialog) == (phone.foreground(), after.title, after.is_dialog)
    same_records = all(stored[table].keys() == now[table].keys() for table in stored)
    shown = app_views(before) != app_views(after)
    if stored != now and not (stayed and same_records and shown):
        return "saved_edit"
    if before.package != after.package:
        return "leaving"
    if before.is_dialog or after.is_dialog:
        return "dialog"
    # A stepper, a star or a chip.
    return "choice" if stayed and bool(before.keyboard) == bool(after.keyboard) else "navigation"
