"""Trained adapters depend on their prompts and candidates word for word. Other words need a new prompt version."""

import json
import lzma

import pytest

from tests.compat import prompts

STORED = json.loads(lzma.decompress(prompts.STORED.read_bytes()))


@pytest.mark.parametrize("template", STORED)
def test_every_role_asks_in_the_words_of_the_release(template):
    for wording, expected in STORED[template].items():
        for now, then in zip(prompts.asked(wording, template), expected, strict=True):
            assert now == then, wording
