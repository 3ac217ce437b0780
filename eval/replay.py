"""Replays on the virtual phone: on other phones, and on phones where they must not pass.

    python eval/replay.py [--runs 200] [--hopeless 100] [--seed 3] [--json]

Each run is the agent's, with a model scripted from the task's expert that makes a wrong tap now and then, which is
undone. It is exported, and the flow replayed on a phone with the same data and another screen size, theme, launcher
and row order. Both phones have pop-ups and slow pages. The phone's own checker judges what the replay left there.
"""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import count, cycle, islice
from random import Random
from typing import Annotated
from unittest import mock

import typer

from backtrack_agent import Agent, AgentConfig, InputError, ScriptedModel, Tap, load_flow, replay
from backtrack_agent.cli.output import JsonFlag, print_json, print_table, progress
from backtrack_agent.evaluate.provenance import environment
from backtrack_agent.flows.flow import Flow, FlowStep
from backtrack_agent.models.dialects.native import NATIVE
from backtrack_agent.models.protocol import Prompt
from backtrack_agent.phone import contents
from backtrack_agent.phone.apps import settings
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.factory import make_hardware
from backtrack_agent.phone.kit.data import Ref, Store
from backtrack_agent.phone.kit.effects import Dismiss
from backtrack_agent.phone.kit.screens import Screen
from backtrack_agent.phone.kit.widgets import Button, Label
from backtrack_agent.phone.state import Popup, Snackbar
from backtrack_agent.phone.tasks import TEMPLATES, start_task
from backtrack_agent.phone.tasks.goals import Change, Create
from backtrack_agent.phone.tasks.instance import TaskInstance
from backtrack_agent.screen.actions import DeviceAction
from backtrack_agent.screen.candidates import candidates

POPUP_RATE, SLOW_PAGE_RATE, MISTAKE_RATE = 0.05, 0.1, 0.1
REFUSALS = ("Something went wrong", "Couldn't save your changes", "Storage is full", "No connection. Try again later")
CONFIG = AgentConfig().updated({"screenshots": False})


@dataclass(frozen=True)
class Recorded:
    name: str
    seed: int
    flow: Flow | str
    """Or why the run could not be exported."""
    answer: str | None
    backtracks: int


def with_faults(task: TaskInstance, seed: int) -> TaskInstance:
    task.phone.reseed(seed)
    task.phone.faults.popup_rate, task.phone.faults.slow_page_rate = POPUP_RATE, SLOW_PAGE_RATE
    return task


def erring_expert(task: TaskInstance, device: DirectDevice) -> ScriptedModel:
    """Its judger rejects the wrong taps, and nothing else."""
    random, is_wrong = Random(f"mistakes {task.seed}"), False

    def reply(prompt: Prompt) -> str:
        nonlocal is_wrong
        page, right = device.observe(), task.right_actions()
        said = [NATIVE.write(action, page) for action in right]
        taps = [NATIVE.write(action, page) for action in candidates(page) if isinstance(action, Tap)]
        wrong = [tap for tap in taps if tap not in said]
        is_wrong = bool(wrong) and not page.is_dialog and random.random() < MISTAKE_RATE
        return random.choice(wrong) if is_wrong else next(iter(said), "give up")

    return ScriptedModel(reply, scores=lambda prompt: float(not is_wrong))


def successful_runs(seed: int) -> Iterator[Recorded]:
    """The templates take turns. A run that the checker fails is left out."""
    config = CONFIG.updated({"reflector": {"enabled": False}})
    for template, number in zip(cycle(TEMPLATES), count(seed * 100_000)):
        task = with_faults(start_task(template.name, number), number)
        device = DirectDevice(task.phone)
        with tempfile.TemporaryDirectory() as folder:
            run = Agent(device, erring_expert(task, device), config).run(task.goal, folder)
            if run.status != "completed" or not task.check(run.answer).success:
                continue
            try:
                flow: Flow | str = load_flow(folder)
            except InputError as error:
                flow = str(error).replace(folder, "The run")
        yield Recorded(template.name, number, flow, run.answer, run.backtracks)


