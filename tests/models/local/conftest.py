import functools

import pytest

torch = pytest.importorskip("torch")


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a tiny model of a family."""
    from tests.models.local.tiny import save_tiny_model

    torch.set_num_threads(1)
    return functools.cache(lambda family: save_tiny_model(family, tmp_path_factory.mktemp(family)))


@pytest.fixture(autouse=True)
def in_fp32(monkeypatch):
    """Results are compared to more digits than bf16 has."""
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
