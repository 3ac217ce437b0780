"""Labelling actions on the virtual phone. Every action is really executed, and its expert gives the labels."""

from collections.abc import Iterator
from functools import partial
from random import Random

from backtrack_agent.datasets.build import splits
from backtrack_agent.datasets.build.labelling import ActionLabel, EpisodeToBuild
from backtrack_agent.datasets.build.records import SPLITS, BuildSettings
from backtrack_agent.errors import ActionRefused, InputError
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.tasks import start_task
from backtrack_agent.screen.actions import Action, DeviceAction, Finish, Tap, TypeText, same_action
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page

_EPISODES = {"train": 400, "validation": 40, "test": 40}
_FAVORED_TURNS = 8


def virtual_episodes(settings: BuildSettings) -> Iterator[EpisodeToBuild]:
    """Training and validation take turns through the trained templates. The test split has all of them."""
    if settings.split_by != "auto" or settings.test_apps:
        raise InputError("The virtual phone has fixed splits. Leave out --split-by and --test-app.")
    trained = splits.template_names("trained", settings.varied)
    if unknown := set(settings.favored) - set(trained):
        raise InputError(f"--favor {min(unknown)} is no template of the training split. Use: {', '.join(trained)}.")
    return _in_splits(settings)


def _in_splits(settings: BuildSettings) -> Iterator[EpisodeToBuild]:
    named = partial(splits.template_names, varied=settings.varied)
    trained = named("trained")
    every = (*trained, *named("held_out_templates"), *named("held_out_apps"))
    for split in SPLITS:
        names = list(every if split == "test" else (*trained, *settings.favored * (_FAVORED_TURNS - 1)))
        Random(f"{settings.seed} {split}").shuffle(names)
        most = settings.most_episodes(split)
        for index in range(_EPISODES[split] if most is None else most):
            name, seed = names[index % len(names)], splits.instance_seed(split, settings.seed, index)
            hidden = () if split == "test" else splits.HELD_OUT_APPS
            yield EpisodeToBuild(f"{name} {seed}", split, name, partial(VirtualTask, name, seed, hidden))


class VirtualTask:
    branches = True

    def __init__(self, template: str, seed: int, hidden_apps: tuple[str, ...] = ()) -> None:
        """An action that opens one of `hidden_apps` gets no label, so that not even a mistake shows them."""
        self._instance = start_task(template, seed)
        self._device = DirectDevice(self._instance.phone, snapshots=True)
        self.task = self._instance.goal
        self.apps = tuple(app.name for app in self._device.apps())
        self._hidden = {app.package for app in self._device.apps() if app.name in hidden_apps}
        self._arrive()

    def page(self) -> Page:
        return self._page

    def right(self) -> tuple[Action, ...]:
        return self._right

    def has_outcome(self, action: DeviceAction) -> bool:
        return True

    def outcome(self, action: DeviceAction) -> Page | None:
        if action not in self._outcomes:
            self._outcomes[action] = self._run(action)
            self._return()
        return self._outcomes[action]

    def label(self, action: Action, outcome: Page | None) -> ActionLabel | None:
        if outcome and outcome.package in self._hidden:
            return None
        if any(same_action(action, right) for right in self._right):
            return ActionLabel(True, "expert")
        if isinstance(action, Finish):
            # To finish before seeing that a goal is met already is a guess.
            has_looked = self._instance.kind != "met"
            succeeds = has_looked and not action.gave_up and self._instance.check(action.answer).success
            return ActionLabel(succeeds, "expert" if succeeds else "not_expert")
        if isinstance(action, Tap) and any(isinstance(r, TypeText) and r.target == action.target for r in self._right):
            # Tapping the field before typing into it is a spare step, but no mistake.
            return None
        if outcome is not None and isinstance(action, DeviceAction) and self._is_equivalent(action, outcome):
            return ActionLabel(True, "equivalent_page")
        return ActionLabel(False, "not_expert")

    def advance(self, action: DeviceAction) -> bool:
        page = self._run(action)
        if page is None or not self._instance.right_actions():
            self._return()
            return False
        # The page that was judged is kept, so that the judger's prefix is the next step's in training too.
        judged = self._outcomes.get(action)
        self._arrive(judged if judged and compare(judged, page).same else page)
        return True

    def _is_equivalent(self, action: DeviceAction, outcome: Page) -> bool:
        """Whether it gives the same page and stored data as a right action. Cancel and Save give the same page."""
        for right in self._right:
            if isinstance(right, DeviceAction) and (page := self.outcome(right)) and compare(page, outcome).same:
                return self._stored_after(action) == self._stored_after(right)
        return False

    def _stored_after(self, action: DeviceAction) -> object:
        self._run(action)
        stored = self._instance.phone.stored()
        self._return()
        return stored

    def _arrive(self, page: Page | None = None) -> None:
        self._page = page or self._device.observe()
        self._right = tuple(self._instance.right_actions())
        self._outcomes: dict[DeviceAction, Page | None] = {}
        if self._device.snapshots:
            self._device.snapshots.save("here")

    def _run(self, action: DeviceAction) -> Page | None:
        try:
            self._device.act(action)
        except ActionRefused:
            return None
        return self._device.observe()

    def _return(self) -> None:
        if self._device.snapshots:
            self._device.snapshots.load("here")
        self._device.observe()
