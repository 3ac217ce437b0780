"""The words in `cues.yaml`, which suggest what an undo may try."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from backtrack_agent.recovery.words import Phrases
from backtrack_agent.textfiles import read_yaml


@dataclass(frozen=True)
class Cues:
    toggle: Phrases
    reaction: Phrases
    additive: Phrases
    one_way: Phrases
    mode: Phrases
    reveal: Phrases
    fewer: Phrases
    end: Phrases
    leave: Phrases
    back: Phrases
    clear: Phrases
    erase: Phrases
    take_back: Phrases
    negation: Phrases
    sure: Phrases
    in_force: Phrases
    counted: Phrases
    done: Phrases
    outcome: Phrases
    absent: Phrases
    final: Phrases
    choose: Phrases
    waiting: Phrases
    create: Phrases
    delete: Phrases
    everything: Phrases
    menu: Phrases
    edit: Phrases
    bin: Phrases
    bring_back: Phrases


@cache
def cues() -> Cues:
    lists = read_yaml(Path(__file__).with_name("cues.yaml"))
    return Cues(**{name: Phrases(phrases) for name, phrases in lists.items()})
