"""Android in the Zoo: <split>/<subset>/<SUBSET>-<id>/ with a JSON file of steps and their screenshots."""

import json
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from backtrack_agent.datasets.episodes import AitwAction, Episode, Step
from backtrack_agent.datasets.files import id_text, inside, read_json, split_named
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.datasets.readers import aitw
from backtrack_agent.errors import InputError
from backtrack_agent.screen.pictures import read_image, read_size

EXPECTED = "<split>/<subset>/<SUBSET>-<id>/<SUBSET>-<id>.json"


def holds(path: Path) -> bool:
    return "-" in path.name and bool(aitw.subset_named(path.name)) and (path / f"{path.name}.json").is_file()


def read(path: Path, problems: Problems) -> Iterator[Episode]:
    records = sorted(read_json(path / f"{path.name}.json"), key=lambda record: int(record["step_id"]))
    steps = tuple(_step(record, path) for record in records)
    episode_id, goal = id_text(records[0]["episode_id"]), str(records[0]["instruction"])
    yield Episode(episode_id, goal, steps, "", aitw.subset_named(path.name), split_named(path.parent.parent.name))


def _step(record: Mapping[str, Any], folder: Path) -> Step:
    # The coat_* texts describe the right action, so they are not read.
    def listed(key: str) -> Any:
        return json.loads(record[key]) if isinstance(record[key], str) else record[key]

    picture = inside(folder, str(record["image_path"]).rpartition("/")[2])
    size = read_size(picture) if picture.is_file() else None
    boxes = aitw.in_fours([float(number) for box in listed("ui_positions") for number in box])
    # As published the boxes are in pixels; a common preparation script rewrites them as fractions.
    if any(number > 1.5 for box in boxes for number in box):
        if size is None:
            raise InputError(f"its boxes are in pixels, and {picture.name}, which gives their scale, is missing")
        width, height = size
        boxes = [[y / height, x / width, tall / height, wide / width] for y, x, tall, wide in boxes]
    touch, lift = (aitw.point(listed(f"result_{end}_yx")) for end in ("touch", "lift"))
    gold = AitwAction(int(record["result_action_type"]), touch, lift, str(record["result_action_text"] or ""))
    texts, kinds = listed("ui_text"), listed("ui_types")
    screen = aitw.DetectedScreen(
        size or aitw.USUAL_SIZE, lambda: boxes, lambda: (texts, kinds), partial(read_image, picture) if size else None
    )
    return aitw.step(id_text(record["step_id"]), gold, screen)
