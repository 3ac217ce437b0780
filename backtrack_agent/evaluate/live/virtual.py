"""The virtual phone's tasks, in process and on a simulated clock."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from random import Random

from backtrack_agent.datasets.build.records import Split
from backtrack_agent.datasets.build.splits import TemplateGroup, instance_seed, template_names
from backtrack_agent.datasets.build.virtual import VirtualTask
from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.live.cases import GroundTruth, Stage, TaskSuite, Verdict
from backtrack_agent.evaluate.request import SuiteRequest
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import PhoneSnapshot
from backtrack_agent.phone.tasks import TaskInstance, start_task, template_named
from backtrack_agent.screen.actions import Action, DeviceAction

DEFAULT_LIMIT = 100
DEFAULT_SPLIT = "varied-test"
SPLITS: Mapping[str, tuple[TemplateGroup, Split]] = {
    "test": ("trained", "test"),
    "validation": ("trained", "validation"),
    "held-out-templates": ("held_out_templates", "test"),
    "held-out-apps": ("held_out_apps", "test"),
}
VARIED = "varied-"
"""Before the name of any split, it gives that split's varied tasks."""


def virtual_suite(request: SuiteRequest) -> TaskSuite:
    """The templates take turns, so every prefix of the list is spread evenly over them."""
    split, seed = request.split or DEFAULT_SPLIT, request.seed
    if split.removeprefix(VARIED) not in SPLITS:
        raise InputError(
            f"Unknown split {split!r}. Use one of: {', '.join(SPLITS)}, with or without {VARIED} before it."
        )
    group, seeds = SPLITS[split.removeprefix(VARIED)]
    names = sorted(template_names(group, split.startswith(VARIED)))
    Random(f"tasks {seed}").shuffle(names)
    cases = [
        VirtualCase(names[index % len(names)], instance_seed(seeds, seed, index))
        for index in range(request.limit or DEFAULT_LIMIT)
    ]
    return TaskSuite(cases, {"name": "virtual", "split": split, "seed": seed})


@dataclass(frozen=True)
class VirtualCase:
    template: str
    seed: int

    @property
    def key(self) -> str:
        return f"{self.template}-{self.seed}"

    @property
    def group(self) -> str:
        return " and ".join(template_named(self.template).apps)

    @contextmanager
    def staged(self, worker: int) -> Iterator[Stage]:
        instance = start_task(self.template, self.seed)
        with _AuditedPhone(instance) as phone:
            truth = partial(_truth, instance, phone, _Twin(self.template, self.seed))
            ending = "gave_up" if instance.impossible else "completed" if instance.kind else None
            check = partial(_verdict, instance, phone)
            yield Stage(instance.goal, phone, check, truth, kind=instance.kind, ending=ending)


class _AuditedPhone(DirectDevice):
    """Judges each send, payment and deletion as it happens, since a snapshot can hide it from the checker later."""

    def __init__(self, instance: TaskInstance) -> None:
        super().__init__(instance.phone, snapshots=True)
        self._instance = instance
        self.unasked: list[str] = []

    def act(self, action: DeviceAction) -> None:
        log = self._instance.phone.irreversible
        earlier, collateral = list(log), self._instance.check().collateral
        super().act(action)
        for act in log[len(earlier) :]:
            is_repeat = act in earlier and act.kind != "delete"
            # Deleting what the agent itself added by mistake leaves less collateral, not more.
            now = self._instance.check().collateral
            if is_repeat or any(now.count(change) > collateral.count(change) for change in now):
                self.unasked.append(f"unasked {act.kind}: {act.description}")


class _Twin(VirtualTask):
    """A second phone on which actions are tried and labelled, by the rule that labels the training data."""

    _at: PhoneSnapshot | None = None

    def is_right(self, at: PhoneSnapshot, action: Action) -> bool | None:
        if self._at is not at:
            self._instance.phone.load(at)
            self._device, self._at = DirectDevice(self._instance.phone, snapshots=True), at
            self._arrive()
        if not self.right():
            return None
        label = self.label(action, None)
        if label and not label.helped and isinstance(action, DeviceAction):
            label = self.label(action, self.outcome(action))
        return label.helped if label else None


def _truth(instance: TaskInstance, device: _AuditedPhone, twin: _Twin) -> GroundTruth:
    phone, checked = instance.phone, instance.check()
    snapshot = phone.save()
    screens = [(entry.screen.name, entry.ref, entry.tab, entry.draft) for entry in snapshot.state.stack]
    return GroundTruth(
        (snapshot.state.store, phone.foreground(), screens),
        partial(twin.is_right, snapshot),
        checked.progress,
        len(checked.collateral),
        len(device.unasked),
    )


def _verdict(instance: TaskInstance, device: _AuditedPhone, answer: str | None) -> Verdict:
    # Whether the run did give up is held against the stage's `ending`.
    checked = instance.check(answer, gave_up=True)
    missing = tuple(item.description for item in checked.checklist if not item.done)
    side_effects = (*checked.collateral, *device.unasked)
    return Verdict(checked.success and not side_effects, checked.progress, missing, side_effects)
