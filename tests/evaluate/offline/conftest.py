from tests.datasets.conftest import private_cache  # noqa: F401
