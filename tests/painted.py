"""Pages whose words are only in the picture."""

import pytest
from PIL import Image, ImageDraw, ImageFont

from backtrack_agent.screen import ocr
from backtrack_agent.screen.page import Page

SIZE = (500, 1000)
needs_ocr = pytest.mark.skipif(not ocr.is_installed(), reason="the ocr extra is not installed")


def picture(*texts, size=SIZE):
    """Each text is its words, its left and its top."""
    image = Image.new("RGB", size, "white")
    for words, left, top in texts:
        ImageDraw.Draw(image).text((left, top), words, "black", ImageFont.load_default(size[0] // 18))
    return image


def painted(*texts):
    return Page(SIZE, None, picture(*texts), "com.example.game")
