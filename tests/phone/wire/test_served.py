"""The served phone, as the unmodified clients see it."""

import socket

import adbutils
import pytest
import uiautomator2

from backtrack_agent.errors import InputError
from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.wire.served import ServedPhone
from backtrack_agent.screen.page import Page


@pytest.fixture
def served():
    with ServedPhone(Phone(0)) as phone:
        yield phone


@pytest.fixture
def adb(served):
    return adbutils.AdbClient(served.host, served.port).device(served.serial)


@pytest.fixture
def client(adb):
    connected = uiautomator2.connect(adb)
    yield connected
    connected.stop_uiautomator(wait=False)


def test_the_stock_client_drives_the_phone(client, served):
    phone = served.phone
    assert client.window_size() == client.screenshot().size == phone.size
    assert set(client.app_list()) == set(phone.packages())
    client.app_start("com.android.contacts")
    phone.clock.sleep(1)
    assert client.app_current()["package"] == client.info["currentPackageName"] == "com.android.contacts"
    field = next(e for e in Page.from_xml(client.dump_hierarchy()).elements if e.role == "field")
    client.click(*field.bounds.center)
    client.send_keys("é你好", clear=True)
    assert 'text="é你好"' in client.dump_hierarchy()
    client.press("home")
    assert phone.foreground()[0] != "com.android.contacts"


def test_the_stock_client_taps_twice_after_a_dead_object(client, served):
    """The trap that the driver avoids is really there, and the log of events shows it."""
    served.faults.once("dead_object_after_input")
    client.click(5, 5)
    assert [event.name for event in served.events] == ["tap", "tap"]


def test_a_bad_call_gets_an_error_and_the_server_goes_on(client):
    for call in (lambda: client.jsonrpc.nonesuch(), lambda: client.jsonrpc.click("a", None)):
        with pytest.raises(uiautomator2.exceptions.RPCUnknownError):
            call()
    assert client.info["sdkInt"]


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("""echo 'a;b' "c  d" e\\ f '$?'""", "a;b c  d e f $?"),
        ("false; echo $?; false && echo no || echo yes", "1\nyes"),
        ("getprop | grep sdk 2>/dev/null", "[ro.build.version.sdk]: [34]"),
        ("nonesuch; echo $?", "/system/bin/sh: nonesuch: inaccessible or not found\n127"),
        ("echo 'open", "/system/bin/sh: no closing quote"),
        ("cat /etc/passwd", "cat: /etc/passwd: No such file or directory"),
    ],
)
def test_the_shell_parses_words_and_stays_inside_the_phone(adb, line, output):
    assert adb.shell(line) == output


def test_shell_input(adb, served):
    adb.shell("input tap 3 4; input swipe 1 900 1 200 500; input text 'a%sb;c'; input keyevent KEYCODE_BACK")
    assert [(event.name, *event.arguments) for event in served.events] == [
        ("tap", 3, 4),
        ("swipe", 1, 900, 1, 200, 0.5),
        ("paste", "a b;c"),
        ("press", "back"),
    ]


def test_files_go_in_and_come_out(adb):
    data = bytes(range(256)) * 600
    adb.sync.push(data, "/sdcard/a,b.bin", check=True)
    assert adb.sync.read_bytes("/sdcard/a,b.bin") == data
    assert "a,b.bin" in [entry.path for entry in adb.sync.list("/sdcard")]
    with pytest.raises(adbutils.AdbError, match="No such file"):
        adb.sync.read_bytes("/sdcard/missing")


@pytest.mark.parametrize("junk", [b"GET / HTTP/1.1\r\n\r\n", b"0002\xff\xfe", b"CNXN" + b"\xff" * 20, b"-001", b""])
def test_junk_costs_only_its_own_connection(served, adb, junk):
    with socket.create_connection((served.host, served.port)) as sock:
        sock.sendall(junk)
    assert adb.shell("echo alive") == "alive"


def test_a_port_in_use_is_an_input_error(served):
    with pytest.raises(InputError, match="Choose another port"):
        ServedPhone(served.phone, served.port)
