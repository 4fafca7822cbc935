"""Fixes the slips that models make in a tool's arguments, wherever its JSON Schema leaves one meaning."""

from contextlib import suppress
from typing import Any

import msgspec

from botharness.core.regex import lazy_regex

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
_COMBINED = ("anyOf", "oneOf", "allOf")
_WORD = lazy_regex(r"[A-Za-z][a-z]*")
_SYNONYMS = (
    {"path", "file", "filename", "filepath"},
    {"content", "text", "body", "message", "data", "summary"},
    {"old", "find", "search"},
    {"new", "replacement"},
    {"command", "cmd"},
    {"when", "time", "at"},
)


def fixed(arguments: dict[str, Any], schema: Schema) -> dict[str, Any]:
    """What cannot be fixed is left as it is, for the tool to refuse."""
    properties = _properties(schema)
    if len(arguments) == 1 and (name := next(iter(arguments))) in _WRAPPERS and name not in properties:
        inner = _value(arguments[name], {"type": "object"})
        arguments = inner if isinstance(inner, dict) else arguments
    return _object(arguments, schema)


def renamed(given: dict[str, Any], schema: Schema) -> dict[str, Any]:
    """Gives a required argument that is missing the value of one by a like name, such as `file_path` for `path`.

    Any other unknown argument may be about something else: `encoding` must not become a file's `content`.
    """
    unknown = [name for name in given if name not in _properties(schema)]
    for missing in (name for name in _required(schema) if name not in given):
        alike = [name for name in unknown if len(given) == 1 or _means(name, missing)]
        if len(alike) == 1 and (len(given) > 1 or len(_required(schema)) == 1):
            unknown.remove(alike[0])
            given = {missing if name == alike[0] else name: value for name, value in given.items()}
    return given


def as_object(schema: Schema) -> Schema:
    """Providers refuse a whole request in which one tool's arguments are anything but a plain object."""
    parts = [part for key in _COMBINED for part in _listed(schema.get(key)) if isinstance(part, dict)]
    properties = {name: each for part in (*parts, schema) for name, each in _properties(part).items()}
    plain = {key: value for key, value in schema.items() if key not in (*_COMBINED, "$schema")}
    return plain | {"type": "object", "properties": properties}


def _means(name: str, argument: str) -> bool:
    words = {word.lower().removesuffix("s") for word in _WORD.findall(name)}
    return any(argument in group and words & group for group in (*_SYNONYMS, {argument}))


def _object(given: dict[str, Any], schema: Schema) -> dict[str, Any]:
    properties, required = _properties(schema), _required(schema)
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
        above = schema.get("exclusiveMinimum")  # In old drafts, a boolean.
        return (above == 0 and above is not False) or schema.get("minimum") == 1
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
    return [each if isinstance(each, dict) else {} for each in _listed(schema.get("anyOf") or schema.get("oneOf"))]


def _required(schema: Schema) -> list[Any]:
    return _listed(schema.get("required"))


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _properties(schema: Schema) -> dict[str, object]:
    properties = schema.get("properties")
    return properties if isinstance(properties, dict) else {}
