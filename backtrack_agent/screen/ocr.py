"""Reading lines of text from a picture, with the models in RapidOCR's wheel. Needs the `ocr` extra."""

import os
import threading
from collections.abc import Callable
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from importlib.util import find_spec
from typing import Any, NamedTuple, TypeVar

from PIL import Image

from backtrack_agent.errors import InputError, missing_extra
from backtrack_agent.screen.geometry import Rect

PACKAGES = ("rapidocr", "onnxruntime")
# Lines are found on a screen reduced to this width, and then read at full size. Time grows with its square.
_FINDING_WIDTH = 480
_STRIDE = 32
_MOST_THREADS = 4
_MOST_REMEMBERED = 4096

_Answer = TypeVar("_Answer")
_answers: dict[tuple[object, tuple[int, int], bytes], Any] = {}
# The log masks and writes screenshots in a thread of its own.
_one_at_a_time = threading.Lock()


class TextLine(NamedTuple):
    text: str
    bounds: Rect
    confidence: float
    """From 0 to 1. It is low for an icon, and for a script that the model does not know."""


@cache
def is_installed() -> bool:
    return all(find_spec(package) for package in PACKAGES)


def how_to_install() -> str:
    return str(missing_extra("ocr", "Reading text that shows only in the picture"))


def read_lines(screen: Image.Image, band: Rect, wanted: Callable[[Rect], bool]) -> list[TextLine]:
    """The lines in a band of a screenshot, in reading order. Only those whose bounds are `wanted` are read."""
    scale = min(1.0, _FINDING_WIDTH / min(screen.size))
    width, height = (max(1, round(side * scale / _STRIDE)) * _STRIDE for side in (band.width, band.height))
    reduced = screen.crop(band).convert("RGB").resize((width, height), Image.Resampling.BILINEAR)
    lines = []
    for box in _remembered(_find_lines, reduced):
        bounds = Rect(*band.at(box.left / width, box.top / height), *band.at(box.right / width, box.bottom / height))
        if bounds.area and wanted(bounds):
            text, confidence = _remembered(_read_line, screen.crop(bounds).convert("RGB"))
            lines.append(TextLine(text, bounds, confidence))
    return lines


def knows(text: str) -> bool:
    """Whether the model can write every character of a text."""
    return set(text) <= set(load()[1].postprocess_op.character)


def _remembered(work: Callable[[Image.Image], _Answer], image: Image.Image) -> _Answer:
    """Keyed by a digest, so that no picture is kept alive and a line that recurs on another page is read once."""
    key = work, image.size, blake2b(image.tobytes(), digest_size=16).digest()
    with _one_at_a_time:
        if key not in _answers:
            if len(_answers) >= _MOST_REMEMBERED:
                _answers.clear()
            _answers[key] = work(image)
        answer: _Answer = _answers[key]
    return answer


def _find_lines(image: Image.Image) -> list[Rect]:
    boxes = load()[0](_pixels(image)).boxes
    return [] if boxes is None else [Rect(*map(int, box.min(axis=0)), *map(int, box.max(axis=0) + 1)) for box in boxes]


def _read_line(image: Image.Image) -> tuple[str, float]:
    from rapidocr.ch_ppocr_rec import TextRecInput

    read = load()[1](TextRecInput(img=_pixels(image)))
    return read.txts[0].strip(), float(read.scores[0])


def _pixels(image: Image.Image) -> Any:
    import numpy

    return numpy.asarray(image)[:, :, ::-1].copy()


@cache
def load() -> tuple[Any, Any]:
    """The detector and the recogniser. With their files named, RapidOCR downloads nothing."""
    try:
        return _load_models()
    except (ImportError, OSError) as error:
        raise InputError(f"The ocr extra is installed but does not load ({error}). Install it again.") from error


def _load_models() -> tuple[Any, Any]:
    from rapidocr import RapidOCR

    folder = files("rapidocr") / "models"
    engine = RapidOCR(
        params={
            "Global.log_level": "error",
            "EngineConfig.onnxruntime.intra_op_num_threads": max(1, min(_MOST_THREADS, (os.cpu_count() or 1) // 2)),
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
            "Det.model_path": str(folder / "PP-OCRv6_det_small.onnx"),
            "Det.limit_type": "max",
            "Det.limit_side_len": 2048,
            "Rec.model_path": str(folder / "PP-OCRv6_rec_small.onnx"),
            # By default every line is padded to 320 pixels, and most labels are far shorter.
            "Rec.rec_img_shape": [3, 48, 64],
        }
    )
    # The engine's own call reads every line that it finds, with no way to choose or remember them.
    return engine._load_det_model(), engine._load_rec_model()
