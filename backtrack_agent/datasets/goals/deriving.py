"""Finding the targets of a map that words can single out, and splitting them."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from backtrack_agent.datasets.build.records import Split
from backtrack_agent.datasets.goals.goal_file import GoalEntry
from backtrack_agent.datasets.goals.targets import GoalTarget, MappedApp, is_link, name_of
from backtrack_agent.datasets.goals.wording import Naming, by_model, by_rule
from backtrack_agent.datasets.held_out import plain_goal
from backtrack_agent.errors import InputError
from backtrack_agent.maps.looks import letters
from backtrack_agent.maps.model import Control, Screen
from backtrack_agent.maps.routes import Route, routes_from
from backtrack_agent.models.protocol import Model
from backtrack_agent.recovery.words import words

_LONGEST_NAME = 50


@dataclass(frozen=True)
class GoalOptions:
    min_steps: int = 3
    """Of a target that is held out."""
    test_targets: int | None = None
    validation_targets: int | None = None
    wordings: int = 3
    seed: int = 0


@dataclass(frozen=True)
class DerivedGoals:
    entries: list[GoalEntry]
    refused_wordings: int
    """Of the model's. The rule's wording stands in for each."""


def derive_goals(apps: Iterable[MappedApp], options: GoalOptions, model: Model | None = None) -> DerivedGoals:
    namings = {target: found for app in apps for target, found in _nameable_targets(app)}
    if not namings:
        raise InputError("The map has no screen or switch that a goal can name. Explore with more --max-actions.")
    splits = _splits(list(namings), options)
    entries, refused = [], 0
    used: set[tuple[str, str]] = set()
    for target, choices in namings.items():
        random, package = Random(f"{options.seed} {target.key}"), target.app.app_map.package
        choices, wordings = random.sample(choices, len(choices)), []
        for number in range(options.wordings):
            draft = by_rule(naming := choices[number % len(choices)], random)
            written = model and by_model(naming, draft, model)
            refused += model is not None and not written
            if (claim := (package, plain_goal(written or draft))) not in used:
                used.add(claim)
                wordings.append(written or draft)
        if wordings:
            entries.append(_entry(target, splits[target], choices[0].kind, wordings))
    return DerivedGoals(entries, refused)


def _entry(target: GoalTarget, split: Split, kind: str, wordings: list[str]) -> GoalEntry:
    switch = {"switch": name_of(target.switch), "turn": target.state} if target.switch else {}
    way = {"route": list(map(name_of, target.route)), **switch, "steps": len(target.path)}
    fields = {"app": target.app.app_map.package, "split": split, **way, "kind": kind, "wordings": wordings}
    return GoalEntry.model_validate(fields)


def opens_one_of_many(link: Control) -> bool:
    """Whether its screen is also that of other rows, as a contact's is."""
    rows = (other for other in link.screen.controls.values() if other.group == link.group and other is not link)
    return bool(link.leads_to and link.leads_to.varies) or any(row.leads_to is link.leads_to for row in rows)


def _nameable_targets(app: MappedApp) -> Iterator[tuple[GoalTarget, list[Naming]]]:
    routes = routes_from(app.app_map.start, avoid=app.not_links)
    namesakes = defaultdict(list)
    for control in app.app_map.controls():
        if control.action.kind == "tap":
            namesakes[plain_goal(name_of(control))].append(control)
    for screen, route in routes.items():
        # What lies behind one record of many is the same for the others, and no page would tell them apart.
        if screen.page.is_system or any(map(opens_one_of_many, route[:-1])):
            continue
        for way, last in _ends_on(screen, route):
            found = _namings(way, last, namesakes[plain_goal(name_of(last))], routes)
            with suppress(InputError):
                is_switch = last.screen is screen
                target = app.target(list(map(name_of, route)), name_of(last) if is_switch else "")
                if found and target.route == route and target.switch is (last if is_switch else None):
                    yield target, [Naming(app.app_map.name, name_of(last), at, target.state) for at in found]


