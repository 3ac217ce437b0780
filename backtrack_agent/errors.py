"""The error tree. A message is one line that says what went wrong and how to fix it."""

import shlex
import sys


class BacktrackError(Exception):
    """Base of every error that this package raises on purpose."""


class InputError(BacktrackError):
    """A file, argument or setting is wrong. The command exits with 2."""


class PageError(InputError):
    """A view tree or screenshot is unreadable or beyond the limits."""


class DeviceError(BacktrackError):
    """The device is missing or failed. The command exits with 3."""


class ActionRefused(DeviceError):
    """The action certainly did not run, and the device is still usable: an unknown app, say."""


class NotRecorded(ActionRefused):
    """A recorded app holds no outcome for this action on this page."""


class OutcomeUnknown(DeviceError):
    """The link failed while an action was on its way. It may have run: look, and do not send it again."""


class ModelError(BacktrackError):
    """The model could not be loaded or reached, or kept giving unreadable replies. The command exits with 3."""


class UnreadableReply(ModelError):
    """One reply holds no usable action. The message is the reason, fit to show to the model."""


def missing_extra(extra: str, what: str) -> InputError:
    """The error for something, such as "Training", that needs an optional part of the install."""
    # The package is not on PyPI, but pip adds an extra to the copy that is installed. Naming this interpreter
    # makes sure that pip finds that copy, and does not look the name up.
    command = shlex.join([sys.executable, "-m", "pip", "install", f"backtrack-agent[{extra}]"])
    return InputError(f"{what} needs the {extra} extra. Run: {command}")
