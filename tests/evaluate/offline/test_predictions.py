import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from backtrack_agent.cli.main import app
from backtrack_agent.datasets.episodes import AitwAction
from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.offline.aitw_matching import official_match
from data import layouts
from data.make_samples import SAMPLES
from tests.datasets import apps


def invoke(benchmark, data, file, *flags):
    command = ["eval", benchmark, "--data", str(data), "--predictions", str(file), *map(str, flags)]
    return CliRunner().invoke(app, command, catch_exceptions=False).stdout


def score(benchmark, data, file, *flags):
    return json.loads(invoke(benchmark, data, file, "--json", *flags))


def test_the_matcher_agrees_with_the_official_one(shared):
    cases = [json.loads(line) for line in (shared / "cases" / "aitw_matching.jsonl").read_text("utf-8").splitlines()]
    ours = [official_match(AitwAction(**c["gold"]), AitwAction(**c["predicted"]), c["boxes_yxhw"].copy) for c in cases]
    assert len(cases) == 400 and ours == [case["match"] for case in cases]


@pytest.mark.parametrize(
    ("x", "boxes", "match"),
    [
        (0.18, [], True),
        (0.2, [], False),
        (0.47, [[0.49, 0.0, 0.02, 0.2]], True),
        (0.49, [[0.49, 0.0, 0.02, 0.2]], False),
    ],
)
def test_taps_match_when_near_or_in_one_enlarged_box(x, boxes, match):
    gold, tap = AitwAction(4, (0.5, 0.05), (0.5, 0.05)), AitwAction(4, (0.5, x), (0.5, x))
    assert official_match(gold, tap, boxes.copy) is match


@pytest.fixture
def aitz(tmp_path):
    layouts.write_aitz(tmp_path / "data", "general", "test", layouts.made_up(2))
    return tmp_path / "data", tmp_path / "p.jsonl", list(layouts.right_predictions(layouts.made_up(2)))


def test_the_strict_score_minds_text_and_direction(aitz):
    data, file, lines = aitz
    lines[1] |= {"touch_yx": [0.2, 0.5], "lift_yx": [0.8, 0.5]}
    lines[2] |= {"text": ""}
    lines[7] |= {"text": " QUERY  1"}
    result = score("auto-ui", data, layouts.write_lines(file, lines))
    assert (result["step_accuracy"], result["task_accuracy"]) == (1, 1)
    assert result["measures"]["strict"] == {"step_accuracy": 0.8, "task_accuracy": 0.5}


