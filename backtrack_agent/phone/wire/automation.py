"""The uiautomator2 device server: JSON-RPC over HTTP, one call or batch a connection."""

import base64
import http.client
import json
import socket
from collections.abc import Callable
from functools import partial

from backtrack_agent.phone.view.nodes import Node
from backtrack_agent.phone.wire.commands import Commands
from backtrack_agent.phone.wire.handset import INJECTION_REFUSED, KEYS, Handset

_MAX_REQUEST_BYTES = 4_000_000
_EMPTY_DUMP = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\r\n<hierarchy rotation=\"0\" />"
_DEAD_OBJECT = "android.os.DeadObjectException"
_INPUTS = ("click", "swipe", "drag", "pressKey", "pressKeyCode", "pasteClipboard", "clearInputText")
# Each step of a swipe waits until the app has taken the event, which is about a frame, and then sleeps for 5 ms.
_SECONDS_A_STEP = 0.02
_FOCUSED_FIELD = "the-focused-field"
_NOT_FOUND = "androidx.test.uiautomator.UiObjectNotFoundException"
_LONG_PRESS_MILLISECONDS = 500


class _RpcError(Exception):
    def __init__(self, message: str, code: int = -32001) -> None:
        self.reply = {"code": code, "message": message.partition(":")[0], "data": message}


def serve_automation(handset: Handset, sock: socket.socket) -> None:
    with sock.makefile("rb") as file:
        request = file.readline(4096).split()[:2]
        try:
            length = int(http.client.parse_headers(file).get("Content-Length", 0))
        except http.client.HTTPException:
            return
        body = file.read(max(0, min(length, _MAX_REQUEST_BYTES)))
    if request == [b"GET", b"/ping"]:
        status, reply = "200 OK", b"pong"
    elif request == [b"POST", b"/jsonrpc/0"]:
        status, reply = "200 OK", json.dumps(_Call(handset, sock).answer(body)).encode()
    else:
        status, reply = "404 Not Found", b"Not found"
    sock.sendall(f"HTTP/1.1 {status}\r\nContent-Length: {len(reply)}\r\nConnection: close\r\n\r\n".encode() + reply)


