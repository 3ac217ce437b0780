"""The Android driver, connected to a virtual phone of its own."""

from backtrack_agent.devices.android.driver import AndroidDevice
from backtrack_agent.devices.android.link import Timeouts
from backtrack_agent.devices.android.server import AdbServer
from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.wire.faults import WireFaults
from backtrack_agent.phone.wire.served import ServedPhone


class VirtualDevice(AndroidDevice):
    """It adds nothing to the driver but starting and stopping the servers."""

    def __init__(self, phone: Phone, faults: WireFaults | None = None, timeouts: Timeouts | None = None) -> None:
        self.served = ServedPhone(phone, faults=faults)
        """For tests and benchmarks: its faults, and the input that reached the phone."""
        server, name = AdbServer(self.served.host, self.served.port), f"virtual:{phone.seed}"
        try:
            super().__init__(
                server, self.served.serial, name=name, kind="virtual", clock=phone.clock, timeouts=timeouts
            )
        except BaseException:
            self.served.close()
            raise

    def close(self) -> None:
        try:
            super().close()
        finally:
            self.served.close()
