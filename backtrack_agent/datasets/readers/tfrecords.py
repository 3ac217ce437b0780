"""Android in the Wild as Google publishes it: gzipped TFRecord shards with one example for each step."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from PIL import Image

from backtrack_agent.datasets.episodes import AitwAction, Episode, Step
from backtrack_agent.datasets.files import id_text, read_json, split_named
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.datasets.readers import aitw
from backtrack_agent.datasets.readers.tf_example import Example, records
from backtrack_agent.errors import InputError

EXPECTED = "<subset>-00000-of-00321 or *.tfrecord"
_NAME = re.compile(r"(-\d{5}-of-\d{5}|\.tfrecords?)(\.gz)?$")
_MODES = {1: "L", 3: "RGB", 4: "RGBA"}
_UI = "image/ui_annotations_"


def holds(path: Path) -> bool:
    return bool(_NAME.search(path.name)) and path.is_file()


def read(path: Path, problems: Problems) -> Iterator[Episode]:
    subset = aitw.subset_named(path.name, path.parent.name)
    splits = _splits(path.parent, subset)
    for episode_id, group in groupby(_examples(path, problems), key=lambda pair: pair[0]):
        examples = [example for _, example in group]
        if splits and episode_id not in splits:
            continue
        with problems.skipping(f"{path.name}, episode {episode_id}"):
            examples.sort(key=lambda example: example.integer("step_id"))
            first = examples[0]
            length = max(first.integers("episode_length"), default=0)
            # Single's episodes are cut from longer ones.
            if len(examples) < length and subset != "single":
                raise InputError(f"it has {len(examples)} of its {length} steps")
            steps = tuple(map(_step, examples))
            yield Episode(episode_id, first.text("goal_info"), steps, "", subset, splits.get(episode_id, ""))


def _examples(path: Path, problems: Problems) -> Iterator[tuple[str, Example]]:
    with problems.skipping(path.name):
        for number, record in enumerate(records(path)):
            with problems.skipping(f"{path.name}, record {number}"):
                example = Example(record)
                yield example.text("episode_id"), example


def _splits(folder: Path, subset: str) -> dict[str, str]:
    """The shards hold no splits, so look beside them for Auto-UI's list and then Google's."""
    names = (f"{subset}_texts_splits.json", "standard.json", "splits/standard.json")
    files = (place / name for name in names for place in (folder, folder.parent))
    return next((_read_splits(file, file.stat().st_mtime_ns) for file in files if file.is_file()), {})


@lru_cache(maxsize=1)
def _read_splits(file: Path, changed: int) -> dict[str, str]:
    listed = {split_named(name): ids for name, ids in read_json(file).items()}
    # Some ids are listed for both training and testing. They must not be trained on.
    return {id_text(episode): split for split in ("train", "val", "test") for episode in listed.get(split, ())}


def _step(example: Example) -> Step:
    size = example.integer("image/width"), example.integer("image/height")
    mode = _MODES[example.integer("image/channels")]
    if len(example.blob("image/encoded")) != size[0] * size[1] * len(mode) or not all(size):
        raise InputError(f"image/encoded is not {size[0]} x {size[1]} raw pixels")
    touch, lift = aitw.point(example.floats("results/yx_touch")), aitw.point(example.floats("results/yx_lift"))
    gold = AitwAction(
        example.integer("results/action_type"), touch, lift, "".join(example.texts("results/type_action"))
    )
    screen = aitw.DetectedScreen(
        size,
        lambda: aitw.in_fours(example.floats(_UI + "positions")),
        lambda: (example.texts(_UI + "text"), example.texts(_UI + "ui_types")),
        lambda: Image.frombytes(mode, size, example.blob("image/encoded")).convert("RGB"),
    )
    return aitw.step(str(example.integer("step_id")), gold, screen)
