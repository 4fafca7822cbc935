"""Prints what the declarations yield: `python -m botharness.reference openapi|methods|tools|commands`."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from botharness.app.host import FEATURES, METHODS, TOOLBOXES
from botharness.app.server.bridge import PREFIX
from botharness.app.server.openapi import document, stream_events
from botharness.cli import main
from botharness.core.method import declared_by
from botharness.testing import running_host


def openapi() -> Iterator[str]:
    """Asks a Host, because endpoints are declared by its services."""
    with TemporaryDirectory() as home, running_host(Path(home), {}) as host:
        headers = {"Authorization": f"Bearer {host.token}"}
        with closing(HTTPConnection(host.url.removeprefix("http://"))) as connection:
            connection.request("GET", f"{PREFIX}/openapi.json", headers=headers)
            yield json.dumps(json.load(connection.getresponse()), indent=2)


def methods() -> Iterator[str]:
    schemas = document(METHODS)["components"]["schemas"]
    yield from _heading("Bridge methods", "methods")
    yield "[The bridge](../extending.md#the-bridge) says how to call them. `?` marks what may be left out."
    sections = {feature.title: declared for name, feature in FEATURES.items() if (declared := declared_by(name))}
    yield _contents([*sections, "Stream events", "Types"])
    for title, declared in sections.items():
        yield f"## {title}"
        for method in declared:
            arguments = _fields(schemas.pop(method.arguments.__name__))
            yield f"### `{method.name}`\n\n`({arguments}) → {method.result.__name__}`"
            yield method.description.replace("\n", "\n\n")
    yield "## Stream events"
    rows = [
        f"| `{kind.topic}` | `{{{_fields(schemas[kind.__name__])}}}` | {kind.__doc__} |"
        for kind in sorted(stream_events(), key=lambda kind: kind.topic)
    ]
    yield "\n".join(["| Event | Data | Meaning |", "|---|---|---|", *rows])
    yield "## Types"
    types = [f"{name} {{{_fields(schema)}}}" for name, schema in sorted(schemas.items()) if name != "StreamEvents"]
    yield "\n".join(["```", *types, "```"])


def tools() -> Iterator[str]:
    roles = {role.title(): toolbox.tools for role, toolbox in TOOLBOXES.items()}
    yield from _heading("Model tools", "tools")
    yield 'A refusal is a result of the form `{"error": code, "message": …}`. `?` marks what may be left out.'
    yield "The everyday tools are in every request, without their rarer arguments. `tool_help` declares the rest."
    every = {name: tool for held in roles.values() for name, tool in held.items()}
    families = sorted({tool.family for tool in every.values() if tool.family})
    headings = {None: "Everyday tools"} | {family: f"The `{family}` family" for family in families}
    yield _contents(headings.values())
    for family, heading in headings.items():
        yield f"## {heading}"
        for name, tool in every.items():
            if tool.family == family:
                holders = ", ".join(role for role, held in roles.items() if name in held)
                yield f"### `{name}`\n\n`({_fields(tool.parameters)})`\n\n{tool.description}\n\nFor: {holders}."


def commands() -> Iterator[str]:
    yield from _heading("Commands", "commands")
    yield _contents(f"`botharness {name}`" for name in main.commands)
    yield from _help(main, None, "botharness")


def _help(command: click.Command, parent: click.Context | None, name: str) -> Iterator[str]:
    context = click.Context(
        command, parent, name, terminal_width=110, max_content_width=110, **command.context_settings
    )
    yield f"## `{context.command_path}`\n\n```\n{command.get_help(context)}\n```"
    for child_name, child in getattr(command, "commands", {}).items():
        yield from _help(child, context, child_name)


def _contents(headings: Iterable[str]) -> str:
    anchors = {heading: re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
    return " · ".join(f"[{heading}](#{anchor})" for heading, anchor in anchors.items())


def _heading(title: str, page: str) -> Iterator[str]:
    yield f"# {title}"
    yield f"<!-- Generated: python -m botharness.reference {page} > docs/reference/{page}.md -->"


def _fields(schema: dict[str, Any]) -> str:
    required = schema.get("required", ())
    return ", ".join(
        f"{name}: {_type(part)}" if name in required else f"{name}?: {_type(part).removesuffix(' or null')}"
        for name, part in schema["properties"].items()
    )


def _type(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2])
    if "anyOf" in schema:
        return " or ".join(sorted(map(_type, schema["anyOf"]), key=lambda name: name == "null"))
    if "enum" in schema:
        return " or ".join(map(json.dumps, schema["enum"]))
    if "items" in schema:
        return f"[{_type(schema['items'])}]"
    if "properties" in schema:
        return f"{{{_fields(schema)}}}"
    bounds = [f"{sign} {schema[key]}" for key, sign in _BOUNDS.items() if key in schema]
    return str(schema.get("type", "any")) + (f" ({', '.join(bounds)})" if bounds else "")


_BOUNDS = {"minimum": "≥", "maximum": "≤", "maxLength": "length ≤"}
PAGES = {page.__name__: page for page in (openapi, methods, tools, commands)}


def render(page: str) -> str:
    return "\n\n".join(PAGES[page]()) + "\n"


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in PAGES:
        sys.exit(__doc__)
    sys.stdout.write(render(sys.argv[1]))
