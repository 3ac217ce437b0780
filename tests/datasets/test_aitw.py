import json
import os
import pickle
from dataclasses import replace

import pytest

from backtrack_agent.datasets.sources import open_source
from backtrack_agent.datasets.survey import survey
from backtrack_agent.screen.actions import describe
from backtrack_agent.screen.candidates import candidates
from data import layouts

pytest.importorskip("numpy")
WRITERS = [layouts.write_auto_ui, layouts.write_tfrecord, layouts.write_seeclick, layouts.write_aitz]


@pytest.mark.parametrize("write", WRITERS)
def test_every_layout_gives_the_same_episodes(tmp_path, write):
    made = list(layouts.made_up(2))
    write(tmp_path, "web_shopping", "test", made)
    source = open_source(tmp_path)
    episodes = list(source.episodes())
    assert [(e.id, e.goal, e.subset) for e in episodes] == [(m.id, m.goal, "web_shopping") for m in made]
    steps = episodes[0].steps
    assert describe(steps[0].action).startswith('tap "item ')
    assert [describe(step.action) for step in steps[1:]] == ["scroll down", 'type "query 0"', "press enter", "finish"]
    assert steps[0].aitw.action.touch_yx == pytest.approx(made[0].actions[0].touch_yx)
    assert steps[0].aitw.boxes_yxhw()[1] == pytest.approx(made[0].boxes[1])
    if write is layouts.write_auto_ui:
        assert steps[2].page.screenshot is None and "no screenshots" in source.notes[0]
    else:
        assert steps[2].page.screenshot.tobytes() == layouts.screenshot(2).tobytes()


def test_a_page_of_detected_elements_offers_every_aitw_action(tmp_path):
    layouts.write_aitz(tmp_path, "general", "test", layouts.made_up(1))
    offered = set(map(describe, candidates(next(open_source(tmp_path).episodes()).steps[0].page)))
    assert {'tap "item 0"', "scroll left", "scroll down", "type", "press enter", "press home", "finish"} <= offered


@pytest.mark.parametrize("protocol", [2, 3, 5])
def test_arrays_are_read_in_every_pickle_protocol(tmp_path, protocol):
    (made,) = layouts.made_up(1)
    layouts.write_auto_ui(tmp_path, "single", "val", [made], protocol)
    (episode,) = open_source(tmp_path).episodes()
    assert episode.split == "val"
    assert episode.steps[0].aitw.boxes_yxhw()[2] == pytest.approx(made.boxes[2])


class MakesAFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_a_pickle_never_runs_code(tmp_path):
    (tmp_path / "general_blip_test.obj").write_bytes(pickle.dumps([MakesAFolder(tmp_path / "ran")]))
    source = open_source(tmp_path)
    assert list(source.episodes()) == []
    assert "may not run code" in source.problems.named[0]
    assert not (tmp_path / "ran").exists()


def test_a_tensor_s_bytes_are_never_unpickled(tmp_path):
    inner = pickle.dumps(MakesAFolder(tmp_path / "ran"))
    tensor = b"ctorch.storage\n_load_from_bytes\n" + pickle.dumps((inner,), 3)[2:-1] + pickle.REDUCE
    (tmp_path / "general_blip_test.obj").write_bytes(b"\x80\x03]" + tensor + pickle.APPEND + pickle.STOP)
    source = open_source(tmp_path)
    assert list(source.episodes()) == []
    assert "episode 0" in source.problems.named[0]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("write", WRITERS[:3])
def test_a_file_that_is_cut_short_is_named_and_the_others_are_read(tmp_path, write):
    write(tmp_path / "a", "general", "test", layouts.made_up(40))
    write(tmp_path / "b", "install", "test", layouts.made_up(1))
    file = next(path for path in (tmp_path / "a").rglob("*") if path.is_file() and path.suffix != ".png")
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    source = open_source(tmp_path)
    episodes = list(source.episodes())
    assert episodes[-1].subset == "install" and all(len(episode.steps) == 5 for episode in episodes)
    assert any(file.name in problem for problem in source.problems.named)


@pytest.mark.parametrize("write", WRITERS[2:])
def test_a_screenshot_that_is_cut_short_is_named_beyond_the_samples(tmp_path, write):
    write(tmp_path, "general", "test", layouts.made_up(4))
    file = max(tmp_path.rglob("*.png"))
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    found = survey(open_source(tmp_path))
    assert (found.episodes, found.problem_count) == (3, 1) and file.name in found.problems[0]


def test_tfrecords_take_their_splits_from_a_list_beside_them(tmp_path):
    made = list(layouts.made_up(3))
    layouts.write_tfrecord(tmp_path, "general", "", made)
    splits = {"train": [made[0].id, made[1].id], "validation": [int(made[2].id)], "test": [made[1].id]}
    (tmp_path / "standard.json").write_text(json.dumps(splits), encoding="utf-8")
    assert [episode.split for episode in open_source(tmp_path).episodes()] == ["train", "test", "val"]


@pytest.mark.parametrize(("x", "kept"), [(-0.01, True), (1.0, True), (99.0, False), (-1.0, False)])
def test_a_tap_off_the_screen_is_not_moved_onto_it(tmp_path, x, kept):
    (made,) = layouts.made_up(1)
    tap = made.actions[0]._replace(touch_yx=(0.5, x), lift_yx=(0.5, x))
    layouts.write_seeclick(tmp_path, "general", "test", [replace(made, actions=(tap, *made.actions[1:]))])
    source = open_source(tmp_path)
    assert (len(list(source.episodes())), source.problems.count) == (kept, not kept)


def test_a_repeated_id_is_kept_once(tmp_path):
    layouts.write_auto_ui(tmp_path, "single", "test", [*layouts.made_up(1), *layouts.made_up(1)])
    source = open_source(tmp_path)
    assert len(list(source.episodes())) == source.problems.count == 1


def test_a_picture_s_name_cannot_leave_the_folder(tmp_path):
    layouts.write_seeclick(tmp_path / "set", "general", "test", layouts.made_up(1))
    file = tmp_path / "set" / "aitw_data_test.json"
    file.write_text(file.read_text(encoding="utf-8").replace('"general/', '"../../'), encoding="utf-8")
    source = open_source(tmp_path / "set")
    assert list(source.episodes()) == []
    assert "lies outside" in source.problems.named[0]


def test_the_real_aitz_episode_has_its_pixel_boxes_scaled(real):
    (episode,) = open_source(real / "aitz").episodes()
    assert [step.action.kind for step in episode.steps] == ["key", "swipe", "tap", "finish"]
    assert episode.steps[0].aitw.boxes_yxhw()[0] == pytest.approx([54 / 600, 17 / 270, 8 / 600, 12 / 270])


def test_a_real_auto_ui_step_is_read(real, tmp_path):
    import numpy

    record = json.loads((real / "auto_ui" / "one_step.json").read_text(encoding="utf-8"))
    record["data"][0]["ui_positions"] = numpy.asfortranarray(record["data"][0]["ui_positions"])
    (tmp_path / "general_blip_test.obj").write_bytes(pickle.dumps([record]))
    (episode,) = open_source(tmp_path).episodes()
    assert episode.steps[0].aitw.boxes_yxhw() == record["data"][0]["ui_positions"].tolist()
    assert episode.steps[0].action.kind == "tap"
