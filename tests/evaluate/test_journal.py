import pytest

from backtrack_agent import AgentConfig
from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.journal import Entry, Journal, read_results


def test_a_line_cut_by_a_kill_is_dropped_and_a_failure_is_run_again(tmp_path):
    with Journal(tmp_path, Entry, {"seed": 1}) as journal:
        journal.add(Entry(key="a"))
        journal.add(Entry(key="b", failure="the server was down"))
    with (tmp_path / "results-0.jsonl").open("ab") as file:
        file.write(b'{"key": "c')
    assert [row.failure for row in read_results(tmp_path, Entry)] == ["", "the server was down"]
    with Journal(tmp_path, Entry, {"seed": 1}) as journal:
        assert list(journal.done) == ["a"]
        journal.add(Entry(key="b"))
    assert list(read_results(tmp_path, Entry)) == [Entry(key="a"), Entry(key="b")]


def test_results_of_other_settings_are_never_mixed_in(tmp_path):
    with Journal(tmp_path, Entry, {"seed": 1}), pytest.raises(InputError, match="different seed"):
        Journal(tmp_path, Entry, {"seed": 2}, shard=1)


def test_a_setting_that_the_folder_predates_counts_as_its_default(tmp_path):
    (tmp_path / "evaluation.json").write_text('{"version": 1, "settings": {"config": {"apps": []}}}', encoding="utf-8")
    Journal(tmp_path, Entry, {"config": AgentConfig().model_dump()}).close()
    with pytest.raises(InputError, match="different config"):
        Journal(tmp_path, Entry, {"config": AgentConfig(screenshots=False).model_dump()})


def test_one_shard_has_one_writer(tmp_path):
    with (
        Journal(tmp_path, Entry, {}),
        Journal(tmp_path, Entry, {}, shard=1),
        pytest.raises(InputError, match="Another"),
    ):
        Journal(tmp_path, Entry, {})


def test_somebody_s_folder_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine", encoding="utf-8")
    with pytest.raises(InputError, match="not empty"):
        Journal(tmp_path, Entry, {})
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "evaluation.json").write_text('{"version": 2, "settings": {}}', encoding="utf-8")
    with pytest.raises(InputError, match="Upgrade"):
        list(read_results(tmp_path, Entry))
