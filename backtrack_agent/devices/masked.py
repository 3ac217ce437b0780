"""A device as the agent sees it: secrets go in only when typed, and neither they nor passwords come out."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from PIL import Image

from backtrack_agent.devices.painted_secrets import secret_and_safe_lines
from backtrack_agent.devices.protocol import App, Device, traits_of
from backtrack_agent.devices.secrets import Secrets
from backtrack_agent.errors import BacktrackError
from backtrack_agent.screen import ocr
from backtrack_agent.screen.actions import DeviceAction, TypeText
from backtrack_agent.screen.compare import opaque_areas
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.picture_text import needs_reading
from backtrack_agent.screen.tree import Node

# Before Android 8 a tree has no hints, and an empty password field gives its placeholder as its text.
_PROMPT = re.compile(r"([A-Za-z]+ )*(Password|PIN|Passcode)|([A-Za-z]+ )+(password|passcode)|\w{0,8}密码")
_COVER = (128, 128, 128)
_BLOCKS_ACROSS = 12
_COARSE = "part of the picture is coarsened, because a secret could show there unseen by the tree"


class MaskedDevice(Device):
    """`exposed` says that a secret may be on the device already, as when a run is resumed."""

    def __init__(self, device: Device, secrets: Secrets, exposed: bool = False) -> None:
        self.name, self.kind, self.snapshots = device.name, device.kind, device.snapshots
        self.traits = traits_of(device)
        self._device, self._secrets = device, secrets
        self._exposed = exposed and bool(secrets)
        self._last: tuple[Page, Page] | None = None

    def observe(self) -> Page:
        with self._masked_errors():
            page = self._device.observe()
        # The same page object twice is how a device says that nothing changed.
        if self._last is None or self._last[0] is not page:
            self._last = page, self._masked_page(page)
        return self._last[1]

    def act(self, action: DeviceAction) -> None:
        if isinstance(action, TypeText) and (text := self._secrets.fill(action.text)) != action.text:
            action, self._exposed, self._last = replace(action, text=text), True, None
        with self._masked_errors():
            self._device.act(action)

    def apps(self) -> tuple[App, ...]:
        with self._masked_errors():
            return self._device.apps()

    def restart(self, package: str) -> None:
        with self._masked_errors():
            self._device.restart(package)

    def close(self) -> None:
        self._device.close()

    @contextmanager
    def _masked_errors(self) -> Iterator[None]:
        try:
            yield
        except BacktrackError as error:
            if not self._secrets:
                raise
            raise type(error)(self._secrets.mask(str(error))) from None

    def _masked_page(self, page: Page) -> Page:
        if not self._secrets and not any(node.password for window in page.tree or () for node in window.walk()):
            return page
        covered: list[Rect] = []
        texts = self._masked_texts([node for window in page.tree or () for node in window.walk()])
        tree = page.tree and tuple(self._masked_node(window, texts, covered) for window in page.tree)
        activity = self._masked_name(page.activity, after="/")
        notes = tuple(map(self._secrets.mask, page.notes))
        unseen = _unseen_areas(page) if self._exposed and page.picture is not None else []
        is_read = bool(self._secrets) and ocr.is_installed() and needs_reading(page)
        unchanged = page.tree, page.activity, page.notes
        if not covered and not unseen and not is_read and (tree, activity, notes) == unchanged:
            return page
        picture = None if page.picture is None else partial(_masked_picture, page, covered, unseen, self._secrets)
        notes = (*notes, _COARSE) if unseen else notes
        return replace(page, tree=tree, picture=picture, activity=activity, notes=notes)

    def _masked_texts(self, nodes: list[Node]) -> Iterator[tuple[str, str]]:
        """The text and the description of each view, in turn."""
        typed = [n.editable and n.text != n.hint and bool(n.hint or n.focused) for n in nodes]
        texts = self._secrets.mask_views([node.text for node in nodes], typed)
        descriptions = self._secrets.mask_views([node.description for node in nodes], [False] * len(nodes))
        for node, text, description in zip(nodes, texts, descriptions, strict=True):
            # A box that holds one digit can be described as "Second digit, 8".
            repeats = text != node.text and node.text in description and description == node.description
            yield text, text if repeats else description

    def _masked_name(self, name: str, after: str) -> str:
        """An id or an activity. The package before it stays, since pages are told apart by that."""
        package, mark, rest = name.partition(after)
        return package + mark + self._secrets.mask(rest) if mark else self._secrets.mask(name)

    def _masked_node(self, node: Node, texts: Iterator[tuple[str, str]], covered: list[Rect]) -> Node:
        (text, description), hint = next(texts), self._secrets.mask(node.hint)
        if (text, description, hint) != (node.text, node.description, node.hint):
            self._exposed = True
            covered.append(node.bounds)
        if node.password and node.text not in ("", node.hint) and (node.hint or not _PROMPT.fullmatch(text)):
            text = "•" * len(node.text)
            covered.append(node.bounds)
        children = tuple(self._masked_node(child, texts, covered) for child in node.children)
        resource_id = self._masked_name(node.resource_id, after=":id/")
        return node._replace(text=text, description=description, hint=hint, resource_id=resource_id, children=children)


def _unseen_areas(page: Page) -> list[Rect]:
    """Where the picture can show text that the tree lacks: a canvas, suggestions, and the page behind a dialog."""
    areas = opaque_areas(page)
    if keyboard := page.keyboard:
        areas.append(keyboard._replace(bottom=keyboard.top + keyboard.height // 4))
    if page.is_dialog and page.front_window:
        screen, dialog = page.bounds, page.front_window.bounds
        areas += [screen._replace(bottom=dialog.top), screen._replace(top=dialog.bottom)]
        areas += [dialog._replace(left=0, right=dialog.left), dialog._replace(left=dialog.right, right=screen.right)]
    return areas


def _masked_picture(page: Page, covered: Sequence[Rect], unseen: Sequence[Rect], secrets: Secrets) -> Image.Image:
    assert page.screenshot is not None
    image = page.screenshot.convert("RGB").resize(page.size)
    secret, safe = secret_and_safe_lines(page, secrets, exposed=bool(unseen))
    for area in (*covered, *secret):
        if (area := area.clip(page.bounds)).area:
            image.paste(_COVER, area)
    coarse = image.reduce(max(1, min(page.size) // _BLOCKS_ACROSS)).resize(page.size, Image.Resampling.NEAREST)
    for area in safe:
        coarse.paste(image.crop(area), area)
    for area in unseen:
        if (area := area.clip(page.bounds)).area:
            image.paste(coarse.crop(area), area)
    return image
