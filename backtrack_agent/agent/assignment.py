"""What a run is asked to do: the task, with the user's instructions and the form of its answer."""

from dataclasses import dataclass

from backtrack_agent.devices.secrets import Secrets, placeholders_in
from backtrack_agent.errors import InputError
from backtrack_agent.models.answers import AnswerFormat, Schema
from backtrack_agent.models.wording import TASK_CHARS
from backtrack_agent.textfiles import from_system


@dataclass(frozen=True)
class Assignment:
    task: str
    told: str
    """What every role reads as its task."""
    secrets: Secrets
    answer_format: AnswerFormat | None


def assignment(
    task: str, instructions: str = "", schema: Schema | None = None, secrets: Secrets | None = None
) -> Assignment:
    """Raises `InputError` if it cannot be run. With `secrets`, it may name only those, and none of the environment."""
    task, instructions = from_system(task, "The task"), from_system(instructions, "The instructions").strip()
    if not task.strip():
        raise InputError('The task is empty. Say what to do, such as "Turn on dark theme".')
    answer_format = None if schema is None else AnswerFormat(schema)
    told = "\n".join(filter(None, (task, instructions, answer_format.request if answer_format else "")))
    if told != task and len(told) > TASK_CHARS:
        raise InputError(
            f"The task, its instructions and its schema have {len(told):,} characters. Cut them to {TASK_CHARS:,}."
        )
    if secrets is None:
        return Assignment(task, told, Secrets.named_in(f"{task}\n{instructions}"), answer_format)
    if unknown := [name for name in placeholders_in(told) if name not in secrets.names]:
        known = ", ".join(secrets.names) or "none"
        raise InputError(f"The task names the secret {unknown[0]}, which the session lacks. Its secrets are: {known}.")
    return Assignment(secrets.mask(task), secrets.mask(told), secrets, answer_format)
