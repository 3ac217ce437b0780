"""Recording a run's events with what it has spent, and holding it to its limits."""

import time
from collections.abc import Callable

from backtrack_agent.agent.config import Limits
from backtrack_agent.agent.result import Stop
from backtrack_agent.agent.team import Team
from backtrack_agent.runs.events import Effort, Event
from backtrack_agent.runs.log import RunLog

Listener = Callable[[Event], None]


class Recorder:
    """A resumed run reports its effort from its first start, and gets its limits anew."""

    def __init__(self, log: RunLog, team: Team, listener: Listener | None, earlier: Effort) -> None:
        self.log = log
        self.count_actions: Callable[[], int] = lambda: 0
        self._team, self._listener, self._earlier = team, listener, earlier
        self._started, self._usage_at_start = time.monotonic(), team.usage

    @property
    def effort(self) -> Effort:
        usage, earlier = self._team.usage - self._usage_at_start, self._earlier
        return Effort(
            seconds=round(earlier.seconds + time.monotonic() - self._started, 3),
            actions=earlier.actions + self.count_actions(),
            model_calls=earlier.model_calls + usage.calls,
            prompt_tokens=earlier.prompt_tokens + usage.prompt_tokens,
            reply_tokens=earlier.reply_tokens + usage.reply_tokens,
            model_seconds=round(earlier.model_seconds + usage.seconds, 3),
        )

    def record(self, event: Event) -> None:
        event = event.model_copy(update={"effort": self.effort})
        self.log.write(event)
        if self._listener:
            self._listener(event)

    def check(self, limits: Limits) -> None:
        if time.monotonic() - self._started >= limits.seconds:
            raise Stop("step_limit", f"the limit of {limits.seconds:g} seconds was reached")
        if (self._team.usage - self._usage_at_start).calls >= limits.model_calls:
            raise Stop("step_limit", f"the limit of {limits.model_calls} model calls was reached")
