"""A tool's arguments in a form that every provider takes, for a schema that another program wrote."""

from typing import Any

from botharness.core.records import to_json
from botharness.core.regex import lazy_regex
from botharness.core.text import shorten
from botharness.models.interface import ToolSpec

_ARGUMENT_NAME = lazy_regex(r"[a-zA-Z0-9_.-]{1,64}")
_TYPES = ("string", "number", "integer", "boolean", "array", "object")
_MOST_ARGUMENTS, _LONGEST_SCHEMA = 100, 4000


def is_foreign(spec: ToolSpec) -> bool:
    """Another program's tool has that program's name before its own."""
    return "__" in spec.name


def simplified(spec: ToolSpec) -> ToolSpec:
    """Declares only each argument's name and type. The model reads the rest in the description."""
    given = list(spec.parameters.get("properties", {}).items())[:_MOST_ARGUMENTS]
    properties = {name: _type_alone(schema) for name, schema in given if _ARGUMENT_NAME.fullmatch(name)}
    description = f"{spec.description}\nIts arguments: {shorten(to_json(spec.parameters), _LONGEST_SCHEMA)}"
    return ToolSpec(spec.name, description.lstrip(), {"type": "object", "properties": properties})


def _type_alone(schema: object) -> dict[str, Any]:
    """Where it is not one type, a string: it is decoded again, if it is JSON of a type that the tool takes."""
    named = schema.get("type") if isinstance(schema, dict) else None
    if isinstance(schema, dict) and named == "array":
        return {"type": "array", "items": _type_alone(schema.get("items"))}
    return {"type": named if named in _TYPES else "string"}
