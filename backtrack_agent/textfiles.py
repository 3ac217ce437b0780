"""Reading files as people save them, and writing files so that a kill never leaves half of one."""

import codecs
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from backtrack_agent.errors import InputError

Record = TypeVar("Record", bound=BaseModel)

# Pasted from a web page, these look like spaces, and YAML takes them for letters. Inside a value they may be meant.
_ODD = "[\u00a0\u2000-\u200b\u202f\u3000]"
_ODD_SPACE = re.compile(rf"^[ -]*(?:[\w.-]+ *: *)?{_ODD}|^[ -]*[\w.-]+{_ODD} *:(?: |$)|^[^#]*{_ODD} *$")


def expanded(path: str | os.PathLike[str]) -> Path:
    """With `~` expanded. `Path.expanduser` raises for a name such as `~maps`, which is no user's."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def read_text(path: Path) -> str:
    """Read UTF-8, or UTF-16 with a byte order mark, with any line ending."""
    try:
        with path.open("rb") as file:
            head = file.read(2)
        return path.read_text(encoding=encoding_of(head))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def encoding_of(head: bytes) -> str:
    """The codec for a text file that starts with these bytes."""
    return "utf-16" if head[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"


def from_system(text: str, what: str) -> str:
    """An argument or environment variable. Bytes that the locale could not decode are read as UTF-8."""
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8")
    except UnicodeError:
        raise InputError(f"{what} is not UTF-8 text. Set the terminal's encoding to UTF-8.") from None


class _StrictLoader(yaml.SafeLoader):
    """Refuses a repeated key, of which PyYAML would silently keep the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"{key.value!r} is given twice", problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


class _JsonLoader(_StrictLoader):
    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012


for _tag, _pattern in {
    "null": "null|~|",
    "bool": "[Tt]rue|[Ff]alse",
    "int": "-?(?:0|[1-9][0-9]*)",
    "float": r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?",
    "merge": "<<",
}.items():
    _JsonLoader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(rf"(?:{_pattern})\Z"), None)


def read_yaml_as_json(path: Path) -> Any:
    """Only JSON's own spellings are numbers and truth values: `on`, `no`, `12:30`, `007` and a date stay text."""
    return _parsed(read_text(path), path, lambda text: yaml.load(text, Loader=_JsonLoader))


def read_yaml(path: Path) -> Any:
    """Parse a YAML file into plain values."""
    return _parsed(read_text(path), path, lambda text: yaml.load(text, Loader=_StrictLoader))


def yaml_nodes(text: str, source: str) -> yaml.Node | None:
    """Parse YAML into nodes, which know their lines and hold each value as it was typed."""
    node: yaml.Node | None = _parsed(text, source, lambda it: yaml.compose(it, Loader=yaml.BaseLoader))
    return node


def _parsed(text: str, path: Path | str, parse: Callable[[str], Any]) -> Any:
    for number, content in enumerate(text.split("\n"), 1):
        if _ODD_SPACE.match(content):
            raise InputError(
                f"{path}, line {number} has a non-breaking or other special space, which YAML does not take for "
                "a space. Retype that line's spaces."
            )
    try:
        return parse(text)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        advice = "Correct the YAML there; indent with spaces, and put a text with a colon or braces in quotes"
        raise InputError(f"{path}{line}: {error.problem}. {advice}.") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is not readable YAML. Save it as plain UTF-8 text.") from error


def validate(kind: type[Record], data: object, source: str) -> Record:
    """Check data against a pydantic model, naming the first wrong key and what would be right."""
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"])) or "the top level"
        if problem["type"] == "extra_forbidden":
            known = ", ".join(_keys_at(kind, problem["loc"][:-1]))
            raise InputError(f"{source}: unknown key {key}. Use one of: {known}.") from error
        if problem["type"] in ("tuple_type", "list_type"):
            raise InputError(f"{source}: {key} should be a list. Write it in brackets, as in [a, b].") from error
        if problem["type"] == "model_type":
            known = ", ".join(_keys_at(kind, problem["loc"]))
            raise InputError(f"{source}: {key} should hold `key: value` pairs. Its keys are: {known}.") from error
        where = f"{source}: {key}" if problem["loc"] else source
        raise InputError(f"{where}: {problem['msg'].removeprefix('Value error, ')}.") from error


def _keys_at(kind: type[BaseModel], location: tuple[int | str, ...]) -> list[str]:
    for part in location:
        if isinstance(part, str) and part in kind.model_fields:
            annotation = kind.model_fields[part].annotation
            options = (annotation, *getattr(annotation, "__args__", ()))
            kind = next((o for o in options if isinstance(o, type) and issubclass(o, BaseModel)), kind)
    return list(kind.model_fields)


def write_atomically(path: Path, content: str | bytes, mode: int | None = None) -> None:
    """Replace a file in one step, creating its folder. `mode` gives its permissions, in place of the usual ones."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
        if mode is not None:
            partial.chmod(mode)
        partial.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    finally:
        with suppress(OSError):
            partial.unlink()
