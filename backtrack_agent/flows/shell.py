"""A step's or a check's line for the shell of an adb device."""

from backtrack_agent.devices.protocol import Device
from backtrack_agent.errors import ActionRefused, DeviceError
from backtrack_agent.flows.steps import Check
from backtrack_agent.screen.actions import quote

_SHELL_SECONDS = 60.0
_LONGEST_OUTPUT = 200


def run_line(line: str, device: Device) -> None:
    """Raises `ActionRefused` unless it ends with status 0."""
    output, status = _shell(line, device)
    if status:
        raise ActionRefused(f"`{line}` ended with status {status}: {output[:_LONGEST_OUTPUT]}")


def misprint(check: Check, device: Device) -> str | None:
    """What a check expected of its line's output, if that is not so."""
    output, wanted = _shell(check.shell or "", device)[0], (check.prints or "").strip()
    if output == wanted:
        return None
    return f"`{check.shell}` prints {quote(wanted)}, not {quote(output[:_LONGEST_OUTPUT])}"


def _shell(line: str, device: Device) -> tuple[str, int]:
    from adbutils import AdbError

    from backtrack_agent.devices.android.adb import AdbDevice, Client
    from backtrack_agent.devices.android.server import AdbServer

    try:
        result = AdbDevice(Client(AdbServer.from_environment(), _SHELL_SECONDS), device.name).shell2(line)
    except (AdbError, OSError, EOFError, ValueError) as error:
        raise DeviceError(f"Could not run `{line}` on {device.name}. Check it with `backtrack doctor`.") from error
    return str(result.output).strip(), int(result.returncode)
