"""A structured answer: JSON that must fit a JSON Schema or a pydantic model."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from pydantic import BaseModel, PydanticUserError, ValidationError

from backtrack_agent.errors import InputError
from backtrack_agent.models.wording import clip
from backtrack_agent.textfiles import read_text, read_yaml_as_json

Schema = Mapping[str, Any] | type[BaseModel]
_ANNOTATIONS = frozenset(("$schema", "title", "description"))
_NO_JSON = object()
_FENCE = re.compile(r"```(?:json)?\s*(.*?)\s*```", re.DOTALL)


class AnswerFormat:
    def __init__(self, schema: Schema) -> None:
        # Importing these takes longer than `backtrack --help` may.
        from jsonschema import Draft202012Validator, SchemaError, validators
        from referencing import Registry
        from referencing.exceptions import Unresolvable
        from referencing.jsonschema import DRAFT202012

        self._model = schema if isinstance(schema, type) and issubclass(schema, BaseModel) else None
        if self._model is None and not isinstance(schema, Mapping):
            raise InputError('The schema is no JSON Schema or pydantic model. Give one such as {"type": "array"}.')
        try:
            given = self._model.model_json_schema() if self._model else schema
            self.schema: dict[str, Any] = json.loads(json.dumps(given))
            kind = validators.validator_for(self.schema, Draft202012Validator)
            kind.check_schema(self.schema)
            # An empty registry, so that no reference is ever downloaded.
            resolver = Registry[Any]().resolver_with_root(DRAFT202012.create_resource(self.schema))
            for reference in _references(self.schema):
                resolver.lookup(reference)
        except SchemaError as error:
            raise InputError(f"The schema is wrong at {error.json_path}: {clip(error.message, 200)}.") from error
        except Unresolvable as error:
            raise InputError(f"The schema refers to {error.ref}, which is not in it. Put that under $defs.") from error
        except (TypeError, ValueError, AttributeError, RecursionError, PydanticUserError) as error:
            raise InputError(f"The schema cannot be used: {clip(str(error), 200)}") from error
        if self.schema.keys() - _ANNOTATIONS and not self.schema.keys() & kind.VALIDATORS:
            raise InputError(
                f"The schema has no JSON Schema keyword, only {clip(', '.join(self.schema), 80)}, so any answer would "
                'fit. Write one such as {"type": "object", "properties": {"name": {"type": "string"}}}.'
            )
        self._validator = kind(self.schema, registry=Registry())

    @property
    def request(self) -> str:
        """What the model is told."""
        schema = json.dumps(self.schema, ensure_ascii=False)
        return f"End with an answer that is only JSON, and fits this JSON Schema: {schema}"

    def parse(self, answer: str | None) -> Any:
        """The value, or the model's instance. Raises `ValueError` with what to tell the model."""
        from jsonschema.exceptions import best_match

        text = (answer or "").strip()
        try:
            value = json.loads(fenced[1] if (fenced := _FENCE.fullmatch(text)) else text, parse_constant=_refuse)
        except (ValueError, RecursionError):
            value = _NO_JSON
        if text and self.schema.get("type") == "string" and not isinstance(value, str):
            value = text
        if value is _NO_JSON:
            raise ValueError("the answer must be JSON that fits the schema")
        if self._model is None:
            if error := best_match(self._validator.iter_errors(value)):
                raise ValueError(f"the answer does not fit the schema at {error.json_path}: {clip(error.message, 160)}")
            return value
        try:
            return self._model.model_validate_json(json.dumps(value))
        except ValidationError as misfit:
            first = misfit.errors()[0]
            where = ".".join(map(str, ("$", *first["loc"])))
            raise ValueError(f"the answer does not fit the schema at {where}: {clip(first['msg'], 160)}") from None

    def objection(self, answer: str | None) -> str | None:
        try:
            self.parse(answer)
        except ValueError as error:
            return str(error)
        return None


def bare_answer(reply: str) -> str | None:
    """The reply's text, if all of it is a JSON list, or an object that is no call."""
    text = fenced[1] if (fenced := _FENCE.fullmatch(reply)) else reply
    with suppress(ValueError, RecursionError):
        value = json.loads(text)
        if isinstance(value, list) or (isinstance(value, dict) and not {"action", "arguments"} & set(value)):
            return text
    return None


def read_schema(path: Path) -> Mapping[str, Any]:
    """A JSON or YAML file."""
    try:
        schema = read_yaml_as_json(path) if path.suffix.lower() in (".yaml", ".yml") else json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {clip(str(error), 200)}. Correct it.") from error
    if not isinstance(schema, dict):
        raise InputError(f'{path} holds no JSON Schema. Write one such as {{"type": "array"}}.')
    return schema


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


def _references(part: object) -> Iterator[str]:
    if isinstance(part, dict) and isinstance(part.get("$ref"), str):
        yield part["$ref"]
    for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from _references(inner)
