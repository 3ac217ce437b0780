"""The maps that an agent is given, with the encoder that looks tasks up in them."""

from collections.abc import Sequence
from copy import copy, deepcopy
from dataclasses import dataclass
from typing import Any

from backtrack_agent.maps.app_map import AppMap
from backtrack_agent.models.encoder import DEFAULT_ENCODER, Encoder


@dataclass(frozen=True)
class Atlas:
    """Runs and threads can share one, since each run mends its own copy of the maps."""

    maps: Sequence[AppMap]
    encoder: Encoder
    path: str | None = None
    encoder_name: str = DEFAULT_ENCODER
    """Where the two were loaded from, for the log."""


def copy_of(app_map: AppMap) -> AppMap:
    """A map that can be mended with no effect on the original. The two share their pages."""
    controls = list(app_map.controls())
    shared = [
        *(part for sample in app_map.samples for part in (sample.page, sample.look)),
        *(part for control in controls for part in (control.element, control.action)),
    ]
    linked = [*app_map.screens.values(), *app_map.samples, *controls]
    # Left to itself, `deepcopy` would follow a long chain of screens past the recursion limit.
    memo: dict[int, Any] = {id(part): part for part in shared} | {id(part): copy(part) for part in linked}
    for part in linked:
        vars(memo[id(part)]).update(deepcopy(vars(part), memo))
    mine = deepcopy(app_map, memo)
    mine.on_learnt = lambda _: None
    return mine
