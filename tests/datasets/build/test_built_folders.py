import shlex
import shutil

import pytest
from typer.testing import CliRunner

from backtrack_agent.cli.main import app
from backtrack_agent.datasets.build.corpus import Corpus
from backtrack_agent.datasets.build.records import CARD_FILE, SETS, read_card, rows_file
from backtrack_agent.errors import InputError
from data.make_samples import SAMPLES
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


@pytest.mark.parametrize("given", ["my episodes", "my episodes/episodes.jsonl", "absent", "empty"])
def test_the_advised_build_works(tmp_path, given):
    source = shutil.copytree(SAMPLES / "episodes", tmp_path / "my episodes")
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="not a finished data set") as refusal:
        read_card(tmp_path / given)
    filled = {"SOURCE": str(source), "NEW_FOLDER": str(tmp_path / "new")}
    command = [filled.get(word, word) for word in shlex.split(str(refusal.value).split("`")[1])[1:]]
    CliRunner().invoke(app, [*command, "--picture-side", "64"], catch_exceptions=False)
    assert (tmp_path / ("new" if "episodes" in given else given) / CARD_FILE).is_file()


def test_the_advice_for_an_interrupted_build_or_a_lost_card(built, tmp_path):
    def interrupt(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_from(toy_episodes(2, 1), tmp_path / "half", report=interrupt)
    with pytest.raises(InputError, match=r"same `backtrack data build` command again"):
        read_card(tmp_path / "half")
    assert "command again" in str(CliRunner().invoke(app, ["data", "inspect", str(tmp_path / "half")]).exception)
    (built / CARD_FILE).unlink()
    with pytest.raises(InputError, match="new --out"):
        read_card(built)


def test_a_built_data_set_is_not_taken_for_an_archive(built, tmp_path):
    for command in (["inspect", built], ["inspect", tmp_path], ["build", built, "--out", tmp_path / "again"]):
        error = CliRunner().invoke(app, ["data", *map(str, command)]).exception
        assert isinstance(error, InputError)
        assert f"{built} is a built data set (episodes: train 2, validation 1, test 0)" in str(error)
        assert "backtrack train" in str(error) and "archive" not in str(error)
