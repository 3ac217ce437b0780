"""Importing `bench_env`, MobileGym's tasks and judges, from the user's checkout."""

import hashlib
import logging
import shlex
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import dataclass
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from backtrack_agent.errors import InputError
from backtrack_agent.textfiles import expanded

_PACKAGE = "bench_env"
_PARTS = ("config", "env", "runner.base", "splits", "task.registry")


@dataclass(frozen=True)
class Checkout:
    """The modules of `bench_env` that we call."""

    config: Any
    env: Any
    runner: Any
    splits: Any
    registry: Any
    digest: str
    """Of the code of its tasks and its splits, so that results of different versions are not mixed."""

    def tasks(self, seed: int, suite: str | None = None) -> list[Any]:
        """A new instance of each task, as its own `--sample-n 1 --sample-seed SEED` makes them."""
        return list(self.registry.load_tasks(suite, sample_n=1, seed=seed))


@contextmanager
def imported_checkout(folder: Path) -> Iterator[Checkout]:
    """Until the block ends, its code writes nothing into the folder and prints nothing on standard output."""
    package = expanded(folder).resolve() / _PACKAGE
    if not ((package / "__init__.py").is_file() and (package / "task" / "registry.py").is_file()):
        raise InputError(f"{folder} is not a MobileGym checkout. Give --bench the folder that holds {_PACKAGE}/.")
    with ExitStack() as held:
        held.enter_context(redirect_stdout(sys.stderr))
        held.callback(setattr, sys, "dont_write_bytecode", sys.dont_write_bytecode)
        sys.dont_write_bytecode = True
        logger = logging.getLogger(_PACKAGE)
        logger.handlers, logger.propagate = [logging.NullHandler()], False
        held.callback(_forget_modules)
        checkout = _import(package)
        # Its train tasks would keep a cache among that app's data.
        if trains := sys.modules.get(f"{_PACKAGE}.task.railway12306.app"):
            cache = Path(held.enter_context(TemporaryDirectory())) / "trips.json"
            vars(trains)["_BOOKABLE_TRIP_CACHE_PATH"] = cache
        yield checkout


def _import(package: Path) -> Checkout:
    # The checkout stays off sys.path, where its other folders could be taken for packages.
    spec = spec_from_file_location(_PACKAGE, package / "__init__.py")
    assert spec is not None and spec.loader is not None
    requirements = package / "requirements.txt"
    try:
        module = sys.modules[_PACKAGE] = module_from_spec(spec)
        spec.loader.exec_module(module)
        config, env, runner, splits, registry = (import_module(f"{_PACKAGE}.{part}") for part in _PARTS)
        checkout = Checkout(config, env, runner, splits, registry, _digest(package))
        checkout.tasks(seed=0)
        # Its judges import this only when they need it, which is after the run.
        if requirements.is_file() and b"opencc" in requirements.read_bytes():
            import_module("opencc")
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and error.name and not error.name.startswith(_PACKAGE):
            # Its own list lacks requests.
            command = shlex.join([sys.executable, "-m", "pip", "install", "-r", str(requirements), "requests"])
            raise InputError(f"MobileGym's tasks need the Python module {error.name}. Run: {command}") from error
        raise InputError(
            f"{package} cannot be imported ({one_line(error)}). Give --bench a whole, unchanged MobileGym checkout."
        ) from error
    return checkout


def _digest(package: Path) -> str:
    files = sorted([*package.glob("task/**/*.py"), *package.glob("splits/*.txt")])
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def _forget_modules() -> None:
    for name in [name for name in sys.modules if name.partition(".")[0] == _PACKAGE]:
        del sys.modules[name]


def one_line(error: BaseException) -> str:
    """An exception of the checkout's code, for a message."""
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"
