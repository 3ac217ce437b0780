"""SeeClick's copy of Android in the Wild: aitw_data_<split>.json beside a folder of screenshots."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from backtrack_agent.datasets.episodes import AitwAction, Episode, Step
from backtrack_agent.datasets.files import id_text, inside, read_json, split_named
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.datasets.readers import aitw
from backtrack_agent.screen.pictures import read_image, read_size

EXPECTED = "aitw_data_<split>.json beside aitw_images/"
# (y, x) of touch and lift. SeeClick names the side that a scroll reveals.
_SCROLLS = {
    "scroll down": ((0.8, 0.5), (0.2, 0.5)),
    "scroll up": ((0.2, 0.5), (0.8, 0.5)),
    "scroll left": ((0.5, 0.2), (0.5, 0.8)),
    "scroll right": ((0.5, 0.8), (0.5, 0.2)),
}
_PICTURE_NAME = re.compile(r"(?:.*/)?(.+)_(\d+)")


def holds(path: Path) -> bool:
    return path.name.startswith("aitw_data") and path.suffix == ".json" and path.is_file()


def read(path: Path, problems: Problems) -> Iterator[Episode]:
    folders = (path.with_name(name) for name in ("aitw_images", "images"))
    images = next((folder for folder in folders if folder.is_dir()), None)
    for name, episodes in read_json(path).items():
        subset = aitw.subset_named(name) or name
        for number, records in enumerate(episodes):
            with problems.skipping(f"{path.name}, {name} episode {number}"):
                first = _picture_file(images, records[0]) if images else None
                size = read_size(first) if first and first.is_file() else None
                steps = tuple(_step(index, record, images, size) for index, record in enumerate(records))
                yield Episode(
                    _ids(0, records[0])[0], str(records[0]["goal"]), steps, "", subset, split_named(path.stem)
                )


def _picture_file(images: Path, record: Mapping[str, Any]) -> Path:
    return inside(images, f"{record['img_filename']}.png")


def _ids(index: int, record: Mapping[str, Any]) -> tuple[str, str]:
    """The episode's id and the step's, which a picture's name holds too."""
    named = _PICTURE_NAME.fullmatch(record["img_filename"])
    episode, step = named.groups() if named else (record["img_filename"], index)
    return id_text(record.get("ep_id", episode)), id_text(record.get("step", step))


def _step(index: int, record: Mapping[str, Any], images: Path | None, size: aitw.Size | None) -> Step:
    kind = int(record["action_type_id"])
    gold = AitwAction(kind, text=str(record.get("type_text") or ""))
    if kind == aitw.DUAL_POINT:
        # Its points are (x, y), although its boxes are (y, x, height, width).
        stroke = _SCROLLS.get(record["action_type_text"]) or [aitw.point(record[e][::-1]) for e in ("touch", "lift")]
        gold = AitwAction(kind, stroke[0], stroke[1])
    picture = partial(read_image, _picture_file(images, record)) if images and size else None
    boxes = partial(aitw.in_fours, record["annot_position"])
    screen = aitw.DetectedScreen(
        size or aitw.USUAL_SIZE, boxes, lambda: (record.get("annot_text", ()), record.get("annot_label", ())), picture
    )
    return aitw.step(_ids(index, record)[1], gold, screen)
