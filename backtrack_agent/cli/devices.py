"""`backtrack devices`."""

from dataclasses import asdict

from backtrack_agent.cli.output import JsonFlag, print_json, progress, say


def devices(as_json: JsonFlag = False) -> None:
    """List the phones and emulators that adb sees, without connecting to any."""
    from backtrack_agent.devices.android.server import AdbServer

    # Importing adbutils reads the server's address, and fails obscurely on a bad one.
    server = AdbServer.from_environment()
    from backtrack_agent.devices.android.adb import attached_devices

    found = attached_devices(server)
    if as_json:
        print_json({"version": 1, "devices": [asdict(device) | {"problem": device.problem} for device in found]})
        return
    width = max((len(device.serial) for device in found), default=0)
    for device in found:
        line = f"{device.serial:<{width}}  {device.problem or f'ready  {device.model}'}"
        say(line.rstrip(), "yellow" if device.problem else None)
    if not found:
        progress("adb sees no device. Plug in a phone with USB debugging on, or start an emulator.")
    progress("Give a serial to --device. It also takes virtual, recorded:DIR, web:URL and mobilegym:URL.", "dim")
