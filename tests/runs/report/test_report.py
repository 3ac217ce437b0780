import json
import shutil

import pytest
from lxml import html

from backtrack_agent import InputError, ScriptedModel
from backtrack_agent.runs.log import EVENTS, read_events
from backtrack_agent.runs.report.outline import outline_of
from backtrack_agent.runs.report.writer import write_report
from tests.runs.report.browser import find_chromium, open_tab
from tests.toy import Toy, run_on

MARKUP = "\"'></title></svg><script>document.title='run'</script><img src=x onerror=alert(1)>{{7*7}}"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A kept action, two undone ones, a rewind, a guarded payment and an answer, with markup wherever text goes."""
    abandoned = ['tap "Sound"', 'tap "Account"', 'type "x" into "Name"']
    replies = [*abandoned, 'tap "Account"', 'tap "Pay"', f"finish {json.dumps(MARKUP)}"]
    model = ScriptedModel(replies, scores=[0.6, 0.05, 0.05, 0.9, 0.9, 0.9, 0.9], advice=lambda prompt: MARKUP)
    folder = tmp_path_factory.mktemp("run")
    assert run_on(Toy(MARKUP), model, folder, MARKUP, {"reflector": {"max_reflections": 1}}).status == "completed"
    return folder


@pytest.fixture
def copy(run, tmp_path):
    return shutil.copytree(run, tmp_path / "run")


def parsed(folder):
    return html.fromstring(write_report(folder).read_text(encoding="utf-8"))


def test_a_rewind_folds_its_branch(run):
    tree = outline_of(read_events(run)).tree
    assert [(entry.kind, entry.fate) for entry in tree] == [("rewind", "undone"), *[("attempt", "kept")] * 3]
    assert [entry.fate for entry in tree[0].abandoned] == ["kept", "undone", "undone"]


def test_it_shows_verdicts_undos_and_marks(run):
    page = parsed(run)
    for words in ("rejected at 0.05", "restored", "Evidence", "Approved", '"Sound" turned on', "model call"):
        assert words in page.text_content()
    assert all(page.find_class(name) for name in ("target", "finger", "changed", "abandoned"))


def test_outside_text_stays_text_and_nothing_is_linked(run):
    page = parsed(run)
    assert page.findtext(".//h1") == MARKUP
    assert (len(page.xpath("//script")), page.xpath("//img | //@onerror | //@src | //@style")) == (1, [])
    assert all(link.startswith(("#", "data:")) for link in page.xpath("//@href"))


def test_a_run_killed_at_any_line_has_a_report(copy):
    lines = (copy / EVENTS).read_bytes().splitlines(keepends=True)
    for kept in range(1, len(lines), 3):
        (copy / EVENTS).write_bytes(b"".join(lines[:kept]) + lines[kept][:20])
        assert "unfinished" in parsed(copy).text_content()


def test_a_page_with_a_damaged_picture_is_drawn_from_its_tree(copy):
    for picture in copy.glob("pages/*.jpg"):
        picture.write_bytes(b"cut")
    assert "Sound" in [label.text for label in parsed(copy).find_class("label")]


def test_a_log_cannot_pull_in_a_file_from_outside(copy):
    log = copy / EVENTS
    log.write_bytes(log.read_bytes().replace(b"pages/0001.jpg", b"../private.jpg"))
    with pytest.raises(InputError, match="outside its folder"):
        write_report(copy)


def test_only_an_earlier_report_is_overwritten(run, tmp_path):
    notes = tmp_path / "notes.html"
    notes.write_text("mine", encoding="utf-8")
    with pytest.raises(InputError, match="not a report"):
        write_report(run, notes)
    assert write_report(run, tmp_path) == write_report(run, tmp_path / "report.html")


@pytest.mark.skipif(find_chromium() is None, reason="no Chromium or Chrome is on the PATH")
def test_in_a_browser(run, tmp_path):
    shown = "[...document.querySelectorAll('article')].filter(card => card.offsetHeight).map(card => card.id).join()"
    background = "getComputedStyle(document.body).backgroundColor"
    with open_tab(tmp_path / "profile") as tab:
        tab.prefer("light")
        tab.open(write_report(run, tmp_path / "alone.html"))
        assert tab.value(shown) == "e2"
        for key, card in (("ArrowUp", "e1"), ("ArrowUp", "e1"), ("n", "e2"), ("j", "e3"), ("End", "e7"), ("n", "e2")):
            tab.press(key)
            assert tab.value(shown) == card

        light = tab.value(background)
        tab.prefer("dark")
        assert tab.value(background) != light
        tab.press("t")
        assert tab.value(background) == light

        tab.call("Emulation.setDeviceMetricsOverride", width=380, height=800, deviceScaleFactor=1, mobile=False)
        assert tab.value("document.documentElement.scrollWidth") <= 380

        assert tab.named("Log.entryAdded") == tab.named("Runtime.exceptionThrown") == []
        addresses = [sent["request"]["url"] for sent in tab.named("Network.requestWillBeSent")]
        assert all(address.startswith("data:") or "alone.html" in address for address in addresses)
        tab.value("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
        assert tab.value("window.ran") is None