def test_gaps_count_as_wrong_and_strays_are_named(aitz):
    data, file, lines = aitz
    lines[0] |= {"touch_yx": [300, 200]}
    lines[3] |= {"type": "dance"}
    strays = [lines[5] | {"type": 5}, lines[5] | {"episode_id": "nobody"}, lines[5] | {"step_id": 9}, "junk"]
    result = score("auto-ui", data, layouts.write_lines(file, [*lines[:4], *lines[5:], *strays]))
    assert (result["step_accuracy"], result["task_accuracy"]) == (0.7, 0.5)
    counts = {name: found["count"] for name, found in result["predictions"].items()}
    assert counts == {"missing": 1, "unreadable": 3, "duplicate": 1, "unknown": 2}
    assert "episode nobody, step 0: not in the data" in result["predictions"]["unknown"]["named"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_people_save_them_score_the_same(aitz, encoding):
    data, file, lines = aitz
    retyped = (line | {"episode_id": int(line["episode_id"]), "step_id": str(line["step_id"])} for line in lines)
    file.write_bytes("\r\n\r\n".join(map(json.dumps, retyped)).encode(encoding))
    assert score("auto-ui", data, file)["step_accuracy"] == 1


def test_one_json_list_scores_as_its_lines_do(aitz):
    data, file, lines = aitz
    file.write_text(json.dumps(lines, indent=2), encoding="utf-8")
    assert score("auto-ui", data, file)["step_accuracy"] == 1


def test_the_headline_is_the_mean_of_the_test_subsets(tmp_path):
    layouts.write_aitz(tmp_path / "data", "general", "test", layouts.made_up(1))
    layouts.write_aitz(tmp_path / "data", "install", "test", layouts.made_up(3, first_id=1))
    layouts.write_aitz(tmp_path / "data", "install", "train", layouts.made_up(1, first_id=9))
    file = layouts.write_lines(tmp_path / "p.jsonl", layouts.right_predictions(layouts.made_up(1)))
    result = score("auto-ui", tmp_path / "data", file)
    assert (result["step_accuracy"], result["overall"]["step_accuracy"]["official"]["value"]) == (0.5, 0.25)
    assert score("auto-ui", tmp_path / "data", file, "--split", "all")["episodes"] == 5
    assert "mean of 2" in invoke("auto-ui", tmp_path / "data", file)


def test_a_limit_does_not_make_the_other_predictions_unknown(aitz):
    data, file, lines = aitz
    result = score("auto-ui", data, layouts.write_lines(file, lines), "--limit", 1)
    assert (result["episodes"], result["predictions"]["unknown"]["count"]) == (1, 0)


@pytest.mark.parametrize(("content", "message"), [("", "no predictions"), ("a,b\n1,2", "one JSON object a line")])
def test_a_file_with_no_predictions_is_refused(aitz, content, message):
    data, file, _ = aitz
    file.write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        score("auto-ui", data, file)


def test_mobile3m_is_marked_by_box_and_text_and_walked_by_any_route(tmp_path):
    apps.write_mobile3m(tmp_path / "data")
    guesses = {
        "music0_2_3": [
            {"kind": "tap", "x": 600, "y": apps.row_y(0)},
            "click(<ref>设置</ref><box>[40,330][200,370]</box>)",
            "complete",
        ],
        "music0_2_3_4": [
            "click(<ref>我的</ref><box>[40,430][200,470]</box>)",
            {"kind": "tap", "x": 600, "y": apps.row_y(1)},
            "scroll(<box>[0,300][720,1184]</box>,up)",
            {"kind": "finish"},
        ],
        "music0_5": ["input(第1个空白输入框, <box>[0,160][720,260]</box>, '雨天')", "complete"],
    }
    lines = [
        {"episode_id": e, "step_id": i, "action": a} for e, actions in guesses.items() for i, a in enumerate(actions)
    ]
    result = score("mobile3m", tmp_path / "data", layouts.write_lines(tmp_path / "p.jsonl", lines))
    assert {name: round(scores["step_accuracy"] * 9) for name, scores in result["measures"].items()} == {
        "both": 6,
        "iou": 7,
        "text": 7,
    }
    assert (result["task_accuracy"], result["task_success"]) == (1 / 3, 2 / 3)
    assert result["walks"]["false_finishes"]["value"] == 1 / 3
    assert result["by_action"]["type"]["iou"]["value"] == 1


def test_the_samples_score_as_their_readme_says():
    assert score("episodes", SAMPLES / "episodes", SAMPLES / "episode_predictions.jsonl")["step_accuracy"] == 7 / 8
    assert score("auto-ui", SAMPLES / "aitz", SAMPLES / "aitz_predictions.jsonl")["step_accuracy"] == 0.9


def test_the_page_keeps_outside_text_as_text_and_published_figures_apart(tmp_path):
    made = [replace(episode, goal="<script>alert(1)</script>") for episode in layouts.made_up(1)]
    layouts.write_aitz(tmp_path / "data", "general", "test", made)
    file = layouts.write_lines(tmp_path / "p.jsonl", list(layouts.right_predictions(made))[1:])
    invoke("auto-ui", tmp_path / "data", file, "--out", tmp_path / "out")
    page = (tmp_path / "out" / "index.html").read_text(encoding="utf-8")
    assert "<script" not in page and "&lt;script" in page
    assert "78.04%" in page.partition("<aside>")[2].partition("</aside>")[0]
    assert str(tmp_path) not in page + (tmp_path / "out" / "summary.json").read_text(encoding="utf-8")


def test_two_evaluations_are_compared_in_pairs(aitz, tmp_path):
    data, file, lines = aitz
    invoke("auto-ui", data, layouts.write_lines(file, lines[1:]), "--out", tmp_path / "before")
    gain = score("auto-ui", data, layouts.write_lines(file, lines), "--against", tmp_path / "before")["difference"]
    assert (gain["step_accuracy"]["value"], gain["task_accuracy"]["value"]) == (0.1, 0.5)