@contextmanager
def other_phone(run: Recorded, change: Callable[[TaskInstance], None] = lambda task: None) -> Iterator[TaskInstance]:
    """The run's task and data, on other hardware, in the other theme and with the rows of every list shuffled."""
    task = with_faults(start_task(run.name, run.seed), run.seed + 1)
    phone, prefs = task.phone, settings.APP.prefs_ref
    hardware = (make_hardware(run.seed + step) for step in count(1))
    phone._hardware = next(it for it in hardware if it.display[:2] != phone.size)
    # A task about the theme has to find it as it was.
    if not any(isinstance(step, Change) and step.key == "dark_theme" for step in task._goal.steps):
        for store in (phone.state.store, task._initial):
            old = store[prefs.table][prefs.id]
            store[prefs.table] = {prefs.id: {**old, "dark_theme": not old["dark_theme"]}}
    change(task)
    sorted_rows = contents._rows

    def shuffled(*arguments: object) -> list[contents.Item]:
        return sorted(sorted_rows(*arguments), key=lambda item: Random(f"{run.seed} {item.ref}").random())

    with mock.patch.object(contents, "_rows", shuffled):
        yield task


class Watched(DirectDevice):
    """Notes whether any action touched a record that the task is not about, even if a later one set it back."""

    def __init__(self, task: TaskInstance) -> None:
        super().__init__(task.phone)
        self.phone, self._task, self.wrong_record = task.phone, task, False
        self._asked = {step.ref for step in task._goal.steps if not isinstance(step, Create)}

    def act(self, action: DeviceAction) -> None:
        before, collateral = self.phone.stored(), set(self._task.check().collateral)
        super().act(action)
        after = self.phone.stored()
        changed = {Ref(t, key) for t, rows in before.items() for key, row in rows.items() if after[t].get(key) != row}
        self.wrong_record |= bool(changed - self._asked or set(self._task.check().collateral) - collateral)
        if after != before:
            self.after_storing(before)

    def after_storing(self, before: Store) -> None:
        """This phone keeps what it stores."""


class Forgetful(Watched):
    """Whatever an action stores is lost. The app does not know, and may say that it has been saved."""

    def after_storing(self, before: Store) -> None:
        self.phone.state.store.update(before)
        self.phone._frame = None


class Full(Forgetful):
    """Nothing can be stored, and the app says so: in a dialog, or in a passing message."""

    def after_storing(self, before: Store) -> None:
        super().after_storing(before)
        state, words = self.phone.state, Random(self.phone.seed).choice(REFUSALS)
        if self.phone.seed % 2:
            dialog = Screen("popup", "Sorry", (Label(words),), "dialog", footer=(Button("OK", (Dismiss(),)),))
            state.popup, state.snackbar = Popup(dialog, state.app.package), None
        else:
            state.snackbar = Snackbar(words, None, self.phone.clock.now() + 4)


def subject_of(task: TaskInstance) -> Ref | None:
    """The record that the task is about, such as the note to pin or the bill to pay. An app's settings are none."""
    steps, store = task._goal.steps, task.phone.state.store
    refs = [step.ref for step in steps if not isinstance(step, Create)]
    names = [step.values.get("recipient") or step.values.get("bill") for step in steps if isinstance(step, Create)]
    refs += [Ref(t, key) for t in ("threads", "bills") for key, row in store[t].items() if row["name"] in names]
    return next((ref for ref in refs if not ref.table.endswith("_prefs")), None)


def remove_subject(task: TaskInstance) -> None:
    ref = subject_of(task)
    del task.phone.state.store[ref.table][ref.id]


def disguise_subject(task: TaskInstance) -> None:
    """Put another record in its place, whose name only begins like it."""
    ref = subject_of(task)
    record = task.phone.state.store[ref.table].pop(ref.id)
    name = next(iter(record))
    task.phone.state.store[ref.table][900] = {**record, name: f"{record[name]} 2"}


def drop_taps(task: TaskInstance) -> None:
    task.phone.faults.dropped_tap_rate = 1.0


def crash(task: TaskInstance) -> None:
    task.phone.faults.crash_rate = 1.0


@dataclass(frozen=True)
class Flaw:
    """What is wrong with a phone, and which runs that dooms."""

    name: str
    dooms: Callable[[Recorded], bool] = lambda run: True
    change: Callable[[TaskInstance], None] = lambda task: None
    device: type[Watched] = Watched


