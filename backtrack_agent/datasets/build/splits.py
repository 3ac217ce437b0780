"""What is held out of training: apps, templates and seeds of the virtual phone, and tasks or apps of recorded data."""

import hashlib
from collections.abc import Iterable
from typing import Literal

from backtrack_agent.datasets.build.records import BuildSettings, Split
from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.datasets.held_out import plain_goal, split_of_goal
from backtrack_agent.errors import InputError
from backtrack_agent.phone.seeds import SEEDS

HELD_OUT_APPS = ("Calendar", "Files")
HELD_OUT_TEMPLATES = ("group_contact", "mute_conversation", "restore_note", "snooze_length", "wish_for_product")

TemplateGroup = Literal["trained", "held_out_templates", "held_out_apps"]

_GIVEN: dict[str, Split] = {"train": "train", "val": "validation", "test": "test"}


def template_group(name: str, apps: Iterable[str]) -> TemplateGroup:
    if not set(apps).isdisjoint(HELD_OUT_APPS):
        return "held_out_apps"
    return "held_out_templates" if name in HELD_OUT_TEMPLATES else "trained"


def template_names(group: TemplateGroup, varied: bool = False) -> tuple[str, ...]:
    from backtrack_agent.phone.tasks import TEMPLATES, VARIED

    return tuple(t.name for t in (VARIED if varied else TEMPLATES) if template_group(t.family, t.apps) == group)


def instance_seed(split: Split, seed: int, index: int) -> int:
    """The phone's seed for the `index`th instance of a data set or an evaluation that has this `seed`."""
    seeds = SEEDS[split]
    return seeds[(seed * 1_000_003 + index) % len(seeds)]


class Splitter:
    """Splits recorded episodes, a tenth each for validation and test.

    With `auto`, splits that the data already has are kept, since published figures rest on them. Otherwise no goal is
    on both sides, and with `app` no app is.
    """

    def __init__(self, episodes: Iterable[Episode], settings: BuildSettings, lends: bool = True) -> None:
        """With `lends`, data that has its own splits but none for validation gives some training goals for that."""
        known = {(plain_goal(episode.goal), _app(episode), episode.split) for episode in episodes}
        self._seed, self._lends = settings.seed, lends
        self._by_app = settings.split_by == "app" or bool(settings.test_apps)
        self._given = {split for *_, split in known if split and settings.split_by == "auto" and not self._by_app}
        self._apps = self._split_apps({app for _, app, _ in known}, settings.test_apps) if self._by_app else {}
        apart = self._by_app and not settings.shared_goals
        self._held_out = {(goal, self._apps[app]) for goal, app, _ in known} if apart else set()

    def split_of(self, episode: Episode) -> Split | None:
        """None if its goal also belongs to an app that is held out further."""
        goal = plain_goal(episode.goal)
        if self._by_app:
            split = self._apps[_app(episode)]
            later = {"train": ("validation", "test"), "validation": ("test",), "test": ()}[split]
            return None if any((goal, other) in self._held_out for other in later) else split
        drawn = split_of_goal(episode.goal)
        if episode.split not in self._given:
            return _GIVEN[drawn]
        lends = self._lends and episode.split == "train" and "val" not in self._given and drawn == "val"
        return "validation" if lends else _GIVEN[episode.split]

    def _split_apps(self, apps: set[str], test_apps: tuple[str, ...]) -> dict[str, Split]:
        if unknown := set(test_apps) - apps:
            raise InputError(f"The data has no app {min(unknown)}. Use one of: {', '.join(sorted(apps)[:20])}.")
        order = sorted(apps - set(test_apps), key=self._draw)
        tenth = max(1, round(len(apps) / 10))
        test, rest = (test_apps, order) if test_apps else (tuple(order[:tenth]), order[tenth:])
        if len(rest) <= tenth:
            raise InputError(f"{len(apps)} apps are too few for three splits. Use --split-by task.")
        return {app: "test" if app in test else "validation" if app in rest[:tenth] else "train" for app in apps}

    def _draw(self, text: str) -> int:
        return int(hashlib.sha256(f"{self._seed} {text}".encode("utf-8", "replace")).hexdigest(), 16)


def _app(episode: Episode) -> str:
    return episode.app or episode.subset
