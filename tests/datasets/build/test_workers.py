import multiprocessing
import os
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from backtrack_agent.cli.main import app
from backtrack_agent.datasets.build import parts
from backtrack_agent.datasets.build.builder import build, build_with_workers
from backtrack_agent.datasets.build.records import BuildSettings
from backtrack_agent.datasets.build.virtual import virtual_episodes
from backtrack_agent.datasets.build.workers import side_by_side
from backtrack_agent.errors import BacktrackError, InputError, PageError
from tests.datasets.build.test_builder import files_of

SETTINGS = BuildSettings(source="virtual", episodes=4, held_out_episodes=0)


def faulty_episodes(settings, problems):
    def unreadable():
        problems.add("a page", "read late")
        raise PageError("unreadable")

    for at, episode in enumerate(virtual_episodes(settings)):
        problems.add(at, "skipped")
        if at == 1:
            yield replace(episode, start=unreadable)
        yield from (episode, episode)
    problems.add("the end", "cut short")


def load_faulty_source():
    parts.episodes_of = faulty_episodes
    return None, None


def dying():
    return os._exit


def test_two_workers_give_the_files_and_problems_of_one_also_when_resumed(tmp_path, monkeypatch):
    def interrupt(done):
        if done == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(parts, "episodes_of", faulty_episodes)
    card = build(SETTINGS, tmp_path / "one")
    assert [line.split(": ")[1] for line in card.problems[1:5]] == ["skipped", "read late", "unreadable", "skipped"]
    with pytest.raises(KeyboardInterrupt):
        build_with_workers(SETTINGS, tmp_path / "two", load_faulty_source, 2, interrupt)
    assert not multiprocessing.active_children()
    (next((tmp_path / "two" / "pages").iterdir()) / ".page.jpg.1.partial").touch()
    build_with_workers(SETTINGS, tmp_path / "two", load_faulty_source, 2)
    assert files_of(tmp_path / "two") == files_of(tmp_path / "one")


def test_a_mistyped_model_is_reported_before_the_folder_is_made(tmp_path):
    arguments = ["data", "build", "virtual", "--out", str(tmp_path / "out"), "--model", "./typo", "--workers", "2"]
    error = CliRunner().invoke(app, arguments).exception
    assert isinstance(error, InputError) and "no model folder ./typo" in str(error)
    assert not (tmp_path / "out").exists()


def test_a_worker_that_dies_is_an_error_and_no_hang():
    with side_by_side(1, dying) as submit, pytest.raises(BacktrackError, match="fewer --workers"):
        submit(1).result()


def negating():
    return int.__neg__


def test_workers_end_by_themselves_after_a_normal_finish():
    with side_by_side(1, negating) as submit:
        workers = multiprocessing.active_children()
        assert [submit(job).result() for job in (0, 1)] == [0, -1]
    assert [worker.exitcode for worker in workers] == [0]
