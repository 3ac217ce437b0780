import pytest

from backtrack_agent.datasets.build.corpus import Corpus
from backtrack_agent.datasets.build.records import SETS, rows_file
from backtrack_agent.errors import InputError
from tests.datasets.build.toy import build_from, toy_episodes


@pytest.fixture
def built(tmp_path):
    build_from(toy_episodes(2, 1), tmp_path / "built")
    return tmp_path / "built"


@pytest.mark.parametrize("name", SETS)
def test_a_file_that_lost_rows_is_refused(built, name):
    assert Corpus(built, "train").steps
    path = rows_file(built, name, "train")
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[:-1]) + b"\n")
    with pytest.raises(InputError, match=f"has {len(lines) - 1} of the {len(lines)} rows .* new --out"):
        Corpus(built, "train")


def test_a_damaged_or_missing_file_is_built_again_elsewhere(built):
    path = rows_file(built, "judgment", "train")
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match=r"is damaged.* new --out"):
        Corpus(built, "train")
    path.unlink()
    with pytest.raises(InputError, match=r"Cannot read.* new --out"):
        Corpus(built, "train")
