"""Runs under random link drops, time-outs, damaged reads and bad model replies.

    python eval/faults.py [--runs 500] [--seed 0] [--json]

The agent drives the virtual phone through the real uiautomator2 client. The model is scripted: it gives the task
expert's action unless it draws a bad reply, and its judger accepts everything, so nothing but the agent's own
handling stands between a fault and a false `completed`. It exits with 1 if any of the failure counts is above 0.
"""

import tempfile
import threading
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from backtrack_agent import Agent, AgentConfig, InputError, ModelError, Page, ScriptedModel
from backtrack_agent.cli.output import JsonFlag, print_json, print_table, progress
from backtrack_agent.connection import connect_phone
from backtrack_agent.devices.android.link import Timeouts
from backtrack_agent.devices.protocol import App, Device
from backtrack_agent.evaluate.provenance import hardware, versions
from backtrack_agent.models.dialects.native import NATIVE
from backtrack_agent.models.protocol import Prompt, Reply
from backtrack_agent.phone.tasks import TEMPLATES, start_task
from backtrack_agent.phone.tasks.instance import TaskInstance
from backtrack_agent.phone.wire.device import VirtualDevice
from backtrack_agent.phone.wire.faults import Fault, WireFaults
from backtrack_agent.runs.events import Ended
from backtrack_agent.runs.log import read_events
from backtrack_agent.screen.actions import DeviceAction

RATES: dict[Fault, float] = {
    "drop_before_input": 0.02, "drop_after_input": 0.04, "hang_before_input": 0.01, "hang_after_input": 0.02,
    "dead_object_after_input": 0.02, "drop_on_read": 0.005, "hang_on_read": 0.001, "dead_object_on_read": 0.005,
    "truncated_capture": 0.01, "null_capture": 0.01, "empty_dump": 0.005, "null_dump": 0.005, "killed_dump": 0.005,
    "cut_dump": 0.005,
}  # fmt: skip
BAD_REPLY_RATE, MODEL_FAILURE_RATE = 0.12, 0.003
BAD_REPLIES = (
    Reply(""),
    Reply("null"),
    Reply("Action: finish", truncated=True),
    Reply("I could finish now, but the task is not done."),
    Reply("<think>\nfinish\n</think>"),
    Reply('Action: tap "'),
    Reply('Action: tap "No such label"'),
    Reply("Action: tap at (1400, 20)"),
    Reply("\x00\ud800</tool_call>" * 50),
)
FAILURES = ("executed_twice", "irreversible_twice", "false_completed", "hangs", "tracebacks", "lost_logs")
_CALL_SECONDS, _HANG_SECONDS = 1.0, 600


class Watched(Device):
    """Notes which of the inputs that reached the phone belong to which call of the driver."""

    def __init__(self, device: VirtualDevice) -> None:
        self.name, self.kind, self.snapshots = device.name, device.kind, None
        self.page = Page((0, 0))
        self._device = device
        self._starts: list[int] = []

    def observe(self) -> Page:
        self.page = self._device.observe()
        return self.page

    def act(self, action: DeviceAction) -> None:
        self._starts.append(len(self._device.served.events))
        self._device.act(action)

    def restart(self, package: str) -> None:
        self._starts.append(len(self._device.served.events))
        self._device.restart(package)

    def apps(self) -> tuple[App, ...]:
        return self._device.apps()

    def close(self) -> None:
        self._device.close()

    def executed_twice(self) -> int:
        """No action is made of two equal inputs."""
        inputs = self._device.served.events
        calls = (inputs[start:end] for start, end in pairwise((*self._starts, len(inputs))))
        return sum(len(set(call)) < len(call) for call in calls)


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)
    statuses: Counter[str] = field(default_factory=Counter)


def unreliable_expert(task: TaskInstance, device: Watched, tally: Tally) -> ScriptedModel:
    draw = Random(f"replies {task.seed}")
    answer = "wait"

    def reply(prompt: Prompt) -> str | Reply:
        nonlocal answer
        # The reflector is asked before the undo, about a page that the expert is no longer on.
        if prompt.role == "generator":
            action = task.expert()
            answer = "give up" if action is None else NATIVE.write(action, device.page)
        if draw.random() < MODEL_FAILURE_RATE:
            tally.faults["model_unreachable"] += 1
            raise ModelError("The server did not answer.")
        if draw.random() < BAD_REPLY_RATE:
            tally.faults["bad_reply"] += 1
            return draw.choice(BAD_REPLIES)
        return answer

    return ScriptedModel(reply)


