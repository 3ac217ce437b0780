"""Reading and checking what a session's caller gives it."""

import re
from collections.abc import Mapping
from dataclasses import asdict, replace

from pydantic import TypeAdapter, ValidationError

from backtrack_agent.devices.secrets import Secrets
from backtrack_agent.errors import ActionRefused, InputError, UnreadableReply
from backtrack_agent.models.dialects.names import dialect_named
from backtrack_agent.runs.events import LoggedAction
from backtrack_agent.screen.actions import Action, TypeText
from backtrack_agent.screen.candidates import aim
from backtrack_agent.screen.page import Page

_ACTION: TypeAdapter[Action] = TypeAdapter(LoggedAction)


def read_action(action: str | Action, page: Page, secrets: Secrets) -> Action:
    """An action with its target, from an object or from the native syntax. Raises `UnreadableReply` with the reason."""
    if isinstance(action, str):
        if "\n" in action.strip():
            raise UnreadableReply("Give one action, on one line. In text to type, write a line break as \\n.")
        action = dialect_named("native").read(action, page).action
    elif not isinstance(action, Action):
        raise InputError(f"{type(action).__name__} is not an action. Give a text such as 'tap \"OK\"', or a Tap.")
    else:
        action = _with_valid_fields(action)
    if isinstance(action, TypeText):
        action = replace(action, text=_with_placeholders(action.text, secrets))
    return aim(action, page)


def _with_valid_fields(action: Action) -> Action:
    """A dataclass takes any values, and the log could not read back a point of 1.5 or an unknown key."""
    try:
        return _ACTION.validate_python(asdict(action))
    except ValidationError as error:
        problem = error.errors()[0]
        raise UnreadableReply(f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from error


def _with_placeholders(text: str, secrets: Secrets) -> str:
    """Put `{{NAME}}` for a secret that the caller wrote out, unless that would change what is typed."""
    masked = secrets.mask(text)
    try:
        return masked if secrets.fill(masked) == secrets.fill(text) else text
    except ActionRefused:
        return text


def check_arguments(device: object, **counts: int | None) -> None:
    if not hasattr(device, "observe"):
        raise InputError(f"{type(device).__name__} is not a device. Give what `connect` returns, or a `Device`.")
    for name, count in counts.items():
        if count is not None and not (isinstance(count, int) and count >= 1):
            raise InputError(f"{name} is {count!r}. Give a whole number, 1 or more.")


def checked_secrets(values: Mapping[str, str]) -> Secrets:
    if not isinstance(values, Mapping):
        raise InputError('The secrets are not a mapping. Give them as in secrets={"PIN": "1234"}.')
    for name, value in values.items():
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", str(name)):
            raise InputError(f"{name!r} cannot name a secret. Use letters, digits and underscores.")
        if not isinstance(value, str) or not value.strip():
            raise InputError(f"The secret {name} is empty or not a text. Give its value.")
    return Secrets(values)
