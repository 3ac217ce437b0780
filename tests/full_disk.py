from contextlib import contextmanager

import pytest


@contextmanager
def files_limited_to(size):
    """No file can grow beyond `size` bytes. Unlike permissions, this binds root too."""
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
