import json
import subprocess
import sys

import pytest
from PIL import Image

from backtrack_agent import Page, compare
from backtrack_agent.errors import PageError
from backtrack_agent.screen import pictures, tree
from backtrack_agent.screen.actions import Swipe, Tap
from backtrack_agent.screen.drawing import draw_action
from tests.pages import SIZE, button, field, label, page, switch, view, window, xml


def labels(loaded):
    return [element.label for element in loaded.elements]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_dump_as_a_shell_saves_it(tmp_path, encoding):
    text = (
        "<?xml version='1.0' encoding='UTF-8'?>\r\n" + xml(window(label("你好"))) + "UI hierchary dumped to: /dev/tty"
    )
    (tmp_path / "a.xml").write_bytes(text.encode(encoding))
    assert labels(Page.load(tmp_path / "a.xml")) == ["你好"]


def test_appium_tags_are_class_names():
    loaded = Page.from_xml(
        '<hierarchy><android.widget.FrameLayout bounds="[0,0][100,200]">'
        '<android.widget.EditText text="Search" showing-hint="true" bounds="[0,0][100,50]"/>'
        '<android.widget.Button text="Hidden" displayed="false" bounds="[0,50][100,90]"/>'
        "</android.widget.FrameLayout></hierarchy>"
    )
    assert [(e.role, e.label, e.value) for e in loaded.elements] == [("field", "Search", "")]


def test_a_droidbot_state_with_its_screenshot(tmp_path):
    def entry(number, parent, children, text=None, visible=True):
        box = [[0, 0], [100, 200]]
        return {
            "temp_id": number,
            "parent": parent,
            "children": children,
            "text": text,
            "visible": visible,
            "bounds": box,
        }

    views = [entry(0, -1, [1, 2]), entry(1, 0, [0], "Shown"), entry(2, 0, [], "Hidden", visible=False)]
    (tmp_path / "state_1.json").write_text(json.dumps({"views": views, "foreground_activity": "a.b/.C"}), "utf-8")
    Image.new("RGB", (100, 400)).save(tmp_path / "screen_1.png")
    loaded = Page.load(tmp_path / "state_1.json")
    assert (labels(loaded), loaded.package, loaded.screenshot.size) == (["Shown"], "a.b", (100, 200))


def test_bounds_off_the_screen_are_clipped():
    assert page(view("Button", (-20, 0, 100, 50), "Edge", clickable=True)).elements[0].bounds == (0, 0, 100, 50)


def test_a_written_tree_reads_back():
    original = page(label("<a & b>"), field("x", password=True), switch("Wi-Fi", True), button("Go", enabled=False))
    assert tree.read_xml(tree.write_xml(original.tree)) == original.tree


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not well-formed"),
        ("Killed", "not well-formed"),
        (xml(window(label("Cut")))[:-30], "not well-formed"),
        ("<html/>", "not <hierarchy>"),
        ('<!DOCTYPE h [<!ENTITY a "aaaa">]><hierarchy><node text="&a;"/></hierarchy>', "DTD"),
        ("<hierarchy>" + "<node>" * 220 + "</node>" * 220 + "</hierarchy>", "limit"),
        ("<hierarchy>" + "<node/>" * (tree.MAX_NODES + 1) + "</hierarchy>", "limit"),
        ('{"views": 3}', "not a DroidBot state"),
        ("{", "damaged"),
    ],
    ids=range(9),
)
def test_a_bad_tree_is_refused_by_name(tmp_path, content, message):
    (tmp_path / "bad.xml").write_text(content, encoding="utf-8")
    with pytest.raises(PageError, match=f"bad.xml: .*{message}"):
        Page.load(tmp_path / "bad.xml")


def test_a_missing_damaged_or_huge_picture_is_refused(tmp_path, monkeypatch):
    with pytest.raises(PageError, match="does not exist"):
        Page.load(tmp_path / "a.png")
    Image.effect_noise((200, 200), 50).save(tmp_path / "a.png")
    with pytest.raises(PageError, match="not a readable"):
        pictures.read_image((tmp_path / "a.png").read_bytes()[:500])
    monkeypatch.setattr(pictures, "MAX_PIXELS", 100)
    with pytest.raises(PageError, match="over the limit"):
        Page.load(tmp_path / "a.png")


@pytest.mark.parametrize(("action", "inked"), [(Tap(500, 800), (500, 800)), (Swipe(500, 1500, 500, 500), (500, 1000))])
def test_an_action_is_drawn_on_a_copy(action, inked):
    blank = page(picture=Image.new("RGB", SIZE, "white"))
    assert draw_action(blank, action).getpixel(inked) != (255, 255, 255)
    assert blank.screenshot.getpixel(inked) == (255, 255, 255)


def test_importing_the_package_imports_no_torch():
    code = "import sys, backtrack_agent as b; [getattr(b, n) for n in b.__all__]; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_every_real_page_loads(real):
    paths = [*real.rglob("*.xml"), *real.rglob("state_*.json")]
    assert len(paths) > 1000
    for path in paths:
        loaded = Page.load(path)
        assert loaded.elements, path
        assert compare(loaded, Page(loaded.size, loaded.tree[::-1], activity=loaded.activity)).same, path
