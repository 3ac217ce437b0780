import pytest

from backtrack_agent.errors import PageError
from backtrack_agent.screen.page import Page
from tests.pages import button, window, xml


def saved(tmp_path, declared, encoding, before=""):
    declaration = f"<?xml version='1.0' encoding='{declared}'?>" if declared else ""
    path = tmp_path / "dump.xml"
    path.write_bytes(f"{before}{declaration}{xml(window(button('设置')))}UI hierchary dumped".encode(encoding))
    return path


@pytest.mark.parametrize(
    ("declared", "encoding"), [("GBK", "gbk"), ("UTF-8", "utf-8-sig"), ("UTF-8", "utf-16"), ("", "utf-8")]
)
@pytest.mark.parametrize("before", ["", "java.io.IOException: 无\n\tat a.B.<init>(B.java:1)\n", "{warning} slow\n"])
def test_a_dump_is_read_in_its_own_encoding_whatever_is_printed_around_it(tmp_path, declared, encoding, before):
    assert Page.load(saved(tmp_path, declared, encoding, before)).elements[0].label == "设置"


@pytest.mark.parametrize(("declared", "named"), [("UTF-8", "UTF-8"), ("", "UTF-8"), ("klingon", "KLINGON")])
def test_a_dump_in_another_encoding_is_refused_by_name(tmp_path, declared, named):
    with pytest.raises(PageError, match=rf"dump\.xml: .*encoding,? {named}"):
        Page.load(saved(tmp_path, declared, "gbk"))


def test_a_droidbot_state_in_another_encoding_is_refused(tmp_path):
    (tmp_path / "state.json").write_bytes('{"views": [], "foreground_activity": "设置"}'.encode("gbk"))
    with pytest.raises(PageError, match=r"state\.json: .*not UTF-8"):
        Page.load(tmp_path / "state.json")
