"""The uiautomator2 device server: JSON-RPC over HTTP, one call a connection."""

import base64
import http.client
import json
import socket
from collections.abc import Callable

from backtrack_agent.phone.wire.handset import INJECTION_REFUSED, KEYS, Handset

_MAX_REQUEST_BYTES = 4_000_000
_EMPTY_DUMP = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\r\n<hierarchy rotation=\"0\" />"
_DEAD_OBJECT = "android.os.DeadObjectException"
_INPUTS = ("click", "swipe", "drag", "pressKey", "pressKeyCode", "pasteClipboard", "clearInputText")
_SECONDS_A_STEP = 0.005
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
        status, reply = "200 OK", json.dumps({"jsonrpc": "2.0", "id": 1} | _Call(handset, sock).answer(body)).encode()
    else:
        status, reply = "404 Not Found", b"Not found"
    sock.sendall(f"HTTP/1.1 {status}\r\nContent-Length: {len(reply)}\r\nConnection: close\r\n\r\n".encode() + reply)


class _Call:
    def __init__(self, handset: Handset, sock: socket.socket) -> None:
        self._handset, self._phone, self._faults, self._sock = handset, handset.phone, handset.faults, sock

    def answer(self, body: bytes) -> dict[str, object]:
        try:
            match json.loads(body):
                case {"method": str(method), **rest} if isinstance(params := rest.get("params") or [], list):
                    return {"result": self._run(method, params)}
            raise _RpcError("Invalid Request", -32600)
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError):
            return {"error": _RpcError("Parse error", -32700).reply}
        except _RpcError as error:
            return {"error": error.reply}

    def _run(self, method: str, params: list[object]) -> object:
        handset, faults = self._handset, self._faults
        self._check_alive()
        if method not in _INPUTS:
            handset.fail(self._sock, faults.strikes("drop_on_read"), faults.strikes("hang_on_read"))
            self._check_alive(dies=faults.strikes("dead_object_on_read"))
            return self._read(method, params)
        if faults.injection_refused:
            raise _RpcError(INJECTION_REFUSED)
        result = self._input(method, params)
        self._check_alive(dies=faults.strikes("dead_object_after_input"))
        return result

    def _check_alive(self, dies: bool = False) -> None:
        if dies:
            self._handset.automation_dead = True
        if self._handset.automation_dead:
            raise _RpcError(_DEAD_OBJECT)

    def _input(self, method: str, params: list[object]) -> bool | None:
        phone = self._phone
        match method, params:
            case "click", [int(x) | float(x), int(y) | float(y)]:
                return self._inject(phone.tap, x, y)
            case "click", [int(x) | float(x), int(y) | float(y), int(held)]:
                return self._inject(phone.long_press if held >= _LONG_PRESS_MILLISECONDS else phone.tap, x, y)
            case "swipe" | "drag", [*points, int(steps)] if len(points) == 4 and steps > 0:
                if len(numbers := [point for point in points if isinstance(point, int | float)]) == 4:
                    return self._inject(phone.swipe, *numbers, steps * _SECONDS_A_STEP)
            case "pressKey", [str(name)]:
                name = "delete" if name == "del" else name
                return name in KEYS.values() and self._inject(phone.press, name)
            case "pressKeyCode", [int(code), *_]:
                return code not in KEYS or self._inject(phone.press, KEYS[code])
            case "pasteClipboard", []:
                self._inject(phone.paste, phone.clipboard)
                return None
            case "clearInputText", []:
                self._inject(phone.clear_text)
                return None
        raise _RpcError("Invalid params", -32602)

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
                return self._phone.clipboard or None
            case "setClipboard", [_, str(text)]:
                if not self._faults.clipboard_blocked:
                    self._phone.clipboard = text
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
                "screenOn": True,
                "sdkInt": 34,
            }
