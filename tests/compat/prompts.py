"""What the three roles ask of a model along the expert's way through tasks of the virtual phone."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from zlib import crc32

from backtrack_agent import compare
from backtrack_agent.agent.generator import ModelGenerator
from backtrack_agent.agent.judger import ModelJudger
from backtrack_agent.agent.reflector import ModelReflector
from backtrack_agent.agent.roles import Attempt, Situation
from backtrack_agent.models.protocol import Reply, Usage
from backtrack_agent.models.spans import remember
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.tasks import start_task
from backtrack_agent.screen.actions import Finish, Tap, describe
from backtrack_agent.screen.candidates import candidates

STORED = Path(__file__).with_name("prompts-0.1.0.json.xz")
WORDINGS = {
    **{f"ranking-{version}": {"ranks": True, "prompt_version": version} for version in (1, 2, 3)},
    **{f"writing-{dialect}": {"ranks": False, "dialect": dialect} for dialect in ("native", "gui-owl-1.5")},
}


class Listener:
    """A model that notes what it is asked. Its ranking is arbitrary but fixed, with typing and finishing first."""

    name, threshold, usage = "listener", 0.5, Usage()

    def __init__(self, ranks, dialect="native", prompt_version=1):
        self.ranks, self.dialect, self.prompt_version, self.asked = ranks, dialect, prompt_version, []

    def write(self, prompt, max_tokens):
        self._note(prompt)
        call = '<tool_call>{"name": "mobile_use", "arguments": {"action": "wait", "time": 1}}</tool_call>'
        return Reply("wait" if self.dialect == "native" else call)

    def rank(self, prompt, choices):
        self._note(prompt, choices)
        weights = [1 + crc32(c.encode()) % 97 + 500 * c.startswith(("type", "finish")) for c in choices]
        return [weight / sum(weights) for weight in weights]

    def score(self, prompt):
        self._note(prompt)
        return 0.5

    def _note(self, prompt, choices=()):
        parts = [part if isinstance(part, str) else f"<picture {part.size}>" for part in prompt.parts]
        self.asked.append([prompt.role, prompt.wants, prompt.system, *parts, list(choices)])


@cache
def steps_of(template, seed=0):
    """For each step: the situation, the expert's attempt, and a tap that the expert would not make."""
    task, random, steps = start_task(template, seed), Random(template), []
    with DirectDevice(task.phone, snapshots=True) as device:
        now = Situation(task.goal, device.observe(), apps=tuple(app.name for app in device.apps()))

        def tried(action):
            if isinstance(action, Finish):
                return Attempt(action)
            device.act(action)
            return Attempt(action, outcome := device.observe(), compare(now.page, outcome))

        while True:
            rights = task.right_actions()
            taps = [a for a in candidates(now.page, ()) if isinstance(a, Tap)]
            others = [tap for tap in taps if describe(tap) not in map(describe, rights)]
            device.snapshots.save("before")
            wrong = tried(random.choice(others) if others else Finish())
            device.snapshots.load("before")
            device.observe()
            steps.append((now, right := tried(rights[0]), wrong))
            if right.outcome is None:
                return steps
            history, seen = (*now.history, right.action), remember(now.seen, now.page)
            now = replace(now, page=right.outcome, history=history, seen=seen)


def asked(wording, template):
    model = Listener(**WORDINGS[wording])
    generator, judger, reflector = ModelGenerator(model), ModelJudger(model), ModelReflector(model)
    for number, (now, right, wrong) in enumerate(steps_of(template)):
        rejected = replace(now, attempts=(replace(wrong, score=0.1, objection="it does not help"),))
        generator.propose(now)
        for attempt in (right, wrong, Attempt(Finish())):
            judger.judge(now, attempt)
        reflector.reflect(rejected)
        if number % 3 == 1:
            judger.irreversible(now, wrong.action)
            ModelJudger(model, outcome="paired").judge(now, right)
            ModelJudger(model, outcome="blind").judge(now, right)
            judger.judge(now, Attempt(wrong.action, now.page, simulated=True))
            generator.propose(replace(rejected, guidance="Look further down.", lessons=("One", "Two", "Call 555 0100")))
            generator.repair(replace(now, page=wrong.outcome or now.page, history=()), now.page, ("a page opened",))
    return model.asked
