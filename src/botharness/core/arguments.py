"""Fixes the slips that models make in a tool's arguments, wherever its JSON Schema leaves one meaning."""

from contextlib import suppress
from typing import Any

import msgspec

Schema = dict[str, Any]

_TYPES: dict[type, str] = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}
_WRAPPERS = ("arguments", "parameters")
_NOTHING = ("", "null", "none")


def fixed(arguments: dict[str, Any], schema: Schema) -> dict[str, Any]:
    """What cannot be fixed is left as it is, for the tool to refuse."""
    properties = _properties(schema)
    if len(arguments) == 1 and (name := next(iter(arguments))) in _WRAPPERS and name not in properties:
        inner = _value(arguments[name], {"type": "object"})
        arguments = inner if isinstance(inner, dict) else arguments
    return _object(arguments, schema)


def _object(given: dict[str, Any], schema: Schema) -> dict[str, Any]:
    properties, required = _properties(schema), schema.get("required") or ()
    return {
        name: _value(value, properties.get(name))
        for name, value in given.items()
        if name in required or not _means_absent(value, properties.get(name))
    }


def _means_absent(value: object, schema: object) -> bool:
    """An empty value that the argument cannot take."""
    if not (isinstance(schema, dict) and (types := _types(schema))):
        return False
    if isinstance(value, str):
        is_allowed = value in schema["enum"] if isinstance(schema.get("enum"), list) else "string" in types
        return value.strip().lower() in _NOTHING and not is_allowed
    if type(value) in (int, float) and value == 0:
        return schema.get("exclusiveMinimum") == 0 or schema.get("minimum") == 1
    return value in (None, [], {}) and _TYPES[type(value)] not in types


def _value(value: Any, schema: object) -> Any:
    if not isinstance(schema, dict):
        return value
    if (types := _types(schema)) and _TYPES[type(value)] not in types:
        value = _converted(value, types)
    if isinstance(value, list):
        return [_value(item, _branch(schema, "array").get("items")) for item in value]
    return _object(value, _branch(schema, "object")) if isinstance(value, dict) else value


def _converted(value: Any, types: set[str]) -> Any:
    if isinstance(value, str):
        with suppress(msgspec.DecodeError, RecursionError):
            decoded = msgspec.json.decode(value.lower() if "boolean" in types and len(value) <= 5 else value)
            if _TYPES[type(decoded)] in types:
                return decoded
    if type(value) in (int, float) and "string" in types:
        return str(value)
    is_one_item = isinstance(value, dict) or (isinstance(value, str) and not value.lstrip().startswith("["))
    return [value] if "array" in types and is_one_item else value


def _types(schema: Schema) -> set[str]:
    """Empty if it takes anything, or does not say."""
    if options := _options(schema):
        each = [_types(option) for option in options]
        return set().union(*each) if all(each) else set()
    named = schema.get("type")
    types = {name for name in (named if isinstance(named, list) else [named]) if isinstance(name, str)}
    return types | {"integer"} if "number" in types else types


def _branch(schema: Schema, kind: str) -> Schema:
    fitting = [option for option in _options(schema) if kind in _types(option)]
    return fitting[0] if len(fitting) == 1 else schema


def _options(schema: Schema) -> list[Schema]:
    options = schema.get("anyOf") or schema.get("oneOf")
    return [each if isinstance(each, dict) else {} for each in options] if isinstance(options, list) else []


def _properties(schema: Schema) -> dict[str, object]:
    properties = schema.get("properties")
    return properties if isinstance(properties, dict) else {}
