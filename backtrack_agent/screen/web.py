"""Reading a web page's tree, in which each view's class states its role and nothing covered is left."""

from backtrack_agent.screen.actions import Role
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.platform import Marks, Platform, Windows
from backtrack_agent.screen.tree import Node

PREFIX = "web."
_MOST_TABS = 12
_ROLES: dict[str, Role] = {
    "web.button": "button",
    "web.disclosure": "button",
    "web.row": "button",
    "web.backdrop": "button",
    "web.switch": "switch",
    "web.radio": "radio",
    "web.tab": "tab",
    "web.field": "field",
    "web.slider": "slider",
    "web.list": "list",
    "web.carousel": "list",
    "web.text": "text",
    "web.label": "text",
    "web.image": "image",
    "web.progress": "progress",
    "web.canvas": "image",
}
_MARKS: dict[str, Marks] = {
    "web.button": frozenset({"push_button"}),
    "web.disclosure": frozenset({"discloses"}),
    "web.list": frozenset({"list"}),
    "web.carousel": frozenset({"list", "sideways"}),
    "web.clock": frozenset({"clock"}),
    "web.text": frozenset({"prose"}),
    "web.image": frozenset({"icon"}),
    "web.canvas": frozenset({"canvas"}),
    "web.toast": frozenset({"passing"}),
}


class Web(Platform):
    """The roots are `web.window`, `web.dialog`, `web.keyboard` and `web.bar`, from back to front."""

    def windows(self, roots: tuple[Node, ...], screen: Rect, activity: str) -> Windows:
        content = tuple(root for root in roots if root.class_name not in ("web.bar", "web.keyboard"))
        return Windows(
            content,
            bars=tuple(root for root in roots if root.class_name == "web.bar"),
            keyboard=next((root.bounds for root in roots if root.class_name == "web.keyboard"), None),
            package=next((root.package for root in content if root.package), activity.partition("/")[0]),
            is_dialog=bool(content) and content[-1].class_name == "web.dialog",
            is_home=bool(content) and bool(content[0].home),
        )

    def without_covered(self, window: Node) -> Node:
        return window

    def takes_taps(self, node: Node, parent: Node | None) -> bool:
        return node.clickable or node.editable

    def role(self, node: Node, parent: Node | None, around: Marks, in_control: bool) -> Role | None:
        role = _ROLES.get(node.class_name)
        return "tab" if role == "button" and parent and not in_control and _is_tab_bar(parent) else role

    def marks(self, node: Node) -> Marks:
        return _MARKS.get(node.class_name, frozenset())


def _is_tab_bar(node: Node) -> bool:
    """A few controls side by side, of which one is selected."""
    if len(node.children) > _MOST_TABS:
        return False
    controls = [child for child in node.children if child.clickable]
    shares_a_line = all(child.bounds.top < controls[0].bounds.center[1] < child.bounds.bottom for child in controls)
    return len(controls) > 1 and shares_a_line and sum(child.selected for child in controls) == 1