def _ends_on(screen: Screen, route: Route) -> Iterator[tuple[Route, Control]]:
    """For the screen itself and for each of its switches: the last control to tap, and the way to that."""
    if route and not screen.page.is_dialog:
        yield route[:-1], route[-1]
    controls = [(control, control.element) for control in screen.controls.values() if control.element]
    # A form's switch is not set until the form is saved.
    if not any(element.role == "button" and element.name in words().save for _, element in controls):
        yield from ((route, control) for control, element in controls if element.role == "switch")


def _namings(
    way: Route, last: Control, namesakes: Sequence[Control], routes: dict[Screen, Route]
) -> list[tuple[str, ...]]:
    """Each choice of screens to name beside a control, with which no other control of its name could be meant."""
    if not _can_be_named(last):
        return []
    rivals = [other for other in namesakes if other is not last and not _opens_the_same(other, last)]
    found = []
    for count in range(min(2, len(way)) + 1):
        hops = (*way[-1:], *way[:1])[:count]
        names = tuple(plain_goal(name_of(hop)) for hop in hops)
        is_shared = any(_could_be_called(rival.screen, routes.get(rival.screen, ()), names) for rival in rivals)
        needs_its_record = not count and way and opens_one_of_many(way[-1])
        if all(map(_can_be_named, hops)) and not is_shared and not needs_its_record:
            found.append(tuple(map(name_of, hops)))
    return found


def _opens_the_same(other: Control, link: Control) -> bool:
    """A tab is on each screen of its bar, and was seldom tried on all."""
    are_tabs = all(control.element and control.element.role == "tab" for control in (other, link))
    return is_link(link) and (other.leads_to is link.leads_to or (are_tabs and other.leads_to is None))


def _could_be_called(screen: Screen, route: Route, places: tuple[str, ...]) -> bool:
    """Whether a screen could be taken for the page that is named, within the section that is."""
    on_the_way = [plain_goal(name_of(hop)) for hop in route]
    known_as = {plain_goal(screen.name), *on_the_way[-1:]}
    return not places or (places[0] in known_as and set(places[1:]) <= set(on_the_way))


def _can_be_named(control: Control) -> bool:
    """Whether a person reads its whole name on the screen."""
    element, name = control.element, name_of(control)
    if element is None or not letters(name) or len(name) > _LONGEST_NAME or name.startswith("unlabelled"):
        return False
    is_written = element.role == "switch" or any(part.text.split() == name.split() for part in element.node.walk())
    return is_written and not any(mark in name for mark in ("…", "{{", '"'))


def _splits(targets: Sequence[GoalTarget], options: GoalOptions) -> dict[GoalTarget, Split]:
    """Only a target that no other route passes is held out. Namesakes go together, as they may be one thing."""
    passes = Counter(key for target in targets for key in target.passed)
    families = defaultdict(list)
    for target in targets:
        last = target.switch or target.route[-1]
        families[f"{target.app.app_map.package} {plain_goal(name_of(last))}"].append(target)
    free = [
        members
        for _, members in sorted(families.items(), key=lambda family: _draw(options.seed, family[0]))
        if all(passes[target.key] == 1 and len(target.path) >= options.min_steps for target in members)
    ]
    count = sum(map(len, free))
    wanted: dict[Split, int] = {
        "validation": max(1, -(-count // 6)) if options.validation_targets is None else options.validation_targets,
        "test": max(1, count // 3) if options.test_targets is None else options.test_targets,
    }
    splits: dict[GoalTarget, Split] = dict.fromkeys(targets, "train")
    for split, number in wanted.items():
        while number > 0 and free:
            splits.update(dict.fromkeys(members := free.pop(0), split))
            number -= len(members)
        if number > 0:
            raise InputError(
                f"Only {count} targets of {options.min_steps} or more steps can be held out, of {len(targets)} in all. "
                "Explore with more --max-actions, or lower --min-steps, --test-targets or --validation-targets."
            )
    return splits


def _draw(seed: int, text: str) -> bytes:
    return hashlib.sha256(f"{seed} {text}".encode("utf-8", "replace")).digest()
