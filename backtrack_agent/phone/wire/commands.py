"""The shell commands that adb clients and phone agents use."""

import hashlib
import re
import socket
from dataclasses import dataclass

from backtrack_agent.phone.view.chrome import LAUNCHER
from backtrack_agent.phone.wire.handset import INJECTION_REFUSED, KEYS, PROPERTIES, Handset
from backtrack_agent.phone.wire.packages import LauncherActivity, describe_activities, resource_table
from backtrack_agent.phone.wire.sockets import wait_for_close

_SERVER_CLASS = "com.wetest.uia2.Main"
_SERVER_JAR = "/data/local/tmp/u2.jar"
_DISPLAY, _UNUSED_DISPLAY = "4619827259835644672", "4619827551948147201"
_KEY_NAMES = {"HOME": 3, "BACK": 4, "ENTER": 66, "DEL": 67}


@dataclass(frozen=True)
class Result:
    output: bytes = b""
    status: int = 0

    @classmethod
    def of(cls, text: str, status: int = 0) -> "Result":
        return cls(f"{text}\n".encode(errors="replace"), status)


class Commands:
    def __init__(self, handset: Handset, sock: socket.socket) -> None:
        self._handset, self._phone, self._faults, self._sock = handset, handset.phone, handset.faults, sock

    def run(self, words: list[str], stdin: bytes) -> Result:
        match words:
            case ["toybox" | "exec", _, *_]:
                return self.run(words[1:], stdin)
            case ["echo", *rest]:
                return Result.of(" ".join(rest))
            case ["true" | "false" | "export" as name, *_]:
                return Result(status=int(name == "false"))
            case ["grep", *_, pattern]:
                return _grep(pattern, stdin)
            case ["getprop", "persist.sys.locale"]:
                return Result.of(self._faults.locale)
            case ["getprop", name]:
                return Result.of(PROPERTIES.get(name, ""))
            case ["getprop"]:
                return Result.of("\n".join(f"[{name}]: [{value}]" for name, value in PROPERTIES.items()))
            case ["cat" | "md5sum" | "rm" as name, *_, path]:
                return self._file(name, path)
            case ["unzip", "-p", apk, "resources.arsc"]:
                labels = next((one.label for one in self._faults.more_activities if one.apk == apk), "")
                return (
                    Result.of("unzip: couldn't open", 1) if isinstance(labels, str) else Result(resource_table(labels))
                )
            case ["app_process", *rest] if _SERVER_CLASS in rest:
                return self._launch_server()
            case ["screencap", *rest]:
                return self._screencap(rest)
            case ["uiautomator", "dump", *rest]:
                return self._dump(rest[-1] if rest and rest[-1].startswith("/") else "/sdcard/window_dump.xml")
            case ["input", *rest]:
                return self._input(rest)
            case ["am" | "monkey", *_]:
                return self._activities(words)
        with self._handset.lock:
            text = self._query(words)
        return (
            Result.of(f"/system/bin/sh: {words[0]}: inaccessible or not found", 127)
            if text is None
            else Result.of(text)
        )

    def _query(self, words: list[str]) -> str | None:
        phone = self._phone
        match words:
            case ["wm", "size"]:
                own = "{}x{}".format(*(phone.size[::-1] if phone.rotation % 2 else phone.size))
                panel = self._faults.physical_size
                return (
                    f"Physical size: {panel[0]}x{panel[1]}\nOverride size: {own}" if panel else f"Physical size: {own}"
                )
            case ["wm", "density"]:
                return f"Physical density: {round(phone.density * 160)}"
            case ["pm", "list", "packages", *_]:
                return "\n".join(f"package:{package}" for package in phone.packages())
            case ["cmd", "package", "query-activities", *options]:
                listed = [LauncherActivity(package, label) for package, label in phone.packages().items()]
                return describe_activities(listed + self._faults.more_activities, brief="--brief" in options)
            case ["cmd", "package", "resolve-activity", *intent] if "android.intent.category.HOME" in intent:
                return (
                    f"priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=true\n{LAUNCHER}/.Launcher"
                )
            case ["settings", "get", "system", name]:
                return self._handset.settings.get(name, "null")
            case ["settings", "put", "system", name, value]:
                self._handset.put_setting(name, value)
                return ""
            case ["ime", "list", *_]:
                return "com.android.inputmethod.latin/.LatinIME"
            case ["dumpsys", *service]:
                return self._dumpsys(service)
        return None

    def _dumpsys(self, service: list[str]) -> str:
        front = "/".join(self._phone.foreground())
        match service:
            case ["window"] | ["window", "displays"]:
                return f"  mCurrentFocus=Window{{1f u0 {front}}}\n  mFocusedApp=ActivityRecord{{2e u0 {front} t7}}"
            case ["window", "policy"]:
                locked = str(self._handset.system_ui.locked).lower()
                return f"    KeyguardServiceDelegate\n      showing={locked}\n      occluded=false\n      secure=true"
            case ["window", *_]:
                # From Android 10 the focus is listed under `displays` only.
                return "WINDOW MANAGER WINDOWS (dumpsys window windows)"
            case ["activity", "top"]:
                return f"  ACTIVITY {front} 2e pid=4242"
            case ["activity", *_]:
                return f"  mResumedActivity: ActivityRecord{{2e u0 {front} t7}}"
            case ["display"]:
                which = f"valid=true, isActive=true, displayId=0, uniqueId='local:{_DISPLAY}'"
                return f"  mViewports=[DisplayViewport{{type=INTERNAL, {which}, orientation={self._phone.rotation}}}]"
            case ["SurfaceFlinger", "--display-id"]:
                displays = (_UNUSED_DISPLAY, _DISPLAY) if self._faults.second_display else (_DISPLAY,)
                return "\n".join(f"Display {name} (HWC display {n}): port={n}" for n, name in enumerate(displays))
            case ["input_method"]:
                return f"  mInputShown={str(self._phone.keyboard_shown).lower()}"
        return f"Can't find service: {' '.join(service[:1])}"

    def _file(self, command: str, path: str) -> Result:
        if (data := self._handset.files.get(path)) is None:
            return Result.of(f"{command}: {path}: No such file or directory", 1)
        if command == "rm":
            self._handset.files.pop(path, None)
            return Result()
        if command == "md5sum":
            return Result.of(f"{hashlib.md5(data, usedforsecurity=False).hexdigest()}  {path}")
        return Result(data)

    def _launch_server(self) -> Result:
        """Runs until the client closes the stream."""
        handset, running = self._handset, object()
        with handset.lock:
            if _SERVER_JAR not in handset.files:
                return Result.of(f"java.lang.ClassNotFoundException: {_SERVER_CLASS}", 134)
            if self._faults.service_held or handset.automation is not None:
                return Result.of("java.lang.IllegalStateException: UiAutomationService already registered!", 137)
            handset.automation, handset.automation_dead = running, False
        try:
            self._sock.sendall(b"[server] INFO: [UiAutomator2Server] Starting Server\n")
            wait_for_close(self._sock)
        finally:
            if handset.automation is running:
                handset.automation = None
        return Result()

    def _screencap(self, options: list[str]) -> Result:
        display, warning = _option(options, "-d"), b""
        if self._faults.second_display and display is None:
            display, warning = (
                _UNUSED_DISPLAY,
                b"[Warning] Multiple displays were found, but no display id was given!\n",
            )
        data = self._handset.capture("PNG", blank=display == _UNUSED_DISPLAY)
        if data and options and options[-1].startswith("/"):
            self._handset.files[options[-1]] = data
            return Result(warning)
        return Result(warning + data, int(not data))

    def _dump(self, path: str) -> Result:
        if self._handset.automation is not None:
            return Result.of("Killed", 137)
        xml, notice = self._handset.dump().encode(), f"UI hierchary dumped to: {path}\n".encode()
        if path == "/dev/tty":
            return Result(xml + notice)
        self._handset.files[path] = xml
        return Result(notice)

    def _input(self, words: list[str]) -> Result:
        if self._faults.injection_refused:
            return Result.of(INJECTION_REFUSED, 255)
        phone, run = self._phone, self._handset.run_input
        numbers = [float(word) for word in words[1:] if re.fullmatch(r"\d{1,6}(\.\d+)?", word)]
        if not self._handset.system_ui.takes_input():
            return Result()
        match words:
            case ["tap", _, _] if len(numbers) == 2:
                run(self._sock, phone.tap, *numbers)
            case ["swipe", *rest] if len(rest) == len(numbers) and len(rest) in (4, 5):
                run(self._sock, phone.swipe, *numbers[:4], max(1, numbers[4]) / 1000 if numbers[4:] else 0.3)
            case ["text", text]:
                run(self._sock, phone.paste, text.replace("%s", " "))
            case ["keyevent", key]:
                code = int(numbers[0]) if numbers else _KEY_NAMES.get(key.removeprefix("KEYCODE_"), 0)
                if code in KEYS:
                    run(self._sock, phone.press, KEYS[code])
            case _:
                return Result.of("Usage: input tap X Y | swipe X1 Y1 X2 Y2 [MS] | text TEXT | keyevent KEY", 1)
        return Result()

    def _activities(self, words: list[str]) -> Result:
        phone, run = self._phone, self._handset.run_input
        match words:
            case ["am", "force-stop", package]:
                run(self._sock, phone.force_stop, package)
                return Result()
            case ["am", "start", *options] if component := _option(options, "-n"):
                if run(self._sock, phone.launch, component.partition("/")[0]):
                    return Result.of(f"Starting: Intent {{ cmp={component} }}")
                return Result.of(f"Error type 3\nError: Activity class {{{component}}} does not exist.", 1)
            case ["monkey", *options] if name := _option(options, "-p"):
                if run(self._sock, phone.launch, name):
                    return Result.of("Events injected: 1")
                return Result.of("** No activities found to run, monkey aborted.", 252)
        return Result.of("Error: the virtual phone knows am start -n, am force-stop and monkey -p.", 1)


def _option(words: list[str], flag: str) -> str | None:
    return words[words.index(flag) + 1] if flag in words[:-1] else None


def _grep(pattern: str, stdin: bytes) -> Result:
    """Patterns are plain words, with `|` between alternatives."""
    wanted = [word.encode() for word in re.split(r"\\?\|", pattern)]
    lines = [line for line in stdin.splitlines(keepends=True) if any(word in line for word in wanted)]
    return Result(b"".join(lines), int(not lines))
