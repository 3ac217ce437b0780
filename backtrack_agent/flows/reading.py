"""Reading a flow's YAML. Every value stays as it was typed, and every complaint names its line."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches

import yaml
from pydantic import Field

from backtrack_agent.devices.secrets import placeholders_in
from backtrack_agent.errors import InputError
from backtrack_agent.flows.flow import DEFAULT_PATIENCE, NAME, Entry, Flow, FlowStep, Item
from backtrack_agent.flows.steps import CHECK_KEYS, Check, Record
from backtrack_agent.textfiles import validate, yaml_nodes

VERSION = 1
CURLY_QUOTES = re.compile(r"(?s)[“”„‘’«「＂].*[“”‘’»」＂]")
_TOP_KEYS = ("version", "name", "parameters", "secrets", "patience", "steps", "checks")
_ITEM_KEYS = tuple(key for key in {**FlowStep.model_fields, **Check.model_fields} if key != "answer")
_ONLY_CHECKS = {*CHECK_KEYS, "state", "prints", "steps"} - {"shell"}
_BARE_PLACEHOLDER = re.compile(rf"\{{\{{{NAME.pattern}\}}\}}")
# As Jinja, a shell or Maestro would write it.
_OTHER_PLACEHOLDER = re.compile(rf"\{{\{{\s*({NAME.pattern})\s*\}}\}}|\$\{{({NAME.pattern})\}}")
_NOTHING = ("", "~", "null")


class _Settings(Record):
    name: str = ""
    patience: float = Field(DEFAULT_PATIENCE, ge=0, le=600)


def parse_flow(text: str, source: str) -> Flow:
    return _Reader(text, source).flow()


class _Reader:
    def __init__(self, text: str, source: str) -> None:
        self._text, self._source = text, source
        self._declared: Collection[str] = ()

    def flow(self) -> Flow:
        root = yaml_nodes(self._text, self._source)
        keys = [key.value for key, _ in root.value] if isinstance(root, yaml.MappingNode) else []
        if "tasks" in keys:
            raise InputError(f"{self._source} is a task file, not a flow. Give it to `backtrack eval tasks --tasks`.")
        if root is None or not keys:
            raise InputError(f"{self._source} is not a flow. Begin it with `version: {VERSION}`, then list `steps:`.")
        if "version" in keys and self._value(node := root.value[keys.index("version")][1]) != str(VERSION):
            raise self._error(node, f"the version is {node.value!r}. Use {VERSION}, or upgrade backtrack-agent")
        top = self._pairs(root, _TOP_KEYS)
        if "version" not in top:
            raise self._error(root, f"the version is missing. Begin with `version: {VERSION}`")
        parameters = self._parameters(top.get("parameters"))
        secrets = tuple(dict.fromkeys(self._name(node) for node in self._list(top.get("secrets"))))
        if both := [name for name in secrets if name in parameters]:
            raise self._error(top["secrets"], f"{both[0]} is both a parameter and a secret. List it once")
        self._declared = (*parameters, *secrets)
        entries = (*self._entries(top.get("steps")), *self._entries(top.get("checks"), only_checks=True))
        if not entries:
            raise InputError(f"{self._source} has no steps and no checks. List them under `steps:`.")
        given = {key: self._value(top[key]) for key in _Settings.model_fields if key in top}
        settings = validate(_Settings, given, self._at(top.get("patience", root)))
        return Flow(self._source, self._text, settings.name, entries, parameters, secrets, settings.patience)

    def _parameters(self, node: yaml.Node | None) -> dict[str, str | None]:
        if node is None or _is_nothing(node):
            return {}
        values = self._pairs(node)
        names = [self._name(key) for key, _ in node.value]
        return {name: None if _is_blank(values[name]) else self._value(values[name]) for name in names}

    def _entries(self, listed: yaml.Node | None, only_checks: bool = False, nested: bool = False) -> Iterator[Entry]:
        for node in self._list(listed):
            pairs = self._pairs(node, _ITEM_KEYS)
            is_check = only_checks or not _ONLY_CHECKS.isdisjoint(pairs)
            if is_check and (stray := next((key for key in pairs if key not in Check.model_fields), None)):
                advice = "Put it under `steps:`" if only_checks else "Begin each step and each check with its own `-`"
                raise self._error(pairs[stray], f"{stray} is no part of a check. {advice}")
            if "steps" in pairs and nested:
                raise self._error(node, "the steps of a check have no steps of their own. List them one after another")
            yield from self._entries(pairs.pop("steps", None), nested=True)
            assert isinstance(listed, yaml.SequenceNode)
            assert isinstance(node, yaml.MappingNode)
            item = self._item(node, pairs, is_check)
            # A mapping with no braces is taken to run on over the comments after it.
            end = node.end_mark.index if node.flow_style else max(it.end_mark.index for _, it in node.value)
            yield Entry(item, node.start_mark.line + 1, (node.start_mark.index, end), bool(listed.flow_style))

    def _item(self, node: yaml.Node, pairs: dict[str, yaml.Node], is_check: bool) -> Item:
        written = {}
        for key, value in pairs.items():
            written[key] = self._value(value)
            if _is_blank(value):
                raise self._error(
                    value, f'{key} has no value. Give one, in quotes if it begins with # or is empty ("")'
                )
            for found in _OTHER_PLACEHOLDER.finditer(written[key]):
                if (name := found[1] or found[2]) in self._declared and not _BARE_PLACEHOLDER.fullmatch(found[0]):
                    raise self._error(value, f"{found[0]} would be taken as it stands. Write {{{{{name}}}}}")
            for name in placeholders_in(written[key]):
                if key in ("shell", "prints"):
                    raise self._error(value, f"{name} cannot be put in a shell line. Write the line out")
                if name not in self._declared:
                    raise self._error(value, f"{name} is not declared. List it under `parameters:` or `secrets:`")
        return validate(Check, written, self._at(node)) if is_check else validate(FlowStep, written, self._at(node))

    def _pairs(self, node: yaml.Node, known: Collection[str] | None = None) -> dict[str, yaml.Node]:
        if not isinstance(node, yaml.MappingNode):
            raise self._error(node, "write this as `key: value`, with a plain colon and a space after it")
        pairs: dict[str, yaml.Node] = {}
        for key_node, value in node.value:
            key = self._value(key_node)
            if key in pairs:
                raise self._error(key_node, f"{key!r} is given twice. Remove one, or begin another step with `-`")
            if known is not None and key not in known:
                close = get_close_matches(key.casefold(), known, 1)
                advice = f"Write {close[0]}, if that is meant" if close else f"Use one of: {', '.join(known)}"
                raise self._error(key_node, f"unknown key {key!r}. {advice}")
            pairs[key] = value
        return pairs

    def _list(self, node: yaml.Node | None) -> list[yaml.Node]:
        if node is None or _is_nothing(node):
            return []
        if not isinstance(node, yaml.SequenceNode):
            raise self._error(node, "this should be a list. Begin each entry with `-` and a space, or write [a, b]")
        return list(node.value)

    def _name(self, node: yaml.Node) -> str:
        if not NAME.fullmatch(name := self._value(node)):
            raise self._error(node, f"{name!r} cannot be a name. Use letters from A to Z, digits and underscores")
        return name

    def _value(self, node: yaml.Node) -> str:
        """A text. What YAML would silently read otherwise than it looks is refused."""
        as_typed, rest = self._text[node.start_mark.index : node.end_mark.index], self._text[node.end_mark.index :]
        if _BARE_PLACEHOLDER.fullmatch(as_typed):
            return as_typed
        if not isinstance(node, yaml.ScalarNode):
            raise self._error(node, "this should be one text. Put it in quotes if it has brackets or a colon")
        if node.style is None:
            if as_typed.startswith(("!", "&")):
                raise self._error(node, f"YAML drops a word that begins with {as_typed[0]}. Put the text in quotes")
            if node.value and re.match(r" +#[^\s#]", rest):
                raise self._error(node, "YAML drops all from the # on. Put the text in quotes, or a space after the #")
            if CURLY_QUOTES.fullmatch(node.value):
                raise self._error(node, 'these quotes are curly. Use straight ones ("), around them if they are meant')
        return str(node.value)

    def _at(self, node: yaml.Node) -> str:
        return f"{self._source}, line {node.start_mark.line + 1}"

    def _error(self, node: yaml.Node, words: str) -> InputError:
        return InputError(f"{self._at(node)}: {words}.")


def _is_blank(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and node.style is None and not node.value


def _is_nothing(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and node.value in _NOTHING
