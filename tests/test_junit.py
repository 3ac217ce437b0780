from xml.etree import ElementTree

from hypothesis import example, given
from hypothesis import strategies as st

from backtrack_agent.junit import JUnitCase, write_junit


def test_cases_are_counted_and_keep_their_words(tmp_path):
    cases = [
        JUnitCase("开启 🎉", "a", seconds=1.5),
        JUnitCase("<b>&", "a", "failure", 'Not so: "x"\n]]>\x1b[0m'),
        JUnitCase("c", "a", "error", "gone"),
        JUnitCase("d", "a", "skipped"),
    ]
    write_junit(tmp_path / "new folder/junit.xml", {"suite": cases})
    (suite,) = ElementTree.parse(tmp_path / "new folder/junit.xml").getroot()
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped", "time")] == [*"4111", "1.500"]
    assert [case.get("name") for case in suite] == ["开启 🎉", "<b>&", "c", "d"]
    assert suite[1].find("failure").get("message") == 'Not so: "x"\n]]>\\x1b[0m'


@given(st.text(st.characters()))
@example("\x00\ud800\uffff\x0c")
def test_any_text_gives_valid_xml(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.xml"
    write_junit(path, {text: [JUnitCase(text, text, "failure", text, output=text)]})
    assert ElementTree.parse(path).getroot().get("failures") == "1"
