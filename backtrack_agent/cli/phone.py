"""`backtrack phone serve`."""

import sys
import time
from typing import Annotated

import typer

from backtrack_agent.cli.output import JsonFlag, print_json, progress, say


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="On 127.0.0.1. 0 takes a free port.")] = 0,
    seed: Annotated[int, typer.Option(metavar="N", help="Varies the phone's data, theme and screen size.")] = 0,
    as_json: JsonFlag = False,
) -> None:
    """Serve the virtual phone to adb and other tools, until Ctrl-C."""
    from backtrack_agent.devices.clock import RealClock
    from backtrack_agent.phone.system import Phone
    from backtrack_agent.phone.wire.served import ServedPhone

    with ServedPhone(Phone(seed, RealClock()), port) as served:
        address = f"{served.host}:{served.port}"
        (progress if as_json else say)(
            f"The virtual phone is at {address}. Stop it with Ctrl-C.\n"
            f"  With adb:     adb connect {address}\n"
            f'                backtrack run "TASK" --device {address}\n'
            f'  Without adb:  ANDROID_ADB_SERVER_PORT={served.port} backtrack run "TASK" --device {served.serial}'
        )
        if as_json:
            print_json({"address": address, "port": served.port, "serial": served.serial})
        sys.stdout.flush()
        while True:
            time.sleep(3600)
