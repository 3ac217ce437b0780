"""A live evaluation for CI: its runs as JUnit cases, and whether enough of them succeeded."""

from backtrack_agent.evaluate.live.results import TaskResult
from backtrack_agent.evaluate.live.summary import Summary
from backtrack_agent.junit import JUnitCase


def junit_suites(summary: Summary) -> dict[str, list[JUnitCase]]:
    """A suite an arm, and a case a task."""
    name = summary.settings["task list"]["name"]
    return {f"{name}, {arm}": [_case(r) for r in summary.results if r.arm == arm] for arm in summary.arms}


def _case(result: TaskResult) -> JUnitCase:
    return JUnitCase(
        result.task,
        ".".join(filter(None, (result.arm, result.group))),
        "passed" if result.passed else "error" if result.failure else "failure",
        "" if result.passed else result.what_went_wrong,
        result.effort.seconds,
        "\n".join(filter(None, (result.goal, result.run))),
    )


def shortfall(summary: Summary, least: float) -> str | None:
    """Why the headline arm is below a rate of success, if it is. A run that a device or a model lost counts as failed.

    The report's rate leaves those out, and by that rate a suite whose device died after one good run would pass.
    """
    runs = [r for r in summary.results if r.arm == summary.headline and not r.cannot_be_scored]
    passed = sum(run.passed for run in runs)
    if runs and passed / len(runs) >= least:
        return None
    return f"{passed} of {len(runs)} tasks succeeded, which is below --min-success {least:g}."
