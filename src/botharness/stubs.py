"""Prints the client's types, from the bridge's OpenAPI: `python -m botharness.stubs > src/botharness/api.pyi`."""

import json
import keyword
import sys
from collections.abc import Iterator
from typing import Any

from botharness.app.host import METHODS
from botharness.app.server.bridge import PREFIX
from botharness.app.server.openapi import document

_PLAIN = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
_HEAD = """\
# Generated: python -m botharness.stubs > src/botharness/api.pyi
# ruff: noqa
# fmt: off
from builtins import list as _List
from collections.abc import Callable
from typing import Any, Literal, NotRequired, TypedDict
"""


def render() -> str:
    return "\n".join(_lines()) + "\n"


def _lines() -> Iterator[str]:
    described = document(METHODS)
    schemas = described["components"]["schemas"]
    arguments = {method: schemas.pop(method.arguments.__name__) for method in METHODS}
    yield _HEAD
    for name, schema in sorted(schemas.items()):
        fields = (
            f'"{field}": {_type(part) if field in schema["required"] else f"NotRequired[{_type(part)}]"}'
            for field, part in schema["properties"].items()
        )
        yield f'{name} = TypedDict("{name}", {{{", ".join(fields)}}})'
    yield "\nclass Api:\n    def __init__(self, call: Callable[..., Any]) -> None: ..."
    for method, schema in sorted(arguments.items(), key=lambda each: each[0].name):
        answer = described["paths"][f"{PREFIX}/{method.name}"]["post"]["responses"]["200"]
        value = answer["content"]["application/json"]["schema"]["oneOf"][0]["properties"]["value"]
        yield f"    def {method.name}({', '.join(_parameters(schema))}) -> {_type(value)}: ..."


def _parameters(schema: dict[str, Any]) -> list[str]:
    named = [
        f"{name}: {_type(part)}" + " = ..." * (name not in schema["required"])
        for name, part in schema["properties"].items()
        if not keyword.iskeyword(name)
    ]
    return ["self", *["*"] * bool(named), *named, *["**reserved: Any"] * (len(named) < len(schema["properties"]))]


def _type(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        return str(schema["$ref"]).rpartition("/")[2]
    if "anyOf" in schema:
        return " | ".join(map(_type, schema["anyOf"]))
    if "enum" in schema:
        return f"Literal[{', '.join(json.dumps(v) if isinstance(v, str) else repr(v) for v in schema['enum'])}]"
    if schema.get("type") == "array":
        return f"_List[{_type(schema.get('items') or {})}]"
    if schema.get("type") == "object":
        return f"dict[str, {_type(schema.get('additionalProperties') or {})}]"
    return _PLAIN.get(schema.get("type", ""), "Any")


if __name__ == "__main__":
    sys.stdout.write(render())
