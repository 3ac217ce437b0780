"""A frame as pixels."""

from functools import lru_cache

from PIL import Image, ImageColor, ImageDraw, ImageFont

from backtrack_agent.phone.view import rows, theme
from backtrack_agent.phone.view.nodes import Box, Frame, Look, Node, Window, around

_DIMMED = [round(level * 0.58) for level in range(256)] * 3
Pixels = tuple[int, int, int, int]


def paint_frame(frame: Frame, now: float) -> Image.Image:
    """Draw the frame. `now` turns its progress wheels. A secure window gives a black image."""
    image = Image.new("RGB", (frame.display.width, frame.display.height))
    if frame.secure:
        return image
    for window in frame.windows:
        if window.dims:
            image = image.point(_DIMMED)
        _Painter(image, frame, now).window(window)
    return image


@lru_cache(maxsize=512)
def _text_mask(text: str, font: ImageFont.FreeTypeFont, width: int) -> Image.Image:
    """One line of text, cut to fit. Cached, since most labels outlive a frame."""
    if len(text) > 1 and font.getlength(text) > width:
        text = text[:200]
        while text and font.getlength(text + "…") > width:
            text = text[:-1]
        text += "…"
    mask = Image.new("L", (int(font.getlength(text)) + 2, int(font.size * 1.4)))
    ImageDraw.Draw(mask).text((0, mask.height / 2), text, 255, font, anchor="lm")
    return mask


class _Painter:
    def __init__(self, image: Image.Image, frame: Frame, now: float) -> None:
        self._image, self._draw, self._now = image, ImageDraw.Draw(image), now
        self._density = frame.display.density
        self._palette = theme.palette(frame.accent, frame.dark)

    def window(self, window: Window) -> None:
        self._tree(window.root)
        for stroke in window.strokes:
            points = self._pixels(Box(*stroke))
            self._draw.line(points, self._color("accent"), self._px(6))
            for x, y in (stroke[:2], stroke[2:]):
                self._rounded(around(x, y, 10, 10), 5, "accent")

    def _tree(self, node: Node) -> None:
        if node.look:
            self._node(node, node.look)
        # Rows that hang out of a list are cut off by putting back what they were drawn over.
        kept = []
        if node.scrollable:
            left, top, right, bottom = self._pixels(node.box)
            reach = self._px(170)
            for strip in ((left, top - reach, right, top), (left, bottom, right, bottom + reach)):
                kept.append((self._image.crop(strip), strip))
        for child in node.children:
            self._tree(child)
        for pixels, strip in kept:
            self._image.paste(pixels, strip)

    def _node(self, node: Node, look: Look) -> None:
        x, y = node.box.center
        if look.shape == "switch":
            self._switch(x, y, bool(node.checked))
        elif look.shape == "spinner":
            start = self._now * 410 % 360
            box = self._pixels(node.box.inset(2, 2))
            self._draw.arc(box, start, start + 270, self._color("accent"), self._px(3.5))
        elif look.shape == "field":
            self._field(node, look)
        elif look.shape == "app":
            self._rounded(around(x, y - 14, 60, 60), 30, look.fill)
            self._icon(look.icon, x, y - 14, 32, "#ffffff")
            label = Look(ink=look.ink, size=14, centered=True)
            self._line(node.text, node.box._replace(top=y + 20), label)
        else:
            if look.fill or look.outline:
                self._rounded(node.box, look.radius, look.fill, look.outline)
            if look.icon:
                self._icon(look.icon, x, y, look.size, look.ink)
            elif text := look.caption or node.text:
                self._text(text, node.box, look)

    def _switch(self, x: float, y: float, on: bool) -> None:
        track = around(x, y, 52, 32)
        self._rounded(track, 16, "accent" if on else "raised", "" if on else "outline", 2)
        size = 24 if on else 16
        thumb = around(x + (10 if on else -10), y, size, size)
        self._rounded(thumb, size / 2, "on_accent" if on else "outline")

    def _field(self, node: Node, look: Look) -> None:
        box = node.box
        outline = "accent" if node.focused and look.outline else look.outline
        self._rounded(box, look.radius, look.fill, outline, 2 if node.focused else 1)
        inner = box.inset(16, 16 if look.wraps else 0)
        if look.icon:
            self._icon(look.icon, box.left + 26, box.center[1], 22, "muted")
            inner = inner._replace(left=box.left + 48)
        self._text(node.text, inner, look)
        if look.outline and look.ink == "text":
            # Material's floating label, cut into the outline.
            width = theme.text_font(self._px(12), False).getlength(node.hint) / self._density
            label = Box(box.left + 12, box.top - 8, box.left + 22 + width, box.top + 8)
            behind = self._image.getpixel((self._px(label.left), max(0, self._px(label.top))))
            self._draw.rectangle(self._pixels(label), behind)
            ink = "accent" if node.focused else "muted"
            self._line(node.hint, label.inset(4, 0), Look(ink=ink, size=12))

    def _text(self, text: str, box: Box, look: Look) -> None:
        if not look.wraps:
            self._line(text.replace("\n", " "), box, look)
            return
        room = max(1, round((box.bottom - box.top) / rows.LINE))
        for number, line in enumerate(rows.wrap(text, box.right - box.left)[:room]):
            top = box.top + number * rows.LINE
            self._line(line, Box(box.left, top, box.right + 8, top + rows.LINE), look)

    def _line(self, text: str, box: Box, look: Look) -> None:
        left, top, right, bottom = self._pixels(box)
        mask = _text_mask(text, theme.text_font(self._px(look.size), look.bold), right - left)
        x = (left + right - mask.width) // 2 if look.centered else left
        self._image.paste(self._color(look.ink), (x, (top + bottom - mask.height) // 2), mask)

    def _icon(self, icon: str, x: float, y: float, size: float, ink: str) -> None:
        font = theme.icon_font(self._px(size))
        self._draw.text((self._px(x), self._px(y)), theme.glyph(icon), self._color(ink), font, "mm")

    def _rounded(self, box: Box, radius: float, fill: str, outline: str = "", width: float = 1) -> None:
        self._draw.rounded_rectangle(
            self._pixels(box),
            self._px(radius),
            self._color(fill) if fill else None,
            self._color(outline) if outline else None,
            self._px(width),
        )

    def _color(self, name: str) -> theme.Color:
        return self._palette.get(name) or ImageColor.getrgb(name)

    def _px(self, dp: float) -> int:
        return round(dp * self._density)

    def _pixels(self, box: Box) -> Pixels:
        return self._px(box.left), self._px(box.top), self._px(box.right), self._px(box.bottom)
