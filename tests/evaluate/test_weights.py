import json
import os

import pytest

from backtrack_agent import AgentConfig, InputError
from backtrack_agent.evaluate.comparing import comparison_report
from backtrack_agent.evaluate.journal import Journal
from backtrack_agent.evaluate.live.cases import TaskSuite
from backtrack_agent.evaluate.live.evaluation import Plan
from backtrack_agent.evaluate.live.results import TaskResult


def model(parent, content=b"1234", time=1000):
    file = parent / "model" / "adapter.safetensors"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    os.utime(file, (time, time))
    return file.parent


def evaluate(weights, folder):
    """Gives how many cases the folder held."""
    plan = Plan(TaskSuite([], {}), AgentConfig().updated({"model": {"name": str(weights)}}), ("full",))
    with Journal(folder, TaskResult, plan.settings()) as journal:
        journal.add(TaskResult(key="a", task="a", arm="full"))
    return len(journal.done)


def as_first_stored(folder):
    """0.1.0 kept a file's name, size and time."""
    path = folder / "evaluation.json"
    stored = json.loads(path.read_bytes())
    stored["settings"]["weights"] = [stamp[:3] for stamp in stored["settings"]["weights"]]
    path.write_text(json.dumps(stored), encoding="utf-8")


def test_a_copy_resumes_and_other_content_of_the_same_size_and_time_does_not(tmp_path):
    evaluate(model(tmp_path), tmp_path / "out")
    assert evaluate(model(tmp_path / "elsewhere", time=2000), tmp_path / "out") == 1
    with pytest.raises(InputError, match="different weights"):
        evaluate(model(tmp_path, b"4321"), tmp_path / "out")


@pytest.mark.parametrize("why", ["old", "large"])
def test_with_no_digest_the_time_decides(tmp_path, monkeypatch, why):
    if why == "large":
        monkeypatch.setattr("backtrack_agent.evaluate.weights._MOST_BYTES_READ", 3)
    evaluate(model(tmp_path), tmp_path / "out")
    if why == "old":
        as_first_stored(tmp_path / "out")
    assert evaluate(model(tmp_path), tmp_path / "out") == 1
    with pytest.raises(InputError, match="different weights"):
        evaluate(model(tmp_path, time=2000), tmp_path / "out")


@pytest.mark.parametrize(("content", "changed"), [(b"1234", []), (b"4321", ["weights"])])
def test_a_comparison_names_only_weights_that_differ(tmp_path, content, changed):
    evaluate(model(tmp_path), tmp_path / "before")
    evaluate(model(tmp_path, content, time=2000), tmp_path / "after")
    assert list(comparison_report(tmp_path / "before", tmp_path / "after").as_json()["changed_settings"]) == changed
