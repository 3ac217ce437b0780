"""Made-up episodes, written in the layouts of the public data sets. For the samples, the tests and the benchmarks."""

import gzip
import json
import pickle
import random
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from backtrack_agent.datasets.episodes import AitwAction
from backtrack_agent.datasets.readers.aitw import TYPE_IDS

SIZE = (18, 40)
_TYPE_NAMES = {number: name for name, number in TYPE_IDS.items()}


@dataclass(frozen=True)
class MadeUp:
    """An AITW episode whose screens all show the same boxes, each on a screenshot of its own shade."""

    id: str
    goal: str
    actions: tuple[AitwAction, ...]
    boxes: tuple[tuple[float, float, float, float], ...]

    @property
    def texts(self) -> list[str]:
        return [f"item {index}" for index in range(len(self.boxes))]


def made_up(count: int, first_id: int = 0, boxes: int = 6) -> Iterator[MadeUp]:
    """Five steps each: a tap, a swipe up, typing, Enter, and the end."""
    for number in range(first_id, first_id + count):
        draw = random.Random(number)
        found = tuple((0.05 + 0.9 * row / boxes, round(draw.uniform(0.05, 0.7), 3), 0.02, 0.2) for row in range(boxes))
        y, x, height, width = draw.choice(found)
        point = (y + height / 2, x + width / 2)
        actions = (
            AitwAction(4, point, point),
            AitwAction(4, (0.8, 0.5), (0.2, 0.5)),
            AitwAction(3, text=f"query {number}"),
            AitwAction(7),
            AitwAction(10),
        )
        yield MadeUp(str(10**19 + number), f"Search for query {number}", actions, found)


def screenshot(step: int) -> Image.Image:
    return Image.new("RGB", SIZE, (40 * step, 100, 200))


def right_predictions(episodes: Iterable[MadeUp]) -> Iterator[dict[str, object]]:
    for episode in episodes:
        for step, action in enumerate(episode.actions):
            yield {"episode_id": episode.id, "step_id": step, **action._asdict()}


def write_lines(path: Path, records: Iterable[object]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return path


def write_auto_ui(folder: Path, subset: str, split: str, episodes: Iterable[MadeUp], protocol: int = 4) -> None:
    import numpy

    def step(episode: MadeUp, index: int, action: AitwAction) -> dict[str, object]:
        return {
            "goal": episode.goal,
            "step_id": index,
            "image": numpy.zeros(1408, numpy.float16),
            "ui_positions": numpy.array(episode.boxes, numpy.float32).reshape(-1, 4),
            "ui_text": episode.texts,
            "ui_type": ["TEXT"] * len(episode.boxes),
            "result_touch_yx": list(action.touch_yx),
            "result_lift_yx": list(action.lift_yx),
            "result_action": [_TYPE_NAMES[action.type], action.text],
        }

    records = [{"episode_id": e.id, "data": [step(e, *pair) for pair in enumerate(e.actions)]} for e in episodes]
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / f"{subset}_blip_{split}.obj").open("wb") as file:
        pickle.dump(records, file, protocol)


def write_seeclick(folder: Path, subset: str, split: str, episodes: Iterable[MadeUp], pictures: bool = True) -> None:
    def step(episode: MadeUp, index: int, action: AitwAction) -> dict[str, object]:
        name = f"{subset}/{episode.id}_{index}"
        if pictures:
            (folder / "aitw_images" / subset).mkdir(parents=True, exist_ok=True)
            screenshot(index).save(folder / "aitw_images" / f"{name}.png")
        return {
            "img_filename": name,
            "goal": episode.goal,
            "action_type_id": action.type,
            "action_type_text": "click" if action.touch_yx == action.lift_yx else "scroll down",
            "touch": action.touch_yx[::-1],
            "lift": action.lift_yx[::-1],
            "type_text": action.text,
            "annot_position": [number for box in episode.boxes for number in box],
            "annot_text": episode.texts,
        }

    records = {subset.replace("_", ""): [[step(e, *pair) for pair in enumerate(e.actions)] for e in episodes]}
    write_lines(folder / f"aitw_data_{split}.json", [records])


def write_aitz(folder: Path, subset: str, split: str, episodes: Iterable[MadeUp]) -> None:
    for episode in episodes:
        name = f"{subset.upper()}-{episode.id}"
        steps = [
            {
                "episode_id": episode.id,
                "episode_length": len(episode.actions),
                "step_id": index,
                "instruction": episode.goal,
                "ui_positions": json.dumps(episode.boxes),
                "ui_text": json.dumps(episode.texts),
                "ui_types": json.dumps(["TEXT"] * len(episode.boxes)),
                "result_action_type": action.type,
                "result_action_text": action.text,
                "result_touch_yx": json.dumps(action.touch_yx),
                "result_lift_yx": json.dumps(action.lift_yx),
                "image_path": f"{subset}/{name}/{name}_{index}.png",
            }
            for index, action in enumerate(episode.actions)
        ]
        file = write_lines(folder / split / subset / name / f"{name}.json", [steps])
        for index in range(len(steps)):
            screenshot(index).save(file.with_name(f"{name}_{index}.png"))


def write_tfrecord(folder: Path, subset: str, split: str, episodes: Iterable[MadeUp]) -> None:
    """One shard. As in Google's files the split is not stored; unlike there, the records' checksums are zero."""
    (folder / subset).mkdir(parents=True, exist_ok=True)
    pixels = [screenshot(index).tobytes() for index in range(5)]
    with gzip.open(folder / subset / f"{subset}-00000-of-00001", "wb", compresslevel=1) as file:
        for episode in episodes:
            shared = (
                _texts("episode_id", [episode.id])
                + _texts("goal_info", [episode.goal])
                + _integer("episode_length", len(episode.actions))
                + b"".join(map(_integer, ("image/width", "image/height", "image/channels"), (*SIZE, 3)))
                + _floats("image/ui_annotations_positions", [number for box in episode.boxes for number in box])
                + _texts("image/ui_annotations_text", episode.texts)
                + _texts("image/ui_annotations_ui_types", ["TEXT"] * len(episode.boxes))
            )
            for index, action in enumerate(episode.actions):
                own = (
                    _integer("step_id", index)
                    + _feature("image/encoded", 1, _field(1, pixels[index]))
                    + _integer("results/action_type", action.type)
                    + _texts("results/type_action", [action.text])
                    + _floats("results/yx_touch", action.touch_yx)
                    + _floats("results/yx_lift", action.lift_yx)
                )
                record = _field(1, shared + own)
                file.write(struct.pack("<QI", len(record), 0) + record + bytes(4))


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)


def _field(number: int, content: bytes) -> bytes:
    return bytes([number << 3 | 2]) + _varint(len(content)) + content


def _feature(name: str, kind: int, values: bytes) -> bytes:
    return _field(1, _field(1, name.encode()) + _field(2, _field(kind, values)))


def _texts(name: str, texts: Iterable[str]) -> bytes:
    return _feature(name, 1, b"".join(_field(1, text.encode()) for text in texts))


def _floats(name: str, numbers: tuple[float, ...] | list[float]) -> bytes:
    return _feature(name, 2, _field(1, struct.pack(f"<{len(numbers)}f", *numbers)))


def _integer(name: str, number: int) -> bytes:
    return _feature(name, 3, _field(1, _varint(number)))
