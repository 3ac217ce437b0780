"""`run --watch`: the command, its server, and the page in Chromium."""

import http.client
import json
import re
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest

from backtrack_agent import ScriptedModel
from backtrack_agent.devices.browser.chromium import find_chromium
from backtrack_agent.runs.report.server import ReportServer
from backtrack_agent.session.history import GrowingLog
from tests.cli.test_run import Command
from tests.devices.browser.serving import need_chromium
from tests.toy import Toy, payer, run_on

BROWSER = """#!{python}
import json, sys, urllib.request
print("Opening in existing browser session.")
opener, version = urllib.request.build_opener(urllib.request.ProxyHandler({{}})), ""
while True:
    news = json.load(opener.open(sys.argv[1] + "updates?page=1&shots=0&version=" + version))
    version = news["version"]
    if news["farewell"]:
        break
open({seen!r}, "w").write(json.dumps(news))
"""


def get(url, host=None):
    address = urlsplit(url)
    connection = http.client.HTTPConnection(address.netloc, timeout=60)
    try:
        connection.request("GET", url.partition(address.netloc)[2], headers={"Host": host or address.netloc})
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers
    finally:
        connection.close()


@contextmanager
def serving(folder):
    server = ReportServer(folder, GrowingLog().changes_in)
    try:
        yield server
    finally:
        server.close("", 0)


@pytest.fixture
def command(monkeypatch, capfd, tmp_path):
    monkeypatch.chdir(tmp_path)
    browser = tmp_path / "browser"
    browser.write_text(BROWSER.format(python=sys.executable, seen=str(tmp_path / "seen.json")))
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    monkeypatch.setattr("backtrack_agent.cli.watch._PATIENCE_SECONDS", 60)
    return Command(monkeypatch, capfd)


def test_the_command_opens_the_page_saves_the_report_and_ends_like_any_run(command, tmp_path, monkeypatch):
    monkeypatch.setenv("PIN", "zq8-kestrel-471")
    command.model = ScriptedModel(['type "{{PIN}}" into "Name"', 'tap "Account"', "give up"])
    assert command("run", "Log in as {{PIN}}", "--watch", "--log-prompts", "--json", "--out", "my run") == 1
    assert (command.json["status"], command.json["run_dir"]) == ("gave_up", "my run")
    seen = tmp_path / "seen.json"
    for _ in range(600):
        if not (seen.exists() and seen.stat().st_size):
            time.sleep(0.1)
    news = json.loads(seen.read_text())
    assert command.device.state["name"] == "zq8-kestrel-471"
    assert "Welcome {{PIN}}" in news["html"] and "gave_up" in news["html"] and "kestrel" not in news["html"]
    saved = tmp_path / "my run/report.html"
    assert str(saved) in news["farewell"] and "connect-src" not in saved.read_text(encoding="utf-8")
    with pytest.raises(ConnectionRefusedError):
        get(re.search(r"http://127\.0\.0\.1:\S+", command.err)[0])


def test_only_the_printed_address_gives_the_report(tmp_path):
    run_on(Toy(), payer(), tmp_path)
    with serving(tmp_path) as server:
        host, port = server.server_address
        status, page, headers = get(server.url)
        assert (host, status, "Pay once" in page) == ("127.0.0.1", 200, True)
        assert "Access-Control-Allow-Origin" not in headers and "frame-ancestors" in headers["Content-Security-Policy"]
        assert get(server.url, f"localhost:{port}")[0] == 200
        for name in (f"example.test:{port}", f"localhost.example.test:{port}", "localhost"):
            assert get(server.url, name)[0] == get(f"{server.url}updates?shots=0", name)[0] == 403
        for url in (f"http://{host}:{port}/", f"{server.url}events.jsonl", f"{server.url}updates?shots=x"):
            assert get(url)[0] == 404


def test_a_screenshot_that_is_written_late_replaces_its_outline(tmp_path):
    run_on(Toy(), ScriptedModel(["finish"]), tmp_path)
    picture = next(tmp_path.glob("pages/*.jpg"))
    hidden = picture.rename(tmp_path / "hidden")
    with serving(tmp_path) as server:
        first = server.update("", 0)
        hidden.rename(picture)
        second, third = server.update(first["version"], 1), server.update("", 2)
    assert "data:image/jpeg" not in first["html"] + third["html"]
    assert '<image id="page1"' in second["html"] and '<use href="#page1"' in third["html"]


def test_the_page_follows_the_run_and_keeps_what_its_reader_did(tmp_path):
    need_chromium()
    from playwright.sync_api import expect, sync_playwright

    turns = threading.Semaphore(0)
    replies = iter(['tap "Account"', "press back", 'tap "Sound"', 'type "Ada" into "Name"', "finish"])

    def reply(prompt):
        assert turns.acquire(timeout=60)
        return next(replies)

    place = "[scrollY, document.querySelector('#e1 details').getBoundingClientRect().top]"
    with (
        ThreadPoolExecutor() as pool,
        serving(tmp_path) as server,
        sync_playwright() as playwright,
        ExitStack() as cleanup,
    ):
        running = pool.submit(run_on, Toy(), ScriptedModel(reply), tmp_path, settings={"log_prompts": True})
        cleanup.callback(turns.release, 9)
        expect.set_options(timeout=60_000)
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        page.set_viewport_size({"width": 1100, "height": 420})
        problems = []
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.goto(server.url)
        expect(page.locator("main")).to_contain_text("Waiting for the first action")
        turns.release(2)
        expect(page.locator("#e2 h2")).to_contain_text("kept")
        expect(page.locator("article:visible")).to_have_id("e2")

        page.click("nav a[href='#e1']")
        page.locator("#e1 summary").first.click()
        page.evaluate("scrollTo(0, 150)")
        before = page.evaluate(place)
        turns.release(1)
        expect(page.locator("#changes")).to_contain_text("Sound")
        # The table has come in above, and what the reader looks at has stayed where it was.
        assert before[0] == 150 and abs(page.evaluate(place)[1] - before[1]) <= 1
        expect(page.locator("article:visible")).to_have_id("e1")
        expect(page.locator("#e1 details[open]")).to_have_count(1)

        page.check("#follow input")
        expect(page.locator("article:visible")).to_have_id("e3")
        turns.release(2)
        assert running.result().status == "completed"
        server.close("The run is over.", 60)
        expect(page.locator("#notice")).to_have_text("The run is over.")
        expect(page.locator("header .chip")).to_have_text("completed")
        assert page.evaluate("[...document.querySelectorAll('use')].every(u => document.querySelector(u.href.baseVal))")
        assert page.locator("nav a").all_inner_texts()[-1].split()[:2] == ["5", "finish"]
        assert problems == []
