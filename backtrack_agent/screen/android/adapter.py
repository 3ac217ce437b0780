"""The Android platform: a view's role and marks, from its class and id."""

import re
from functools import lru_cache

from backtrack_agent.screen.actions import Role
from backtrack_agent.screen.android.covering import without_covered
from backtrack_agent.screen.android.windows import sort_windows
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.platform import Mark, Marks, Platform, Windows
from backtrack_agent.screen.tree import Node
from backtrack_agent.screen.wording import readable

# These lists take the taps for their rows, which then report that they are not clickable.
_ADAPTER_VIEWS = ("ListView", "GridView")
_CLASS_MARKS: dict[Mark, re.Pattern[str]] = {
    "list": re.compile(r"(ListView|GridView|RecyclerView|ScrollView|ViewPager)$"),
    "sideways": re.compile(
        r"(HorizontalScrollView|HorizontalListView|HorizontalGridView|ViewPager|PagedView|\.Gallery)$|\.viewpager\.widget\.[a-z]+$"
    ),
    "tab_bar": re.compile(r"(TabLayout|TabWidget|BottomNavigationView|NavigationBarView|HorizontalScrollView)$"),
    "passing": re.compile(r"(SnackbarLayout|\.Toast)$"),
    "push_button": re.compile(r"(?<!Radio)(?<!Toggle)(?<!Compound)Button$"),
    "prose": re.compile(r"TextView$"),
    "icon": re.compile(r"Image"),
    "floating": re.compile(r"FloatingAction"),
    "says_state": re.compile(r"(Switch|ToggleButton)$"),
    "canvas": re.compile(r"(WebView|SurfaceView|TextureView|Canvas)$"),
    "plain": re.compile(r"\.View$"),
    "ticks": re.compile(r"(Chronometer|TextClock)$"),
}
_ID_MARKS: dict[Mark, re.Pattern[str]] = {
    "passing": re.compile(r"snackbar[^/]*$|(^|/)toast(_(text|message|view|layout|root))?$"),
    "crash": re.compile(r"^android:id/aerr_"),
    "agrees": re.compile(r"^android:id/button1$"),
    "floating": re.compile(r"(^|[/_.-])fab($|[_.\dA-Z-])(?!.*/)"),
    "clock": re.compile(r"/clock$"),
}
# A launcher's home screens report the class ScrollView, and show one page at a time, so no layout gives them away.
_PAGER_ID = re.compile(r"(workspace|pager|paged_?view|carousel)[^/]*$", re.IGNORECASE)


class Android(Platform):
    def windows(self, roots: tuple[Node, ...], screen: Rect, activity: str) -> Windows:
        return sort_windows(roots, screen, activity)

    def without_covered(self, window: Node) -> Node:
        return without_covered(window, self.marks)

    def takes_taps(self, node: Node, parent: Node | None) -> bool:
        if node.class_name.endswith(_ADAPTER_VIEWS):
            return False
        return node.clickable or node.editable or (parent is not None and parent.class_name.endswith(_ADAPTER_VIEWS))

    def role(self, node: Node, parent: Node | None, around: Marks, in_control: bool) -> Role | None:
        kind = node.class_name
        if node.editable:
            return "field"
        if node.checkable:
            return "radio" if kind.endswith(("RadioButton", "CheckedTextView")) else "switch"
        if kind.endswith(("SeekBar", "RatingBar", "Slider")):
            return "slider"
        if (node.scrollable or "list" in self.marks(node)) and not kind.endswith("Spinner"):
            return "list"
        if kind.endswith("ProgressBar"):
            return "progress"
        tappable = self.takes_taps(node, parent)
        # The selected tab is often not clickable.
        if (tappable or node.selected) and not in_control and _is_tab(node, parent, around):
            return "tab"
        if tappable or node.long_clickable:
            return "button"
        if readable(node.text).strip() or readable(node.description).strip():
            return "text"
        if node.text.strip() or node.description.strip():
            # An icon font's glyph.
            return "image"
        return "image" if not node.children and not kind.endswith(("Layout", "ViewGroup", "TextView")) else None

    def marks(self, node: Node) -> Marks:
        marks = _marks(node.class_name, node.resource_id)
        if node.scrollable and len(node.children) == 1 and _PAGER_ID.search(node.resource_id):
            return marks | {"sideways"}
        return marks


@lru_cache(maxsize=8192)
def _marks(class_name: str, resource_id: str) -> Marks:
    tables = ((_CLASS_MARKS, class_name), (_ID_MARKS, resource_id))
    return frozenset(mark for table, name in tables for mark, pattern in table.items() if pattern.search(name))


def _is_tab(node: Node, parent: Node | None, around: Marks) -> bool:
    if node.class_name.endswith("Tab"):
        return True
    if parent is None or not 2 <= len(parent.children) <= 12:
        return False
    side_by_side = len({child.bounds.top for child in parent.children}) == 1
    return (side_by_side or "tab_bar" in around) and sum(child.selected for child in parent.children) == 1
