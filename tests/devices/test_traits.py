from types import SimpleNamespace

import pytest

from backtrack_agent.devices.masked import MaskedDevice
from backtrack_agent.devices.protocol import Traits, traits_of
from backtrack_agent.devices.secrets import Secrets


@pytest.mark.parametrize("kind", ["android", "ios", "web", "Virtual", ""])
def test_a_device_that_says_nothing_is_consequential(kind):
    traits = traits_of(SimpleNamespace(kind=kind))
    assert (traits.consequential, traits.moves_by_itself, traits.persistent) == (True, True, True)


def test_the_sandbox_kinds_of_the_first_release_keep_their_meaning():
    assert not traits_of(SimpleNamespace(kind="virtual")).consequential
    assert not traits_of(SimpleNamespace(kind="recorded")).consequential


def test_only_a_recording_is_of_another_day():
    kinds = ("android", "farm", "virtual", "recorded")
    assert [kind for kind in kinds if not traits_of(SimpleNamespace(kind=kind)).live] == ["recorded"]


def test_traits_outrank_the_kind():
    assert traits_of(SimpleNamespace(kind="virtual", traits=Traits())).consequential
    assert not traits_of(SimpleNamespace(kind="farm", traits=Traits(consequential=False))).consequential


@pytest.mark.parametrize("traits", [Traits(), Traits(consequential=False, persistent=False)])
def test_masking_secrets_keeps_a_devices_traits(traits):
    device = SimpleNamespace(name="mine", kind="virtual", snapshots=None, traits=traits)
    assert traits_of(MaskedDevice(device, Secrets({}))) == traits
