"""How far exploring has got, in figures."""

from dataclasses import dataclass

from backtrack_agent.maps.frontier import untried
from backtrack_agent.maps.like_rows import groups_of, like_rows
from backtrack_agent.maps.model import Control
from backtrack_agent.maps.records import Leftover
from backtrack_agent.maps.routes import routes_from
from backtrack_agent.maps.store import MOST_TRIES, StoredMap


@dataclass(frozen=True)
class Summary:
    app: str
    package: str
    screens: int
    controls: int
    tried: int
    held: int
    like_rows: int
    """Not tried, because the rows like them all opened one screen."""
    untried: int
    """Still to try, on the screens that can be reached again."""
    actions: int
    """Of all calls, undoing included."""
    left_behind: tuple[Leftover, ...]


def summary_of(stored: StoredMap) -> Summary:
    app_map = stored.app_map
    controls = [control for control in app_map.controls() if control.element]
    reachable = routes_from(app_map.start) if app_map.samples else {}
    waiting = [work for work, _ in untried(app_map, reachable) if isinstance(work, Control)]
    return Summary(
        app=app_map.name,
        package=app_map.package,
        screens=len(app_map.screens),
        controls=len(controls),
        tried=sum(control.effect is not None for control in controls),
        held=sum(bool(control.held) for control in controls),
        like_rows=sum(len(like_rows(group)) for screen in app_map.screens.values() for group in groups_of(screen)),
        untried=sum(stored.tries[control.id] < MOST_TRIES for control in waiting),
        actions=stored.actions,
        left_behind=(*stored.left_behind, *(attempt.as_leftover() for attempt in stored.unsettled.values())),
    )
