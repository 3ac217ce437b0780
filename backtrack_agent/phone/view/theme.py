"""Colours, fonts and icons. The fonts come from PyPI packages, so every machine draws alike."""

from functools import lru_cache

import fontpkg_roboto
from fonticon_mdi7 import MDI7
from PIL import ImageColor, ImageFont

Color = tuple[int, ...]


@lru_cache(maxsize=64)
def palette(accent: str, dark: bool) -> dict[str, Color]:
    """Material colour roles, all mixed from one accent."""
    base = ImageColor.getrgb(accent)

    def toward(grey: int, share: float) -> Color:
        return tuple(round(channel + (grey - channel) * share) for channel in base)

    if dark:
        return {
            "surface": toward(17, 0.96),
            "raised": toward(40, 0.92),
            "text": toward(232, 0.96),
            "muted": toward(190, 0.92),
            "outline": toward(135, 0.92),
            "accent": toward(255, 0.58),
            "on_accent": toward(0, 0.65),
            "tint": toward(34, 0.62),
            "on_tint": toward(255, 0.85),
        }
    return {
        "surface": toward(255, 0.98),
        "raised": toward(246, 0.93),
        "text": toward(26, 0.97),
        "muted": toward(74, 0.93),
        "outline": toward(128, 0.92),
        "accent": base,
        "on_accent": (255, 255, 255),
        "tint": toward(255, 0.78),
        "on_tint": toward(0, 0.68),
    }


@lru_cache(maxsize=128)
def text_font(pixels: int, bold: bool) -> ImageFont.FreeTypeFont:
    """Roboto."""
    path = fontpkg_roboto.ROOT / "files" / "Roboto[wdth,wght].ttf"
    font = ImageFont.truetype(path, pixels, layout_engine=ImageFont.Layout.BASIC)
    font.set_variation_by_name("Medium" if bold else "Regular")
    return font


@lru_cache(maxsize=64)
def icon_font(pixels: int) -> ImageFont.FreeTypeFont:
    """Material Design Icons."""
    return ImageFont.truetype(MDI7.__font_file__, pixels, layout_engine=ImageFont.Layout.BASIC)


def glyph(icon: str) -> str:
    """The icon font's character for an icon's name."""
    return str(getattr(MDI7, icon)).rpartition(".")[2]
