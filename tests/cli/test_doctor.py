import json

import pytest
from typer.testing import CliRunner

from backtrack_agent.cli.main import app
from backtrack_agent.evaluate.known_pages import known_pages
from backtrack_agent.models.dialects.names import dialect_named
from tests.devices.android import attached
from tests.models.served import conftest as chat

served, server = attached.served, chat.server


def doctor(*arguments):
    result = CliRunner().invoke(app, ["doctor", "--json", *arguments], catch_exceptions=False)
    report = json.loads(result.stdout)
    assert report["ok"] == (result.exit_code == 0)
    return result.exit_code, {check["name"]: f"{check['status']}: {check['detail']}" for check in report["checks"]}


def test_a_good_device_passes_and_is_left_as_it_was(served):
    served.phone.clipboard = "mine"
    code, checks = doctor()
    assert code == 0 and checks["model"].startswith("skipped")
    for name in ("adb", "device", "tree", "screenshot", "input", "typing", "apps", "snapshots"):
        assert checks[name].startswith("ok"), name
    assert (served.events, served.phone.clipboard, served.console.snapshots) == ([], "mine", {})


@pytest.mark.parametrize(
    ("fault", "value", "name", "expected"),
    [
        ("injection_refused", True, "input", "Security settings"),
        ("service_held", True, "device", "Appium"),
        ("locked", True, "tree", "Unlock it"),
        ("state", "unauthorized", "device", "Allow USB debugging"),
    ],
)
def test_a_failure_comes_with_its_fix(served, fault, value, name, expected):
    setattr(served.faults, fault, value)
    code, checks = doctor()
    assert code == 3 and checks[name].startswith("failed") and expected in checks[name]


@pytest.mark.parametrize("fault", ["clipboard_blocked", "clipboard_denied"])
def test_a_clipboard_that_can_be_read_but_not_written_is_named(served, fault):
    setattr(served.faults, fault, True)
    assert doctor()[1]["typing"].startswith(f"warning: {served.serial} does not let adb write to the clipboard")


def test_a_black_screenshot_is_a_warning(served):
    served.faults.secure_window = "black"
    code, checks = doctor()
    assert code == 0 and checks["screenshot"].startswith("warning") and checks["tree"].startswith("ok")


def test_the_model_is_checked_even_with_no_adb(served):
    served.close()
    code, checks = doctor("--model", "./no/such/folder")
    assert code == 2 and checks["adb"].startswith("failed") and checks["device"].startswith("skipped")
    assert checks["model"].startswith("failed") and "no/such/folder" in checks["model"]


def test_a_served_model_is_shown_a_picture(served, server):
    served.close()
    server.answers = [chat.says("Blue"), *[chat.fails(401, "Wrong key")] * 3]
    assert doctor("--base-url", server.url)[1]["model"].startswith("ok: vlm")
    assert "data:image" in json.dumps(server.requests[0])
    assert doctor("--base-url", server.url)[1]["model"].startswith("failed")


@pytest.mark.parametrize(
    ("writes", "verdicts", "taps", "judger"),
    [
        ("gui-owl-1.5", ("yes", "no"), "ok: 12 of 12", "ok: It accepted 12 of 12 right taps and rejected 12"),
        ("qwen2.5-vl", ("yes", "yes"), "12 land. Try --dialect qwen2.5-vl", "failed: It accepted 12 of 12"),
    ],
)
def test_a_wrong_frame_and_a_judger_that_always_agrees_are_found(served, server, writes, verdicts, taps, judger):
    served.close()
    replies = [dialect_named(writes).write(page.right.action, page.situation.page) for page in known_pages()]
    server.answers = [chat.says(words) for words in ("Blue", *replies, *verdicts * 12)]
    _, checks = doctor("--base-url", server.url, "--dialect", "gui-owl-1.5")
    assert taps in checks["taps"]
    assert judger in checks["judger"]