def one_run(name: str, seed: int, folder: Path, tally: Tally) -> None:
    task, faults = start_task(name, seed), WireFaults(seed=seed)
    with Watched(connect_phone(task.phone, faults=faults, timeouts=Timeouts(call=_CALL_SECONDS))) as device:
        faults.rates = dict(RATES)
        result = Agent(device, unreliable_expert(task, device, tally), AgentConfig()).run(task.goal, folder)
    success = task.check(result.answer).success
    if not success:
        progress(f"{name}, seed {seed}: {result.status}: {result.reason}", "dim")
    tally.faults.update(faults.happened)
    tally.statuses[result.status] += 1
    tally.counts.update(
        actions=result.effort.actions,
        successes=int(success),
        executed_twice=device.executed_twice(),
        # No task needs more than one send, payment or deletion.
        irreversible_twice=int(len(task.phone.irreversible) > 1),
        false_completed=int(result.status == "completed" and not success),
    )


def log_is_whole(folder: Path) -> bool:
    try:
        events = read_events(folder)
    except InputError:
        return False
    pages = [page for event in events if (page := getattr(event, "page", None))]
    files = [folder / name for page in pages for name in (page.tree, page.screenshot) if name]
    return isinstance(events[-1], Ended) and all(file.is_file() for file in files)


def guarded_run(name: str, seed: int) -> Tally:
    tally = Tally()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:

        def run() -> None:
            try:
                one_run(name, seed, Path(folder), tally)
            except Exception:
                tally.counts["tracebacks"] += 1
                traceback.print_exc()

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        thread.join(_HANG_SECONDS)
        tally.counts.update(hangs=int(thread.is_alive()), lost_logs=int(not log_is_whole(Path(folder))))
    return tally


def main(
    runs: Annotated[int, typer.Option(min=1, help="They take the task templates in turn.")] = 500,
    seed: Annotated[int, typer.Option(help="Of the first run. Each later run takes the next.")] = 0,
    workers: Annotated[int, typer.Option(min=1, help="Runs at a time. Much of a run is spent waiting.")] = 3,
    as_json: JsonFlag = False,
) -> None:
    total, failed = Tally(), []
    seeds = range(seed, seed + runs)
    names = [TEMPLATES[run_seed % len(TEMPLATES)].name for run_seed in seeds]
    tallies = ThreadPoolExecutor(workers).map(guarded_run, names, seeds)
    for name, run_seed, tally in zip(names, seeds, tallies, strict=True):
        for part in ("counts", "faults", "statuses"):
            getattr(total, part).update(getattr(tally, part))
        if wrong := [failure for failure in FAILURES if tally.counts[failure]]:
            failed.append({"task": name, "seed": run_seed, "failures": wrong})
        progress(" ".join((f"{run_seed - seed + 1}/{runs}", name, *tally.statuses, *wrong)))
    counts = {"runs": runs, **{name: total.counts[name] for name in ("actions", "successes", *FAILURES)}}
    if as_json:
        print_json(
            {
                "version": 1,
                "model": "scripted from the task expert, with bad replies; its judger accepts everything",
                "seed": seed,
                **counts,
                "failed_runs": failed,
                "statuses": dict(total.statuses.most_common()),
                "faults": dict(total.faults.most_common()),
                "rates": {**RATES, "bad_reply": BAD_REPLY_RATE, "model_unreachable": MODEL_FAILURE_RATE},
                "versions": versions(),
                "hardware": asdict(hardware()),
            }
        )
    else:
        print_table("Faults injected", ("Fault", "Times"), total.faults.most_common())
        print_table("With a model scripted from the expert", ("", "Count"), [*counts.items(), *total.statuses.items()])
    raise typer.Exit(1 if failed else 0)


if __name__ == "__main__":
    typer.run(main)
