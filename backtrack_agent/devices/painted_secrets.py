"""Finding secrets in text that only the screenshot shows, and the lines there that are safe to show."""

from itertools import pairwise

from backtrack_agent.devices.secrets import Secrets
from backtrack_agent.screen import ocr
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.ocr import TextLine
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.picture_text import lines_in

_SURE = 0.9


def secret_and_safe_lines(page: Page, secrets: Secrets, exposed: bool) -> tuple[list[Rect], list[Rect]]:
    """Where a secret was read, and where something else was read for sure. What is in neither may be anything."""
    lines = lines_in(page) if secrets else []

    def masked(*some: TextLine) -> str:
        return secrets.mask(" ".join(line.text for line in some), typed=exposed)

    secret = {line for line in lines if masked(line) != line.text}
    # A secret can wrap on to the next line, or stand one digit to a box.
    rows = {tuple(o for o in lines if line.bounds.top <= o.bounds.center[1] < line.bounds.bottom) for line in lines}
    for group in (*pairwise(lines), *(sorted(row, key=lambda line: line.bounds.left) for row in rows)):
        if masked(*group) != " ".join(map(masked, group)):
            secret.update(group)
    # A script that the model does not know can be read as other letters, and a lone digit can be a piece of anything.
    safe = [line for line in lines if line not in secret and line.confidence >= _SURE and len(line.text) > 1]
    is_readable = bool(safe) and ocr.knows(secrets.characters)
    return [line.bounds for line in secret], [line.bounds for line in safe if is_readable]
