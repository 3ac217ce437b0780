"""Auto-UI: <subset>_blip_<split>.obj, a pickled list of episodes with image features in place of screenshots."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from backtrack_agent.datasets.episodes import AitwAction, Episode, Step
from backtrack_agent.datasets.files import id_text, split_named
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.datasets.readers import aitw, unpickling
from backtrack_agent.errors import InputError

EXPECTED = "<subset>_blip_<split>.obj"
NOTE = (
    "Auto-UI's .obj files hold image features and no screenshots. They serve for scoring --predictions, and a model "
    "sees only the detected texts and icons: no picture, no simulated outcome and no training of vision. "
    "For those, use the TFRecords, SeeClick or AITZ."
)


def holds(path: Path) -> bool:
    return path.suffix == ".obj" and path.is_file()


def read(path: Path, problems: Problems) -> Iterator[Episode]:
    records = unpickling.load(path)
    if not isinstance(records, list):
        raise InputError(f"{path} holds no list of episodes. Give one of Auto-UI's {EXPECTED} files.")
    subset, split = aitw.subset_named(path.stem, path.parent.name), split_named(path.stem)
    for number, record in enumerate(records):
        with problems.skipping(f"{path.name}, episode {number}"):
            steps = tuple(map(_step, record["data"]))
            yield Episode(id_text(record["episode_id"]), str(record["data"][0]["goal"]), steps, "", subset, split)


def _step(record: Mapping[str, Any]) -> Step:
    name, text = record["result_action"]
    if name not in aitw.TYPE_IDS:
        raise ValueError(f"the action {name} is not one of {', '.join(aitw.TYPE_IDS)}")
    touch, lift = (aitw.point(_flat(record[key])) for key in ("result_touch_yx", "result_lift_yx"))
    boxes = partial(_boxes, record["ui_positions"])
    screen = aitw.DetectedScreen(aitw.USUAL_SIZE, boxes, lambda: (record.get("ui_text", ()), record.get("ui_type", ())))
    return aitw.step(id_text(record["step_id"]), AitwAction(aitw.TYPE_IDS[name], touch, lift, str(text)), screen)


def _flat(values: Any) -> Any:
    return values.flat() if isinstance(values, unpickling.Array) else values


def _boxes(positions: Any) -> aitw.Boxes:
    if isinstance(positions, unpickling.Array):
        return aitw.in_fours(positions.flat())
    return aitw.in_fours([float(number) for box in positions for number in _flat(box)])
