"""A model that answers with nothing usable has failed the task. One that cannot be reached has not been measured."""

from backtrack_agent.errors import BacktrackError, DeviceError, ModelError, UnreadableReply


def is_unreadable(error: ModelError) -> bool:
    """Whether the model did answer."""
    return isinstance(error, UnreadableReply) or isinstance(error.__cause__, UnreadableReply)


def raise_if_outage(error: BacktrackError | None, reason: str) -> None:
    """Takes the error that ended a run, if one did, and the run's reason, in which secrets are masked."""
    if isinstance(error, ModelError):
        if not is_unreadable(error):
            raise ModelError(reason)
    elif error is not None:
        raise DeviceError(reason)
