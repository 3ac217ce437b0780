"""Setting one task up and judging it, by MobileGym's own code on our tab."""

import asyncio
from collections.abc import Coroutine
from dataclasses import replace
from typing import Any

from backtrack_agent.devices.browser.mobilegym import MobileGymDevice
from backtrack_agent.errors import DeviceError
from backtrack_agent.evaluate.failures import JudgeFailed, SetupFailed
from backtrack_agent.evaluate.live.cases import Verdict
from backtrack_agent.evaluate.mobilegym.bench_checkout import Checkout, one_line

ANSWER_MODE = "grounded"
"""MobileGym's default: a question is answered in its Answer Sheet app."""
_SECONDS = 120.0


class TaskOnPhone:
    """Making one resets the phone and sets the task up on it."""

    def __init__(self, checkout: Checkout, task: Any, device: MobileGymDevice) -> None:
        self._runner, self._task, self._device = checkout.runner, task, device
        self._env = _environment(checkout, device)
        device.reset()
        try:
            self._first, _ = self._on_page(self._runner.Controller.setup(self._env, task, eval_mode=ANSWER_MODE))
            self.goal: str = task.description
        except DeviceError:
            raise
        except Exception as error:
            # The task is at fault only if the simulator still answers.
            device.simulator.state()
            raise SetupFailed(one_line(error)) from error
        device.start_afresh()

    def verdict(self, answer: str | None) -> Verdict:
        self._device.tab.answer_alert(accept=False)
        try:
            last = self._on_page(self._look())
        except RuntimeError as error:
            raise DeviceError(f"MobileGym gave no state ({one_line(error)}). Check that it is served.") from error
        judged = self._judge(last, answer)
        unmet = (issue for issue in judged.issues if not issue.get("passed"))
        return Verdict(
            judged.passed,
            judged.progress,
            tuple(str(issue.get("field") or issue.get("reason")) for issue in unmet),
            tuple(sorted(str(change["field"]) for change in judged.warnings)),
            goal_met=judged.success,
        )

    async def _look(self) -> Any:
        seen = await self._env.get_observation()
        return replace(seen, state=await self._env.get_state(required_apps=list(self._task.apps) or None))

    def _judge(self, last: Any, answer: str | None) -> Any:
        # A judge of state reads nothing of a run but its answer.
        run = self._runner.ExecutionResult(0, [], 0.0, finished=True, truncated=False, agent_answer=answer)
        evaluator = self._runner.Evaluator(judge_mode="state", eval_mode=ANSWER_MODE)
        try:
            judged = asyncio.run(evaluator.evaluate(self._task, self._first, last, run))
        except Exception as error:
            raise JudgeFailed(one_line(error)) from error
        if judged.judge_error:
            raise JudgeFailed(" ".join(judged.judge_error.split()))
        return judged

    def _on_page(self, work: Coroutine[Any, Any, Any]) -> Any:
        """An exception of the checkout's code comes out as it is. The tab would take a script's for its own failure."""

        async def outcome() -> Any:
            return (await asyncio.gather(work, return_exceptions=True))[0]

        if isinstance(result := self._device.tab.run(outcome(), _SECONDS), BaseException):
            raise result
        return result


def _environment(checkout: Checkout, device: MobileGymDevice) -> Any:
    """MobileGym's own environment, on our page in place of a browser of its own."""

    class OnOurPage(checkout.env.MobileGymEnv):  # type: ignore[misc, name-defined]
        page = device.tab.page

        async def reset(self, app_ids: list[str] | None = None) -> None:
            """The device has been reset already. Doing it again would lose the phone's language."""
            await self.wait_ready(app_ids)

    return OnOurPage(url=device.simulator.url, verbose=False)
