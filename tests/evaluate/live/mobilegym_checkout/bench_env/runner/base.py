from types import SimpleNamespace


def ExecutionResult(steps, trace, runtime_s, finished, truncated, agent_answer):
    return SimpleNamespace(agent_answer=agent_answer)


class Controller:
    @staticmethod
    async def setup(env, task, eval_mode):
        await env.reset(app_ids=task.apps)
        await env.page.evaluate("(app) => __OS__.openApp(app)", task.apps[0])
        await task.prepare(env)
        return await env.get_observation(), {}


class Evaluator:
    def __init__(self, judge_mode, eval_mode):
        pass

    async def evaluate(self, task, first, last, run):
        before, after = first.state["apps"], last.state["apps"]
        checks = task.checks(after, run.agent_answer)
        changes = [{"field": f"apps.{app}"} for app in after if app not in task.apps and after[app] != before[app]]
        met = all(checks.values())
        return SimpleNamespace(
            success=met,
            passed=met and not changes,
            progress=sum(checks.values()) / len(checks),
            issues=[{"field": field, "passed": passed} for field, passed in checks.items()],
            warnings=changes,
            judge_error=None,
        )
