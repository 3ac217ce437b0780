"""A model that writes in a GUI dialect, from Mobile3M's files to its score. The app and the tasks are made up."""

import json

import pytest
import yaml

from backtrack_agent import Agent, AgentConfig, ScriptedModel
from backtrack_agent.datasets.build.builder import build
from backtrack_agent.datasets.build.corpus import Corpus
from backtrack_agent.datasets.build.records import BuildSettings
from backtrack_agent.datasets.held_out import split_of_goal
from backtrack_agent.datasets.recordings import replay
from backtrack_agent.datasets.sources import open_source
from backtrack_agent.evaluate.journal import read_results
from backtrack_agent.evaluate.offline.results import EpisodeResult
from backtrack_agent.models.dialects.names import DIALECTS, dialect_named
from backtrack_agent.models.loading import load_model
from backtrack_agent.models.protocol import LAYOUTS_VERSION
from backtrack_agent.models.situation import Situation
from backtrack_agent.prompting.recorded_steps import RecordedSteps
from backtrack_agent.screen.actions import Key, Tap, TypeText
from backtrack_agent.screen.page import Page
from backtrack_agent.train.conversations import PICTURE, write_conversations
from tests.compat.probes import backtrack, lines_of
from tests.datasets import apps
from tests.datasets.build.toy import rows_of
from tests.models.local.tiny import save_tiny_model

# Recorded episodes have no list of installed apps.
APPS = 'Apps: "music"\n'


def searches(train, val=0, test=0):
    """Tasks to type into the app's field, so many of each split."""
    goals = [f"search {number}" for number in range(100)]
    counts = {"train": train, "val": val, "test": test}
    chosen = [[goal for goal in goals if split_of_goal(goal) == split][:count] for split, count in counts.items()]
    return [{"name": "music0_5", "task": goal} for goals in chosen for goal in goals]


@pytest.fixture(scope="module")
def typing_data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("typing")
    apps.write_mobile3m(folder / "source", tasks=searches(1))
    build(BuildSettings(source=str(folder / "source"), siblings=3, detours=0), folder / "built")
    return folder


def comparable(messages):
    return [(speaker, text.replace(APPS, "")) for speaker, text in messages]


@pytest.mark.parametrize("dialect", [dialect.name for dialect in DIALECTS])
def test_conversations_are_those_of_a_run_that_gives_their_replies(typing_data, tmp_path, dialect):
    counts = write_conversations(typing_data / "built", tmp_path, dialect)["train"]
    rows = lines_of(tmp_path / "train.jsonl")
    acting = [row for row in rows if row["role"] == "generator"]
    assert (len(acting), counts["dropped"]) == (2 if dialect == "native" else 3, 0)
    assert all((tmp_path / image).is_file() for row in rows for image in row["images"])
    if dialect == "gui-owl-1.5":
        assert all(row["messages"][-1]["content"].startswith("Action: ") for row in acting)

    (episode,) = open_source(typing_data / "source").episodes()
    model = ScriptedModel([row["messages"][-1]["content"] for row in acting], dialect=dialect)
    model.prompt_version = LAYOUTS_VERSION
    result = Agent(replay(episode), model, AgentConfig()).run(episode.goal, tmp_path / "run")
    assert (result.status, result.backtracks) == ("completed", 0)
    assert not any("nothing changed" in prompt.text for prompt in model.prompts)
    taught = [comparable((m["role"], m["content"]) for m in row["messages"]) for row in rows]
    for prompt in (prompt for prompt in model.prompts if prompt.wants != "risk"):
        asked = comparable(
            (speaker, "".join(part if isinstance(part, str) else PICTURE for part in parts))
            for speaker, parts in prompt.turns
        )
        assert asked in [turns[:-1] for turns in taught]
        if prompt.wants == "verdict":
            assert {turns[-1][1] for turns in taught if turns[:-1] == asked} == {"Yes"}


