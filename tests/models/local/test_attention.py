from random import Random

import pytest
import torch

from backtrack_agent.models.local import attention, backbone
from backtrack_agent.models.local.packing import TokenTree


def states_and_gradient(network, packed):
    weight = network.text.layers[0].self_attn.k_proj.weight.requires_grad_()
    states = network.states(packed)
    return states, *torch.autograd.grad(states.sin().sum(), weight)


@pytest.mark.parametrize("family", ["idefics3", "qwen3_vl"])
@pytest.mark.parametrize("branches", [1, 40])
def test_blocks_give_the_states_and_gradients_of_the_whole_mask(tiny, family, branches, monkeypatch):
    network, random = backbone.load_backbone(tiny(family), torch.float32, None).network, Random(0)
    tree = TokenTree(network.grid_positions)
    for _ in range(branches):
        tree.add(random.choices(range(20, 90), k=9), random.randrange(-1, len(tree)))
    packed = tree.pack()
    assert attention.blocks_of(packed.mask("cpu"), torch.float32).bias.shape[-1] <= max(32, len(tree) / 2)
    ours = states_and_gradient(network, packed)
    monkeypatch.setattr(attention, "blocks_of", lambda mask, dtype: None)
    torch.testing.assert_close(ours, states_and_gradient(network, packed), atol=1e-3, rtol=1e-3)
