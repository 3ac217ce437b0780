"""Loading maps: what `explore` wrote, any recorded app, or a folder of those."""

import os
from collections.abc import Sequence
from pathlib import Path

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.datasets.files import find
from backtrack_agent.datasets.recordings import is_recorded_app, open_recording
from backtrack_agent.errors import InputError
from backtrack_agent.maps.app_map import AppMap
from backtrack_agent.maps.atlas import Atlas
from backtrack_agent.maps.graphs import map_of_graph
from backtrack_agent.maps.store import MAP_FILE, is_map, read_map
from backtrack_agent.models.encoder import DEFAULT_ENCODER, load_encoder
from backtrack_agent.textfiles import expanded

_DEEPEST = 3


def load_maps(where: str | os.PathLike[str]) -> list[AppMap]:
    """The map of each app at or below a path. Using one never changes its files."""
    root = expanded(where)
    if not os.path.exists(root):  # noqa: PTH110
        raise InputError(f"{root} does not exist. Give the folder that `backtrack explore` wrote, or a recorded app.")
    root = root.resolve().parent if root.name == MAP_FILE else root.resolve()
    maps = [app_map for folder in find(root, is_recorded_app, _DEEPEST) if (app_map := _load(folder)).samples]
    if not maps:
        raise InputError(
            f"{where} holds no map. Give the folder that `backtrack explore` wrote, a recorded app (DroidBot, "
            "DroidTask or Mobile3M), or a folder of those."
        )
    return maps


def load_atlas(where: str | os.PathLike[str], encoder: str | os.PathLike[str] = DEFAULT_ENCODER) -> Atlas:
    """Maps for `Agent`, with the sentence encoder that looks tasks up in them: a hub id or a folder."""
    return _atlas(load_maps(where), where, os.fspath(encoder))


def atlas_for(config: AgentConfig, maps: Sequence[AppMap] = ()) -> Atlas | None:
    """`maps` are the config's, if they have been loaded already."""
    where = config.map.path
    return _atlas(maps or load_maps(where), where, config.map.encoder) if where else None


def _atlas(maps: Sequence[AppMap], where: str | os.PathLike[str], encoder: str) -> Atlas:
    loaded, folder = load_encoder(encoder), expanded(encoder)
    return Atlas(maps, loaded, str(expanded(where).resolve()), str(folder.resolve()) if folder.is_dir() else encoder)


def _load(folder: Path) -> AppMap:
    if is_map(folder):
        return read_map(folder).app_map
    device = open_recording(folder)
    return map_of_graph(device.graph, device.apps()[0].name)
