import pytest

from backtrack_agent.errors import InputError
from backtrack_agent.jsonlines import JsonLinesWriter, read_json_lines
from tests.full_disk import files_limited_to


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new" / "lines.jsonl"


def texts(path):
    return list(read_json_lines(path, lambda record: record["text"], "a note"))


def test_a_line_cut_by_a_kill_is_ignored_and_then_replaced(path):
    with JsonLinesWriter(path) as writer:
        writer.append({"text": "你好\n\u2028\ud800"})
    path.write_bytes(path.read_bytes() + b'\n{"text": "cu')
    assert texts(path) == ["你好\n\u2028?"]
    with JsonLinesWriter(path) as writer:
        writer.append({"text": "next"})
        assert texts(path)[1:] == ["next"]


def test_a_full_disk_loses_only_the_record_in_hand(path):
    with JsonLinesWriter(path) as writer:
        writer.append({"text": "first"})
        with pytest.raises(InputError, match="Free some space"), files_limited_to(40):
            writer.append({"text": "long" * 20})
        writer.append({"text": "after"})
    assert texts(path) == ["first", "after"]


def test_a_file_has_one_writer_at_a_time(path):
    with JsonLinesWriter(path), pytest.raises(InputError, match="Another process"):
        JsonLinesWriter(path)
    JsonLinesWriter(path).close()


def test_a_folder_that_cannot_be_made_is_named(path):
    path.parent.touch()
    with pytest.raises(InputError, match=r"Cannot write to .*new"):
        JsonLinesWriter(path)


@pytest.mark.parametrize("damage", [b"{", b"[]", b"{}", b"\xff", b"[" * 100_000], ids=range(5))
def test_a_damaged_line_is_named(tmp_path, damage):
    (tmp_path / "a.jsonl").write_bytes(b'{"text": ""}\n' + damage + b"\n")
    with pytest.raises(InputError, match="line 2, is not a note"):
        texts(tmp_path / "a.jsonl")


def test_a_missing_file_is_named(path):
    with pytest.raises(InputError, match="Cannot read"):
        texts(path)
