import json
from random import Random

import pytest
from typer.testing import CliRunner

from backtrack_agent import AgentConfig, InputError, ScriptedModel, Session
from backtrack_agent.agent.team import build_team
from backtrack_agent.cli.main import app
from backtrack_agent.devices.graph import Edge, MergedGraph
from backtrack_agent.evaluate.recovery.injection import KINDS, inject
from backtrack_agent.evaluate.recovery.recorded import measure_recorded, recorded_cases
from backtrack_agent.evaluate.recovery.reference import Reference
from backtrack_agent.evaluate.recovery.results import equally_weighted, summarize
from backtrack_agent.evaluate.recovery.virtual import RecoveryBenchmark
from backtrack_agent.phone.tasks import start_task
from backtrack_agent.recovery.outcome import Recovery
from backtrack_agent.screen.actions import Key
from tests.pages import button, label, page
from tests.recovery.rig import named


@pytest.fixture(scope="module")
def reference():
    return Reference(start_task("dark_theme", 0))


def test_the_test_passes_on_the_true_state_and_sees_a_switch_out_of_sight(reference):
    session = reference.rewound(reference.saved[1])
    assert reference.passes(1)
    session = reference.rewound(reference.saved[1])
    for step in ('tap "Display', 'tap "Adaptive', "press back"):
        reference.act(session, named(session.page, step))
    assert session.page.title == "Settings"
    assert not reference.passes(1)


def test_an_undo_that_only_claims_is_counted_as_false(reference, monkeypatch):
    monkeypatch.setattr(Session, "undo", lambda *_, **__: Recovery("restored", (), (), (), on_target=True))
    result = RecoveryBenchmark().measure(inject(reference, "toggle", 1, Random(0)))
    headline = summarize([result], "ours").headline
    assert (headline.verified_recovery.value, headline.false_restore.value) == (0, 1)


def test_cells_weigh_equally():
    assert equally_weighted([(90, 90), (0, 10)]).value == 0.5


@pytest.mark.parametrize(("score", "verified"), [(0.01, True), (0.99, False)])
def test_with_detection_only_a_noticed_mistake_is_recovered(reference, score, verified):
    team = build_team(AgentConfig(), ScriptedModel(lambda _: "give up", scores=lambda _: score))
    result = RecoveryBenchmark(team=team, detect=True).measure(inject(reference, "toggle", 1, Random(0)))
    assert result.arms["ours"].verified == verified
    assert result.arms["ours"].model_calls > 0


def test_the_command_covers_every_kind_and_gives_the_same_after_a_stop_and_with_workers(tmp_path, monkeypatch):
    def run(out, limit, *flags):
        command = ["eval", "recovery", "--limit", limit, "--seed", "3", "--faults", "--json", "--out", str(out), *flags]
        return json.loads(CliRunner().invoke(app, command).stdout) | {"out": ""}

    first, measured, measure = run(tmp_path, "8"), [], RecoveryBenchmark.measure
    monkeypatch.setattr(RecoveryBenchmark, "measure", lambda *given: measured.append(given) or measure(*given))
    run(tmp_path / "stopped", "3")
    assert run(tmp_path / "stopped", "8", "--workers", "3") == first
    assert len(measured) == 8
    assert (tmp_path / "stopped/recovery-cases.jsonl").read_bytes() == (tmp_path / "recovery-cases.jsonl").read_bytes()
    assert set(first["arms"]["ours"]["by_kind"]) == set(KINDS)
    assert first["verified_recovery_rate"] > first["arms"]["back_only"]["headline"]["verified_recovery"]["value"]
    assert first["arms"]["ours"]["headline"]["cases"] == 7
    assert "Recovery benchmark" in (tmp_path / "recovery.html").read_text(encoding="utf-8")


def test_a_folder_with_other_results_is_taken_and_they_are_not_mixed_in(tmp_path):
    (tmp_path / "recovery.json").write_text("{}", encoding="utf-8")
    cases = set()
    for seed in "12":
        CliRunner().invoke(app, ["eval", "recovery", "--limit", "1", "--seed", seed, "--out", str(tmp_path)])
        cases.add((tmp_path / "recovery-cases.jsonl").read_text(encoding="utf-8"))
    assert len(cases) == 2


def test_a_real_phone_is_refused():
    error = CliRunner().invoke(app, ["eval", "recovery", "--device", "emulator-5554"]).exception
    assert isinstance(error, InputError)
    assert "recorded:DIR" in str(error)


@pytest.mark.parametrize("back_is_recorded", [True, False])
def test_a_recording_gives_only_what_it_recorded(back_is_recorded):
    pages = {"home": page(label("Home"), button("About")), "about": page(label("About us"))}
    edges = [Edge("home", named(pages["home"], 'tap "About'), "about")]
    edges += [Edge("about", Key("back"), "home")] * back_is_recorded
    graph = MergedGraph("com.example.app", "home", pages, edges)
    cases = (measure_recorded(graph, "app", AgentConfig(), case) for case in recorded_cases(graph, 0, 10))
    case = next(case for case in cases if case.wrong == ('tap "About"',))
    assert case.arms["back_only"].verified == back_is_recorded
    assert case.arms["ours"].verified
    assert any("restart" in action.words for action in case.arms["ours"].recovery.actions) != back_is_recorded
