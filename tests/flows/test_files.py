"""Flow files as people save them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backtrack_agent import InputError, load_flow
from backtrack_agent.flows.flow import FlowStep
from backtrack_agent.flows.reading import parse_flow
from backtrack_agent.flows.steps import Check
from backtrack_agent.flows.writing import edited, flow_text
from tests.flows.people import flow_file

FLOW = """\
version: 1  # the format
parameters:
  code: 007
secrets: [PIN]
steps:
  - tap: No
  - type: 12:30
    into: 名字
  - type: {{code}}
    into: on
    submit: yes
  - press: Back
checks:
  - steps: [tap: 1.50]
    shows: null
    state: off
"""


def items(flow):
    return [entry.item for entry in flow.entries]


@pytest.mark.parametrize(
    ("encoding", "ending"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", " \r"), ("utf-8", "\n\n")],
)
def test_values_stay_as_they_were_typed(tmp_path, encoding, ending):
    (tmp_path / "flow.yaml").write_bytes(FLOW.replace("\n", ending).encode(encoding))
    assert items(load_flow(tmp_path / "flow.yaml").filled({})) == [
        FlowStep(tap="No"),
        FlowStep(type="12:30", into="名字"),
        FlowStep(type="007", into="on", submit=True),
        FlowStep(press="back"),
        FlowStep(tap="1.50"),
        Check(shows="null", state="off"),
    ]


@pytest.mark.parametrize(
    ("step", "line", "words"),
    [
        ("tapp: OK", 4, "unknown key 'tapp'. Write tap"),
        ("type: a\n    in: b", 5, "unknown key 'in'"),
        ("tap: a\n    tap: b", 5, "'tap' is given twice"),
        ("tap: a\n    shows: b", 4, "tap is no part of a check"),
        ("tap: a\n    open: b", 4, "give exactly one"),
        ("tap：OK", 4, "plain colon"),
        ("tap:OK", 4, "a space after it"),
        ("tap: “OK”", 4, "curly"),
        ("tap: #general", 4, "tap has no value"),
        ("type: Room #4\n    into: a", 4, "drops all from the #"),
        ("type: !now go\n    into: a", 4, "begins with !"),
        ("tap: [a]", 4, "one text"),
        ("tap: Note: one", 4, "quotes"),
        ("tap: {{who}} Smith", 4, "quotes"),
        ("tap: a\n\trow: b", 5, "indent with spaces"),
        ("tap:\u00a0a", 4, "special space"),
        ("tap: '{{HOME}}'", 4, "HOME is not declared"),
        ("shell: echo {{x}}", 4, "cannot be put in a shell line"),
        ("wait: soon", 4, "wait: "),
        ("press: menu", 4, "'back', 'home' or 'enter'"),
        ("tap: a\n    nth: second", 4, "such as 2 or 2 of 3"),
        ("open: a\n    row: b", 4, "row goes with"),
        ("answer: a", 4, "unknown key 'answer'"),
        ("&loop {steps: [*loop], shows: a}", 4, "no steps of their own"),
    ],
)
def test_a_wrong_step_is_named_with_its_line(tmp_path, step, line, words):
    with pytest.raises(InputError) as refusal:
        load_flow(flow_file(tmp_path, "open: a", step))
    assert f"my flow.yaml, line {line}" in str(refusal.value)
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "not a flow"),
        ("- tap: a", "not a flow"),
        ("version: 2\nroutes: []", "line 1: the version is '2'"),
        ("steps: [tap: a]", "version is missing"),
        ("version: 1\ntasks: []", "is a task file"),
        ("version: 1\nsteps:", "no steps"),
        ("version: 1\nsteps:\n  tap: a", "line 3: this should be a list"),
        ("version: 1\nstep: [tap: a]", "line 2: unknown key 'step'"),
        ("version: 1\nsteps: [tap: a]\nsteps: [tap: b]", "line 3: 'steps' is given twice"),
        ("version: 1\nchecks: [tap: a]", "Put it under `steps:`"),
        ("version: 1\nparameters: {a b: c}\nsteps: [tap: a]", "cannot be a name"),
        ("version: 1\npatience: -1\nsteps: [tap: a]", "line 2: patience"),
    ],
)
def test_a_wrong_file_is_named_with_its_fix(text, words):
    with pytest.raises(InputError, match=words):
        parse_flow(text, "flow.yaml")


@pytest.mark.parametrize("text", ["{{ who }}", "Hi {{who }}", "${who}"])
def test_another_tools_placeholder_is_not_typed_as_it_stands(text):
    flow = f'version: 1\nparameters: {{who: Ada}}\nsteps:\n  - type: "{text}"\n'
    with pytest.raises(InputError, match=r"line 4: .* Write \{\{who\}\}"):
        parse_flow(flow, "flow")
    assert parse_flow(flow.replace("who:", "other:"), "flow").entries[0].item.type == text


def test_a_parameter_has_to_be_known_and_set():
    flow = parse_flow("version: 1\nparameters:\n  who:\nsteps: [tap: '{{who}}']", "flow.yaml")
    for values, words in (({}, "Give --set who=VALUE"), ({"whom": "a"}, "Use one of: who"), ({"who": " "}, "line 4")):
        with pytest.raises(InputError, match=words):
            flow.filled(values)


AWKWARD = ["yes", "007", "12:30", "~", "", " a ", "“a”", "a #b", "!a", "&a", "- a", "a: b", "a\nb", "a\u00a0", "\u2028"]


@given(st.sampled_from(AWKWARD) | st.text().filter(lambda text: "{{" not in text))
def test_any_text_is_written_so_that_it_reads_back(text):
    step = FlowStep(type=text, into="Name")
    flow = parse_flow(flow_text("", {"a": text}, (), [step]), "flow.yaml")
    assert (items(flow), flow.parameters) == ([step], {"a": text})


@pytest.mark.parametrize(
    "steps",
    [
        "\n  # first\n  - tap: a  # why\n  - shows: z\n",
        "\n- row: r\n  tap: a  # why\n\n# first\n- shows: z",
        "\n  -\n    tap: >\n      a\n  - shows: z  # why # first\n",
        " [tap: a, shows: z]  # why # first",
        "\n  - {tap: a}  # why\n  - shows: z # first\n",
    ],
)
def test_an_edit_changes_one_step_and_keeps_the_comments(steps):
    flow, new = (
        parse_flow(f"version: 1\nsteps:{steps}", "flow.yaml"),
        [FlowStep(tap="b, c"), FlowStep(type="no", into="d")],
    )
    text = edited(flow, {flow.entries[0]: new})
    assert items(parse_flow(text, "flow.yaml")) == [*new, Check(shows="z")]
    assert "# why" in text
    assert "# first" in text
