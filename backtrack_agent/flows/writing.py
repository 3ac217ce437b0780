"""Writing a flow as YAML, and changing steps in a flow's text without touching the rest."""

import stat
import sys
from collections.abc import Mapping, Sequence
from difflib import unified_diff
from pathlib import Path

import yaml

from backtrack_agent.errors import InputError
from backtrack_agent.flows.flow import Entry, Flow, Item
from backtrack_agent.flows.reading import CURLY_QUOTES, VERSION, parse_flow
from backtrack_agent.textfiles import encoding_of, read_text, write_atomically


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        """Indent a list under its key, as people do."""
        super().increase_indent(flow, False)

    def represent_text(self, text: str) -> yaml.ScalarNode:
        needs_quotes = not text.isprintable() or "{{" in text or CURLY_QUOTES.fullmatch(text)
        return self.represent_scalar("tag:yaml.org,2002:str", text, '"' if needs_quotes else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def _dump(data: object, on_one_line: bool = False) -> str:
    return yaml.dump(
        data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=sys.maxsize, default_flow_style=on_one_line
    )


def flow_text(name: str, parameters: Mapping[str, str], secrets: Sequence[str], items: Sequence[Item]) -> str:
    parts = {"version": VERSION, "name": name, "parameters": dict(parameters), "secrets": list(secrets)}
    return _dump({**{key: part for key, part in parts.items() if part}, "steps": [it.written() for it in items]})


def edited(flow: Flow, changes: Mapping[Entry, Sequence[Item]]) -> str:
    """The flow's text with other items in place of some entries."""
    text = flow.text
    by_span = {entry.span: (entry, items) for entry, items in changes.items()}
    for (start, end), (entry, items) in sorted(by_span.items(), reverse=True):
        if entry.in_brackets:
            written = ", ".join(_dump(item.written(), on_one_line=True).strip() for item in items)
        else:
            indent, dash = " " * (start - text.rfind("\n", 0, start) - 1), text.rfind("-", 0, start)
            blocks = (f"\n{indent}".join(_dump(item.written()).splitlines()) for item in items)
            written = text[text.rfind("\n", 0, dash) : start].join(blocks)
        text = text[:start] + written + "\n" * text[:end].endswith("\n") + text[end:]
    return text


def save_edit(path: Path, flow: Flow, text: str) -> None:
    """Put another text in the file that a flow was read from, keeping its line endings and who may read it."""
    parse_flow(text, f"The repair of {path}")
    if read_text(path) != flow.text:
        raise InputError(f"{path} was edited during the replay, so it is left as it is. Run again with --write.")
    old = path.read_bytes()
    ending = "\r\n" if "\r\n" in old.decode(encoding_of(old)) else "\n"
    write_atomically(path.resolve(), text.replace("\n", ending), mode=stat.S_IMODE(path.stat().st_mode))


def diff_of(flow: Flow, text: str) -> str:
    """A unified diff from the flow's text to another."""
    old, new = ([f"{line}\n" for line in it.removesuffix("\n").split("\n")] for it in (flow.text, text))
    return "".join(unified_diff(old, new, flow.source, flow.source))