def test_typing_is_split_only_as_far_as_a_dialect_needs():
    page = Page.from_xml(apps.PAGES["music0"])
    situation, action = Situation("search", page), TypeText("jazz", (100, 200), submit=True)

    def calls(dialect, start=situation):
        return [call for _, call in RecordedSteps(dialect_named(dialect)).calls(start, action)]

    assert calls("native") == [action]
    assert calls("ui-tars-1.5") == [Tap(100, 200), TypeText("jazz", submit=True)]
    assert calls("gui-owl-1.5") == [Tap(100, 200), TypeText("jazz"), Key("enter")]
    assert calls("gui-owl-1.5", RecordedSteps().focused(situation, Tap(100, 200))) == [TypeText("jazz"), Key("enter")]
    with_no_tree = Situation("search", Page((720, 1280)), history=(Tap(105, 195),))
    assert calls("ui-tars-1.5", with_no_tree) == [TypeText("jazz", submit=True)]


def test_a_build_takes_a_models_tap_and_typing_as_one_right_prediction(typing_data, tmp_path):
    dialect, page = dialect_named("gui-owl-1.5"), Page.from_xml(apps.PAGES["music0"])
    replies = [dialect.write(action, page) for action in (Tap(100, 200), TypeText("晴天, 2"), Key("back"))]
    model = ScriptedModel(replies, dialect=dialect.name)
    build(BuildSettings(source=str(typing_data / "source"), detours=0), tmp_path, model)
    first = next(row for row in rows_of(tmp_path, "judgment") if row.predicted)
    assert (json.loads(first.action)["kind"], first.helped) == ("type", True)


def test_a_tiny_qwen3_vl_learns_to_type_and_is_scored_on_other_tasks(tmp_path):
    apps.write_mobile3m(tmp_path / "source", tasks=searches(4, 1, 2))
    backtrack(tmp_path, "data", "build", "source", "--out", "built", "--detours", 0, "--siblings", 0)
    backtrack(tmp_path, "export", "built", "--out", "talk", "--dialect", "gui-owl-1.5")
    # With one token for each system prompt and each reply, a model this small learns in seconds which reply is due.
    messages = [message for row in lines_of(tmp_path / "talk" / "train.jsonl") for message in row["messages"]]
    words = "\n".join(message["content"] for message in messages if message["role"] == "user")
    phrases = {m["content"] for m in messages if m["role"] != "user"} - {"Yes", "No"}
    base = save_tiny_model("qwen3_vl", tmp_path / "base", words, sorted(phrases))
    schedule = {"epochs": 99, "learning_rate": 1e-2, "warmup_updates": 0, "batch_size": 1}
    recipe = {
        "model": str(base),
        "data": "built",
        "out": "trained",
        "ranks": False,
        "dialect": "gui-owl-1.5",
        "precision": "fp32",
        "steps_per_pack": 2,
        "validate_every": 1000,
        "supervised": schedule | {"max_updates": 50},
        "rewards": schedule | {"max_updates": 1, "learning_rate": 1e-5},
    }
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(recipe), encoding="utf-8")
    stages = backtrack(tmp_path, "train", "all", "--config", "recipe.yaml")["stages"]
    assert [(stage["stage"], stage["dropped"]) for stage in stages] == [("shared", 0), ("rewards", 0)]

    command, model = ("eval", "mobile3m", "--data", "source", "--model", "trained"), load_model(tmp_path / "trained")
    result = backtrack(tmp_path, *command, "--out", "test", model=model)
    scored = {row.goal for row in read_results(tmp_path / "test", EpisodeResult)}
    assert len(scored) == 2 and scored.isdisjoint(Corpus(tmp_path / "built", "train").goals())
    assert (result["by_action"]["type"]["both"]["value"], result["task_success"]) == (1, 1)
    assert result["not_held_out"]["trained_on"] == 0
    seen = backtrack(tmp_path, *command, "--split", "train", "--limit", 1, "--out", "train", model=model)
    assert seen["not_held_out"]["trained_on"] == 1
    assert "NOT HELD OUT" in (tmp_path / "train" / "index.html").read_text(encoding="utf-8")
