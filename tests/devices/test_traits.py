from types import SimpleNamespace

import pytest

from backtrack_agent.devices.protocol import Traits, traits_of


@pytest.mark.parametrize("kind", ["android", "ios", "web", "Virtual", ""])
def test_a_device_that_says_nothing_is_consequential(kind):
    traits = traits_of(SimpleNamespace(kind=kind))
    assert (traits.consequential, traits.moves_by_itself, traits.persistent) == (True, True, True)


def test_the_sandbox_kinds_of_the_first_release_keep_their_meaning():
    assert not traits_of(SimpleNamespace(kind="virtual")).consequential
    assert not traits_of(SimpleNamespace(kind="recorded")).consequential


def test_traits_outrank_the_kind():
    assert traits_of(SimpleNamespace(kind="virtual", traits=Traits())).consequential
    assert not traits_of(SimpleNamespace(kind="farm", traits=Traits(consequential=False))).consequential
