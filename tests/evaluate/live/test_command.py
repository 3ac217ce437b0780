import re
from urllib.parse import unquote

import pytest

from backtrack_agent import ScriptedModel
from backtrack_agent.datasets.recordings import is_replayable
from backtrack_agent.datasets.sources import open_source
from backtrack_agent.devices.protocol import Traits
from backtrack_agent.errors import InputError, ModelError
from backtrack_agent.evaluate.failures import SetupFailed
from backtrack_agent.evaluate.journal import read_settings
from backtrack_agent.evaluate.live.recorded import recorded_suite
from backtrack_agent.evaluate.live.virtual import VirtualCase
from backtrack_agent.evaluate.request import SuiteRequest
from backtrack_agent.models.loading import DEFAULT_PHONE_MODEL
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone
from backtrack_agent.screen.actions import Finish

ARMS = ("--ablation", "generator", "--ablation", "full")


def figures(result):
    return {name: {**arm, "effort": {**arm["effort"], "seconds": 0}} for name, arm in result["arms"].items()}


def failing_from(call, error):
    def reply(prompt):
        calls.append(prompt)
        if len(calls) >= call:
            raise error
        return "finish"

    calls = []
    return lambda: ScriptedModel(reply)


def test_arms_share_one_model_and_the_page_links_to_failed_runs(command):
    result = command.json("--limit", 2, *ARMS)
    assert (result["success_rate"], result["arm"], result["tasks"], len(command.models)) == (0, "full", 2, 1)
    assert result["arms"]["full"]["difference"]["success"]["count"] == 2
    assert re.findall(r", (\w+): failure", command.err) == ["generator", "full"] * 2
    links = re.findall(r'href="(.*?)"', (command.folder / "index.html").read_text(encoding="utf-8"))
    assert [(command.folder / unquote(link)).is_file() for link in links] == [True] * 4
    assert command.run("--summary") == 0
    assert "false finishes" in command.out


def test_a_stopped_evaluation_is_summarised_and_resumes_to_the_same_numbers(command, tmp_path):
    sound, command.make_model = command.make_model, failing_from(4, KeyboardInterrupt())
    assert command.run("--limit", 3, *ARMS) == 130
    assert [arm["tasks"] for arm in command.json("--summary")["arms"].values()] == [2, 1]
    command.make_model = sound
    resumed = command.json("--limit", 3, *ARMS)
    assert command.models[-1].usage.calls == 5
    spread = command.json("--limit", 3, *ARMS, "--out", tmp_path / "b", "--workers", 2)
    assert all(model.usage.calls for model in command.models[-2:])
    assert figures(resumed) == figures(spread)


def test_a_summary_keeps_the_order_of_the_arms_whichever_ended_first(command):
    command.json("--limit", 1, *ARMS)
    journal = command.folder / "results-0.jsonl"
    journal.write_bytes(b"".join(reversed(journal.read_bytes().splitlines(keepends=True))))
    assert list(command.json("--summary")["arms"]) == ["generator", "full"]


def test_tasks_that_cannot_be_set_up_are_counted_and_named(command, monkeypatch):
    def staged(case, worker):
        if case.seed < 4:
            raise SetupFailed("its app is missing")
        return sound(case, worker)

    sound = VirtualCase.staged
    monkeypatch.setattr(VirtualCase, "staged", staged)
    result = command.json("--limit", 5)
    assert (result["tasks"], result["arms"]["full"]["setup_failures"], len(result["unscored"])) == (1, 4, 4)
    assert "could not be set up" in result["notes"][0] and "its app is missing" in result["notes"][0]


def test_a_device_that_is_no_phone_can_still_be_consequential(command, monkeypatch):
    class Site(DirectDevice):
        traits = Traits(persistent=False)

    monkeypatch.setattr("backtrack_agent.evaluate.live.user_tasks.connect", lambda name, **options: Site(Phone(0)))
    tasks = command.folder.with_name("tasks.yaml")
    tasks.write_text("version: 1\ntasks:\n- {id: a, goal: Wait, checks: [{shows: Clock}]}\n", encoding="utf-8")
    flags = ("--tasks", tasks, "--device", "web:http://127.0.0.1:1")
    for twice in (("--workers", 2), flags[2:]):
        assert command.run(*flags, *twice) == 2
        assert "one task at a time" in command.err
    assert command.json(*flags)["config"]["model"]["name"] == DEFAULT_PHONE_MODEL


