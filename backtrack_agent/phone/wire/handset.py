"""The phone as its services share it: one lock, the link, files, waiting keys, and a log of the input that ran."""

import io
import socket
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from PIL import Image

from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.view.dump import dump_frame
from backtrack_agent.phone.view.nodes import Frame
from backtrack_agent.phone.view.paint import paint_frame
from backtrack_agent.phone.wire.faults import WireFaults
from backtrack_agent.phone.wire.sockets import Connections, wait_for_close
from backtrack_agent.phone.wire.system_ui import SystemUi

T = TypeVar("T")

PROPERTIES = {
    "ro.product.name": "virtual",
    "ro.product.model": "Virtual_Phone",
    "ro.product.device": "virtual",
    "ro.product.brand": "backtrack",
    "ro.product.cpu.abi": "x86_64",
    "ro.build.version.release": "14",
    "ro.build.version.sdk": "34",
    "ro.serialno": "VIRTUAL0001",
    "sys.boot_completed": "1",
}
KEYS = {3: "home", 4: "back", 66: "enter", 67: "delete"}
INJECTION_REFUSED = "java.lang.SecurityException: Injecting input events requires the INJECT_EVENTS permission."


@dataclass(frozen=True)
class InputEvent:
    """Input that really reached the phone."""

    name: str
    """The method of `Phone` that ran: `tap`, `swipe`, `press`, `paste`, `launch` and so on."""
    arguments: tuple[float | str, ...]


class Handset:
    def __init__(self, phone: Phone, faults: WireFaults) -> None:
        self.phone, self.faults = phone, faults
        self.lock = threading.RLock()
        self.events: list[InputEvent] = []
        self.files: dict[str, bytes] = {}
        self.settings = {"accelerometer_rotation": "1", "user_rotation": "0"}
        """Those of the `system` namespace."""
        self.system_ui = SystemUi(phone, faults)
        self.requests = 0
        """How many services have been opened. Each is a round trip."""
        self.links = Connections()
        """Everything that ends when the link drops."""
        self.automation: object | None = None
        """Stands for the running uiautomator2 server, if there is one."""
        self.automation_dead = False
        """The server has lost the system, and fails until it is launched again."""
        self._offline_until = float("-inf")
        self._keys: deque[tuple[float, Callable[[], None]]] = deque()
        self._capture: tuple[object, object, bytes] | None = None

    @property
    def state(self) -> str:
        """What `adb devices` says."""
        return "offline" if self.phone.clock.now() < self._offline_until else self.faults.state

    def drop_link(self) -> None:
        """Go offline for a moment. The uiautomator2 server ends with the stream that launched it."""
        self._offline_until = self.phone.clock.now() + self.faults.offline_seconds
        self.automation = None
        self.links.hang_up()

    def put_setting(self, name: str, value: str) -> None:
        """The phone is held upright, so it turns only while auto-rotation is off."""
        self.settings[name] = value
        if name.endswith("_rotation"):
            fixed = self.settings["user_rotation"] if self.settings["accelerometer_rotation"] == "0" else "0"
            self.phone.rotate(int(fixed) if fixed in ("1", "2", "3") else 0)

    def run_input(self, sock: socket.socket, method: Callable[..., T], *arguments: float | str) -> T:
        """Give the phone one input and log it. A fault raises `ConnectionError`, before or after it has run."""
        return self._with_faults(sock, lambda: self.logged(method, *arguments))

    def queue_key(self, sock: socket.socket, handle: Callable[[], None]) -> None:
        """Inject keys that the app will handle after its lag, in order. Faults strike as in `run_input`."""

        def queue() -> None:
            self._keys.append((self.phone.clock.now() + self.faults.key_lag, handle))
            self.handle_due_keys()

        self._with_faults(sock, queue)

    def handle_due_keys(self) -> None:
        with self.lock:
            while self._keys and self._keys[0][0] <= self.phone.clock.now():
                self._keys.popleft()[1]()

    def logged(self, method: Callable[..., T], *arguments: float | str) -> T:
        self.events.append(InputEvent(method.__name__, arguments))
        return method(*arguments)

    def _with_faults(self, sock: socket.socket, run: Callable[[], T]) -> T:
        self.fail(sock, self.faults.strikes("drop_before_input"), self.faults.strikes("hang_before_input"))
        with self.lock:
            result = run()
        self.fail(sock, self.faults.strikes("drop_after_input"), self.faults.strikes("hang_after_input"))
        return result

    def fail(self, sock: socket.socket, drop: bool, hang: bool) -> None:
        """End the request on `sock` with no reply, if it is to drop the link or hang until the client gives up."""
        if drop:
            self.drop_link()
        elif hang:
            wait_for_close(sock)
        if drop or hang:
            raise ConnectionError("An injected fault ended the request.")

    def dump(self) -> str:
        self.phone.clock.sleep(self.phone.dump_delay)
        with self.lock:
            self.handle_due_keys()
            own = self.phone.frame()
            frame = self.system_ui.over(own)
            return self.phone.dump() if frame is own else dump_frame(frame)

    def capture(self, encoding: str, quality: int = 80, blank: bool = False) -> bytes:
        """The screen as a JPEG or PNG file, or nothing if a secure window forbids it."""
        faults = self.faults
        if faults.secure_window == "refused":
            return b""
        blank = blank or faults.secure_window == "black" or not self.system_ui.screen_on
        with self.lock:
            frame, form = self.system_ui.over(self.phone.frame()), (encoding, quality, blank, faults.physical_size)
            if not (self._capture and self._capture[0] is frame and self._capture[1] == form):
                self._capture = frame, form, self._encode(frame, encoding, quality, blank)
            data = self._capture[2]
        return data[: len(data) // 2] if faults.strikes("truncated_capture") else data

    def _encode(self, frame: Frame, encoding: str, quality: int, blank: bool) -> bytes:
        image = Image.new("RGB", self.phone.size) if blank else paint_frame(frame, self.phone.clock.now())
        if size := self.faults.physical_size:
            image = image.resize((size[1], size[0]) if self.phone.rotation % 2 else size, Image.Resampling.BILINEAR)
        file = io.BytesIO()
        image.save(file, encoding, quality=quality, compress_level=1)
        return file.getvalue()
