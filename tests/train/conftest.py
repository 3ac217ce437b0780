import pytest

from tests.datasets.build.toy import build_from, toy_episodes
from tests.models.local.conftest import in_fp32, tiny  # noqa: F401


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    build_from(toy_episodes(), folder, effective_reflections=0.3, detours=0)
    return folder


@pytest.fixture
def recipe(tiny, data, tmp_path):  # noqa: F811
    """Makes a recipe for a few updates of a tiny model."""
    from backtrack_agent.train.config import Recipe

    def make(family="idefics3", out="out", updates=2, rate=1e-2, batch=1, **changes):
        schedule = {
            "epochs": 99,
            "max_updates": updates,
            "learning_rate": rate,
            "warmup_updates": 0,
            "batch_size": batch,
        }
        settings = {
            "model": str(tiny(family)),
            "data": data,
            "out": tmp_path / out,
            "supervised": schedule,
            "rewards": None,
            "precision": "fp32",
            "steps_per_pack": 2,
            "validate_every": 1000,
            "calibration_packs": 2,
        }
        return Recipe.model_validate(settings | changes)

    return make
