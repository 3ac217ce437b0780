import pytest

from backtrack_agent import AgentConfig, InputError, connect, load_config
from backtrack_agent.datasets.sources import open_source
from backtrack_agent.textfiles import from_system, read_yaml, validate, write_atomically


def written(tmp_path, text):
    path = tmp_path / "settings.yaml"
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize("line", ["  steps:~5", "~~steps: 5", "  steps~: 5", "  steps: ~5", "  steps: 5~", "  -~a"])
def test_a_non_breaking_space_is_named_with_its_line(tmp_path, line):
    with pytest.raises(InputError, match="line 2 has a non-breaking"):
        read_yaml(written(tmp_path, f"limits:\n{line}\n".replace("~", "\u00a0")))


def test_a_non_breaking_space_inside_a_value_or_a_comment_is_kept(tmp_path):
    text = '# a~b~\ngoal: Wi-Fi~?\nwords: ["~a"]\nlabels:\n  - 10~km\n'.replace("~", "\u00a0")
    assert read_yaml(written(tmp_path, text)) == {"goal": "Wi-Fi\xa0?", "words": ["\xa0a"], "labels": ["10\xa0km"]}


@pytest.mark.parametrize(
    ("data", "message"), [({"apps": "Settings"}, "apps should be a list"), ({"limits": 5}, "keys are: steps, ")]
)
def test_a_value_of_the_wrong_shape_is_explained_in_yaml_s_terms(data, message):
    with pytest.raises(InputError, match=message):
        validate(AgentConfig, data, "settings.yaml")


def test_text_from_the_system_that_is_no_utf_8_is_refused():
    assert from_system("é 你好", "The task") == "é 你好"
    with pytest.raises(InputError, match="The task is not UTF-8"):
        from_system("caf\udce9", "The task")


def test_a_write_that_fails_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(InputError, match="Cannot write"):
        write_atomically(tmp_path / "taken", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


@pytest.mark.parametrize("opens", [load_config, open_source, lambda path: connect(f"recorded:{path}")])
def test_a_path_that_begins_with_a_tilde_and_names_no_user_is_just_missing(opens):
    with pytest.raises(InputError, match="~no such user"):
        opens("~no such user/file.yaml")