def test_model_failures_are_counted_apart_and_run_again(command):
    sound, command.make_model = command.make_model, failing_from(2, ModelError("The server is down."))
    assert command.run("--limit", 9, "--ablation", "generator") == 3
    arm = command.json("--summary")["arms"]["generator"]
    assert (arm["tasks"], arm["model_failures"], arm["device_failures"]) == (1, 3, 0)
    command.make_model = sound
    arm = command.json("--limit", 4, "--ablation", "generator")["arms"]["generator"]
    assert (arm["tasks"], arm["model_failures"]) == (4, 0)


def test_an_unreadable_model_fails_the_task(command):
    command.make_model = lambda: ScriptedModel(lambda prompt: "???")
    arm = command.json("--limit", 1)["arms"]["full"]
    assert (arm["statuses"], arm["model_failures"]) == ({"model_error": {"success": 0, "failure": 1}}, 0)


def test_an_outage_is_not_known_by_its_words(command):
    command.make_model = failing_from(1, ModelError("The proxy gave no usable action."))
    assert command.run("--limit", 1) == 3
    assert "full: model: The proxy" in command.err


def test_only_like_evaluations_are_paired_or_resumed(command, tmp_path):
    command.json("--limit", 1)
    other = ("--limit", 1, "--out", tmp_path / "b", "--against", command.folder)
    assert command.run(*other, "--max-actions", 9) == 2
    assert "different budget" in command.err
    assert command.json(*other, "--model", "org/other")["arms"]["full"]["against"]["success"]["count"] == 1
    assert command.run("--limit", 1, "--seed", 1) == 2
    assert "different task list" in command.err


def test_the_default_split_is_varied_and_a_folder_of_another_names_its_own(command, tmp_path):
    command.json("--limit", 1, "--split", "test")
    assert command.run("--limit", 1) == 2
    assert "--split test" in " ".join(command.err.split())
    assert command.json("--limit", 2, "--split", "test")["tasks"] == 2
    command.json("--limit", 1, "--out", tmp_path / "b")
    assert read_settings(tmp_path / "b")["task list"]["split"] == "varied-test"


def test_a_model_that_cannot_be_loaded_does_not_claim_the_folder(command):
    def missing():
        raise InputError("There is no model folder typo.")

    sound, command.make_model = command.make_model, missing
    assert command.run("--limit", 1, "--model", "typo") == 2
    command.make_model = sound
    assert command.json("--limit", 1)["tasks"] == 1


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--ablation", "none"), "Unknown ablation"),
        (("--split", "train"), "Unknown split"),
        (("--device", "emulator-1"), "--tasks FILE"),
        (("--device", "virtual:3"), "--seed"),
        (("--device", "recorded:nowhere"), "does not exist"),
        (("--device", "recorded:a", "--split", "test"), "--split"),
        (("--device", "a", "--device", "b", "--workers", "3"), "Leave out --workers"),
        (("--bench", "."), "--bench does not go with virtual"),
        (("--summary",), "no readable"),
        (("--summary", "--limit", "2"), "--summary reads"),
    ],
)
def test_bad_flags_are_refused_before_a_model_is_loaded(command, flags, words):
    assert command.run(*flags) == 2
    assert words in command.err
    assert not command.models
    assert not command.folder.exists()


def test_a_recorded_goal_is_met_by_its_gold_route_and_not_by_finishing_at_once(command, real):
    app = real / "droidtask" / "applauncher"
    cases = recorded_suite(SuiteRequest((f"recorded:{app}",))).cases
    assert len(cases) == sum(map(is_replayable, open_source(app).episodes()))
    with cases[0].staged(0) as stage:
        assert stage.truth().is_right(cases[0].episode.steps[0].action)
        for step in cases[0].episode.steps:
            if not isinstance(step.action, Finish):
                stage.device.act(step.action)
        assert stage.check(None).success
    assert command.json("--device", f"recorded:{app}", "--limit", 2)["success_rate"] == 0


@pytest.mark.parametrize(("reply", "passed"), [("finish", "met"), ("give up", "impossible")])
def test_one_habit_passes_only_one_kind_of_varied_task(command, reply, passed):
    command.make_model = lambda: ScriptedModel(lambda prompt: reply)
    arm = command.json("--split", "varied-held-out-templates", "--limit", 13)["arms"]["full"]
    assert {kind: figure["value"] for kind, figure in arm["by_kind"].items()} == {
        kind: kind == passed for kind in ("change", "impossible", "met")
    }
    assert arm["outcomes"]["false_finishes"]["value"] == pytest.approx(9 / 13 if reply == "finish" else 0, abs=1e-3)
