"""A replay as JUnit cases: one a step, and one for the undo."""

from backtrack_agent.flows.replay import ReplayResult
from backtrack_agent.junit import JUnitCase


def junit_cases(result: ReplayResult, group: str) -> list[JUnitCase]:
    cases = []
    for step in result.steps:
        name = f"{step.number:03d} {step.words}"
        if step.status == "not_run":
            cases.append(JUnitCase(name, group, "skipped", "an earlier step did not fit"))
        elif step.status == "failed":
            is_fault = result.status in ("device_error", "model_error")
            cases.append(
                JUnitCase(name, group, "error" if is_fault else "failure", result.reason, step.seconds, result.diff)
            )
        else:
            output = "\n".join(filter(None, (step.remark, result.diff * (step.status == "repaired"))))
            cases.append(JUnitCase(name, group, seconds=step.seconds, output=output))
    if undone := result.undone:
        words = f"{undone.status}: {'; '.join(undone.remaining or undone.evidence)}"
        cases.append(JUnitCase("undo", group, "passed" if undone.status == "restored" else "failure", words))
    return cases