class _Call:
    def __init__(self, handset: Handset, sock: socket.socket) -> None:
        self._handset, self._phone, self._faults, self._sock = handset, handset.phone, handset.faults, sock

    def answer(self, body: bytes) -> object:
        try:
            request = json.loads(body)
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError):
            return {"jsonrpc": "2.0", "id": None, "error": _RpcError("Parse error", -32700).reply}
        return (
            list(map(self._answer_one, request)) if request and isinstance(request, list) else self._answer_one(request)
        )

    def _answer_one(self, request: object) -> dict[str, object]:
        reply = {"jsonrpc": "2.0", "id": request.get("id") if isinstance(request, dict) else None}
        try:
            match request:
                case {"method": str(method), **rest} if isinstance(params := rest.get("params") or [], list):
                    return reply | {"result": self._run(method, params)}
            raise _RpcError("Invalid Request", -32600)
        except _RpcError as error:
            return reply | {"error": error.reply}

    def _run(self, method: str, params: list[object]) -> object:
        handset, faults = self._handset, self._faults
        self._check_alive()
        if method == "setText":
            return self._set_text(params)
        if method not in _INPUTS:
            handset.fail(self._sock, faults.strikes("drop_on_read"), faults.strikes("hang_on_read"))
            self._check_alive(dies=faults.strikes("dead_object_on_read"))
            return self._read(method, params)
        if faults.injection_refused:
            raise _RpcError(INJECTION_REFUSED)
        result = self._input(method, params) if handset.system_ui.takes_input() else True
        self._check_alive(dies=faults.strikes("dead_object_after_input"))
        return result

    def _check_alive(self, dies: bool = False) -> None:
        if dies:
            self._handset.automation_dead = True
        if self._handset.automation_dead:
            raise _RpcError(_DEAD_OBJECT)

    def _input(self, method: str, params: list[object]) -> bool | None:
        phone, logged, queue = self._phone, self._handset.logged, partial(self._handset.queue_key, self._sock)
        match method, params:
            case "click", [int(x) | float(x), int(y) | float(y)]:
                return self._handset.system_ui.swallows_touch(x, y) or self._inject(phone.tap, x, y)
            case "click", [int(x) | float(x), int(y) | float(y), int(held)]:
                return self._inject(phone.long_press if held >= _LONG_PRESS_MILLISECONDS else phone.tap, x, y)
            case "swipe" | "drag", [*points, int(steps)] if len(points) == 4 and steps > 0:
                if len(numbers := [point for point in points if isinstance(point, int | float)]) == 4:
                    return self._inject(phone.swipe, *numbers, steps * _SECONDS_A_STEP)
            case "pressKey", [str(name)]:
                name = "delete" if name == "del" else name
                return name in KEYS.values() and self._inject(phone.press, name)
            case "pressKeyCode", [int(code), *_]:
                if code in KEYS:
                    queue(lambda: logged(phone.press, KEYS[code]))
                return True
            case "pasteClipboard", []:
                queue(lambda: logged(phone.paste, phone.clipboard))
                return None
            case "clearInputText", []:
                queue(lambda: logged(phone.clear_text))
                return None
        raise _RpcError("Invalid params", -32602)

    def _set_text(self, params: list[object]) -> bool:
        match params:
            case [handle, str(text)]:
                self._field(handle)
                return not self._faults.set_text_refused and self._inject(self._phone.set_text, text)
        raise _RpcError("Invalid params", -32602)

    def _field(self, handle: object) -> Node:
        with self._handset.lock:
            root = self._phone.frame().front.root
        field = next((node for node, _ in root.walk(root.box) if node.focused), None)
        if handle != _FOCUSED_FIELD or field is None:
            raise _RpcError(_NOT_FOUND)
        return field

    def _inject(self, method: Callable[..., None], *arguments: float | str) -> bool:
        self._handset.run_input(self._sock, method, *arguments)
        return True

    def _read(self, method: str, params: list[object]) -> object:
        match method, params:
            case "dumpWindowHierarchy", _:
                return self._dump()
            case "takeScreenshot", [_, int(quality)]:
                if self._faults.strikes("null_capture"):
                    return None
                return base64.encodebytes(self._handset.capture("JPEG", max(1, min(quality, 100)))).decode() or None
            case "getClipboard", []:
                return None if self._handset.system_ui.locked else self._phone.clipboard or None
            case "setClipboard", [_, str(text)]:
                if self._faults.clipboard_denied:
                    raise _RpcError("java.lang.SecurityException: Package android does not belong to 2000")
                if not self._faults.clipboard_blocked:
                    self._phone.clipboard = text
                    self._handset.system_ui.show_preview()
                return None
            case "getUiObject", [{"focused": True}]:
                return _FOCUSED_FIELD
            case "getText", [handle]:
                return self._field(handle).text
            case "executeShellCommand", [str(line), int()] if line.split():
                done = Commands(self._handset, self._sock).run(line.split(), b"")
                return {"stdout": done.output.decode(errors="replace"), "stderr": "", "returnCode": done.status}
            case "isScreenOn", []:
                return self._handset.system_ui.screen_on
            case "wakeUp", []:
                self._handset.system_ui.wake()
                return None
            case "deviceInfo", []:
                return self._info()
            case "ping", []:
                return "pong"
        raise _RpcError("Method not found", -32601)

    def _dump(self) -> str | None:
        strikes, xml = self._faults.strikes, self._handset.dump()
        if strikes("null_dump"):
            return None
        if strikes("empty_dump"):
            return _EMPTY_DUMP
        if strikes("killed_dump"):
            return "Killed"
        return xml[: len(xml) // 2] if strikes("cut_dump") else xml

    def _info(self) -> dict[str, object]:
        phone = self._phone
        with self._handset.lock:
            width, height = phone.size
            return {
                "currentPackageName": phone.foreground()[0],
                "displayWidth": width,
                "displayHeight": height,
                "displayRotation": phone.rotation,
                "displaySizeDpX": round(width / phone.density),
                "displaySizeDpY": round(height / phone.density),
                "naturalOrientation": phone.rotation % 2 == 0,
                "productName": "virtual",
                "screenOn": self._handset.system_ui.screen_on,
                "sdkInt": 34,
            }