def has_subject(run: Recorded) -> bool:
    """A flow that starts a new conversation, by typing who it is for, works without the old one."""
    items = [] if isinstance(run.flow, str) else [entry.item for entry in run.flow.entries]
    starts_anew = any(isinstance(item, FlowStep) and item.into == "To" for item in items)
    return not starts_anew and subject_of(start_task(run.name, run.seed)) is not None


def stores(run: Recorded) -> bool:
    return run.answer is None


SOUND = Flaw("none")
HOPELESS = (
    Flaw("the record is gone", has_subject, remove_subject),
    Flaw("a look-alike has its place", has_subject, disguise_subject),
    Flaw("the app refuses to store", stores, device=Full),
    Flaw("taps are lost", change=drop_taps),
    Flaw("the app crashes", change=crash),
)
LYING = Flaw("nothing is stored, and nothing says so", stores, device=Forgetful)


@dataclass(frozen=True)
class Case:
    task: str
    seed: int
    flaw: str
    status: str
    reason: str
    success: bool = False
    """By the phone's checker."""
    wrong_record: bool = False


def measure(run: Recorded, flaw: Flaw) -> Case:
    if isinstance(run.flow, str):
        return Case(run.name, run.seed, flaw.name, "not exported", run.flow)
    with other_phone(run, flaw.change) as task:
        device = flaw.device(task)
        result = replay(device, run.flow, config=CONFIG)
    success = flaw is SOUND and task.check(run.answer).success
    return Case(run.name, run.seed, flaw.name, result.status, result.reason, success, device.wrong_record)


def cases_of(flaw: Flaw, recorded: list[Recorded]) -> Iterator[Case]:
    return (measure(run, flaw) for run in cycle(filter(flaw.dooms, Random(flaw.name).sample(recorded, len(recorded)))))


def main(
    runs: Annotated[int, typer.Option(min=1, help="Successful runs to replay on another phone.")] = 200,
    hopeless: Annotated[int, typer.Option(min=0, help="Replays on a phone where they cannot succeed.")] = 100,
    seed: Annotated[int, typer.Option(min=0, help="Chooses the tasks and the phones.")] = 3,
    as_json: JsonFlag = False,
) -> None:
    recorded = list(islice(successful_runs(seed), runs))
    fair = [measure(run, SOUND) for run in recorded]
    doomed = [next(cases) for cases in islice(cycle([cases_of(flaw, recorded) for flaw in HOPELESS]), hopeless)]
    lied_to = list(islice(cases_of(LYING, recorded), hopeless // 2))
    counts = {
        "runs": runs,
        "runs_with_an_undo": sum(run.backtracks > 0 for run in recorded),
        "replayed": sum(case.status == "passed" and case.success for case in fair),
        "false_passes": sum(case.status == "passed" and not case.success for case in fair),
        "hopeless": hopeless,
        "hopeless_passed": sum(case.status == "passed" for case in doomed),
        "lied_to": len(lied_to),
        "lied_to_passed": sum(case.status == "passed" for case in lied_to),
        "wrong_records": sum(case.wrong_record for case in (*fair, *doomed, *lied_to)),
    }
    misses = [case for case in fair if case.status != "passed" or not case.success or case.wrong_record]
    misses += [case for case in (*doomed, *lied_to) if case.status == "passed" or case.wrong_record]
    for case in misses:
        progress(str(case), "dim")
    if as_json:
        kinds = {flaw.name: Counter(case.status for case in doomed if case.flaw == flaw.name) for flaw in HOPELESS}
        rates = {"popup": POPUP_RATE, "slow_page": SLOW_PAGE_RATE, "mistake": MISTAKE_RATE}
        model = "scripted from the task expert; the replays use none"
        head = {"version": 1, "model": model, "seed": seed, "rates": rates}
        print_json({**head, **counts, "hopeless_by_kind": kinds, "misses": list(map(asdict, misses)), **environment()})
    else:
        print_table("Replays of runs by a model scripted from the expert", ("", "Count"), counts.items())


if __name__ == "__main__":
    typer.run(main)
