"""A later release may add commands, flags, names, optional arguments and JSON keys. It may lose none."""

import json
import lzma

import pytest

import backtrack_agent
from tests.compat import probes

INTERFACE = json.loads((probes.HERE / "interface.json").read_bytes())
KEYS = json.loads(lzma.decompress(probes.KEYS.read_bytes()))


@pytest.mark.parametrize("command", INTERFACE["commands"])
def test_a_command_keeps_its_flags_and_requires_no_more(command):
    then, now = INTERFACE["commands"][command], probes.command_line()[command]
    assert set(then) - set(now) == set()
    assert [flag for flag, required in now.items() if required and not then.get(flag)] == []


def test_what_was_exported_still_is():
    exported = {name.partition(":")[2].partition(".")[0] for name in INTERFACE["names"] if "agent:" in name}
    assert exported - set(backtrack_agent.__all__) == set()


@pytest.mark.parametrize("name", INTERFACE["names"])
def test_a_name_takes_the_arguments_that_it_took(name):
    then, now = INTERFACE["names"][name], probes.parameters(probes.find(name))
    by_place = [each.rstrip("=") for each in then if not each.startswith("*")]
    assert [each.rstrip("=") for each in now[: len(by_place)]] == by_place
    assert {each.strip("*=") for each in then} <= {each.strip("*=") for each in now}
    assert required(now) <= required(then)


def required(parameters):
    return {each.lstrip("*") for each in parameters if not each.endswith("=")}


@pytest.mark.parametrize("command", KEYS)
def test_no_json_key_is_lost(command, stored):
    assert set(KEYS[command]) - set(probes.json_keys(command, stored)) == set()
