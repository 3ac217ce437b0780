"""What checking adds to a step with a served model. The server is a mock on loopback, scripted by the task's expert."""

import json
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from backtrack_agent import Agent, AgentConfig, Page
from backtrack_agent.agent.config import ablated
from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.live.virtual import VirtualCase
from backtrack_agent.models.dialects.native import NATIVE
from backtrack_agent.models.served.model import ServedModel
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.tasks import TaskInstance, start_task
from backtrack_agent.runs.events import Event
from backtrack_agent.screen.candidates import aim
from eval.timing.ratios import Figures, tasks

ACTION_SECONDS, VERDICT_SECONDS = 1.5, 0.4
# They sleep nearly all the time.
_TASKS_AT_A_TIME = 3


def measure(seed: int, count: int, pace: float = 1.0) -> Figures:
    """Wall time and calls are totals over all steps. Medians would hide the steps that ask about risk."""

    def both(case: VirtualCase) -> tuple[Counter[str], Counter[str]]:
        return _run(case, "full", pace), _run(case, "generator", pace)

    with ThreadPoolExecutor(_TASKS_AT_A_TIME) as pool:
        checked, alone = (sum(side, Counter[str]()) for side in zip(*pool.map(both, tasks(seed, count)), strict=True))
    steps = checked["steps"]
    ours, theirs = (side["milliseconds"] / side["steps"] / 1000 for side in (checked, alone))
    return {
        "served_over_generator": ours / theirs,
        "served_over_generator.ours_s": ours,
        "served_over_generator.baseline_s": theirs,
        "served_over_generator.samples": steps,
        "served_calls": (checked["action"] + checked["verdict"] + checked["risk"]) / steps,
        **{f"served_calls.{kind}": checked[kind] / steps for kind in ("action", "verdict", "risk")},
    }


def _run(case: VirtualCase, arm: str, pace: float) -> Counter[str]:
    task, counts, times = start_task(case.template, case.seed), Counter[str](), []

    def note(event: Event) -> None:
        if event.type in ("step", "ended"):
            times.append(time.perf_counter())

    with (
        _mock(task, counts, pace) as url,
        closing(ServedModel("mock", url, api_key_env="BACKTRACK_NO_KEY")) as model,
        tempfile.TemporaryDirectory() as folder,
    ):
        config = ablated(AgentConfig(), arm)
        result = Agent(DirectDevice(task.phone), model, config, on_event=note).run(task.goal, folder)
    if result.backtracks or not task.check(result.answer).success:
        raise InputError(f"The expert did not get through {case.key} ({result.reason}). Choose another --seed.")
    counts.update(steps=result.steps, milliseconds=round(1000 * (times[-1] - times[0])))
    return counts


@contextmanager
def _mock(task: TaskInstance, counts: Counter[str], pace: float) -> Iterator[str]:
    """It says yes to every verdict and no to every question about risk."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            began, request = time.perf_counter(), json.loads(self.rfile.read(int(self.headers["content-length"])))
            is_risk = "cannot be taken back" in request["messages"][-1]["content"][-1]["text"]
            kind = "risk" if is_risk else "verdict" if request.get("logprobs") else "action"
            counts[kind] += 1
            words = {"risk": "no", "verdict": "yes"}.get(kind) or _next_action(task)
            body = json.dumps({"choices": [{"message": {"content": words}, "finish_reason": "stop"}]}).encode()
            seconds = pace * (ACTION_SECONDS if kind == "action" else VERDICT_SECONDS)
            time.sleep(max(0, began + seconds - time.perf_counter()))
            self.send_response(200)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *arguments: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


def _next_action(task: TaskInstance) -> str:
    page, action = Page.from_xml(task.phone.dump()), task.expert()
    return NATIVE.write(aim(action, page), page) if action else "give up"
