"""The OpenAPI document, from the methods' signatures, the events' classes and the endpoints."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from botharness import __version__
from botharness.app.server.bridge import PREFIX, BridgeError
from botharness.core.endpoints import REDIRECT, WEBSOCKET, Endpoint
from botharness.core.events import Broadcast
from botharness.core.method import Method
from botharness.core.sentences import Wording


def stream_events(base: type[Broadcast] = Broadcast) -> Iterator[type[Broadcast]]:
    for kind in base.__subclasses__():
        if hasattr(kind, "topic"):
            yield kind
        yield from stream_events(kind)


def document(methods: Iterable[Method], endpoints: Sequence[Endpoint] = ()) -> dict[str, Any]:
    methods = list(methods)
    events = sorted(stream_events(), key=lambda kind: kind.topic)
    types = [
        BridgeError,
        Wording,
        *(kind for each in endpoints for kind in (each.takes, each.gives) if isinstance(kind, type)),
        *events,
        *(kind for method in methods for kind in (method.arguments, method.result)),
    ]
    schemas, components = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    schema_of = dict(zip(types, schemas, strict=True))
    components["StreamEvents"] = _object({kind.topic: schema_of[kind] for kind in events})
    failed = _object({"ok": {"const": False}, "error": schema_of[BridgeError]})

    def outcome(result: type, status: str = "200") -> dict[str, Any]:
        succeeded = _object({"ok": {"const": True}, "value": schema_of[result]})
        succeeded["properties"]["sentences"] = {"type": "object", "additionalProperties": schema_of[Wording]}
        return {status: {"description": "The outcome.", "content": _json({"oneOf": [succeeded, failed]})}}

    def content(kind: type | str) -> dict[str, Any]:
        return {each: {} for each in kind.split(", ")} if isinstance(kind, str) else _json(schema_of[kind])

    def answer(kind: type | str) -> dict[str, Any]:
        if kind == WEBSOCKET:
            return {"101": {"description": "A WebSocket."}}
        if kind == REDIRECT:
            return {"303": {"description": "A redirect."}}
        return (
            {"200": {"description": "The answer.", "content": content(kind)}}
            if isinstance(kind, str)
            else outcome(kind, "2XX")
        )

    refused = {"default": {"description": "A refusal.", "content": _json(failed)}}
    paths: dict[str, Any] = {f"{PREFIX}/stream": {"get": _STREAM | {"responses": answer(_EVENTS) | refused}}}
    for endpoint in endpoints:
        refusal = {"default": {"description": "A refusal.", "content": _json({})}} if endpoint.checks_token else refused
        operation = _operation(endpoint) | {"responses": answer(endpoint.gives) | refusal}
        if endpoint.takes:
            operation["requestBody"] = {"required": True, "content": content(endpoint.takes)}
        paths.setdefault(_path_of(endpoint), {})[endpoint.verb.lower()] = operation
    for method in methods:
        body = _object({"args": schema_of[method.arguments]}) | {"additionalProperties": False}
        operation = {
            "operationId": method.name,
            "description": method.description,
            "requestBody": {"required": True, "content": _json(body)},
            "responses": outcome(method.result) | refused,
        }
        paths[f"{PREFIX}/{method.name}"] = {"post": operation}
    return {
        "openapi": "3.1.0",
        "info": {"title": "BotHarness bridge", "version": __version__},
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"application/json": {"schema": schema}}


def _path_of(endpoint: Endpoint) -> str:
    """Without the patterns that aiohttp allows in a variable."""
    return re.sub(r"\{(\w+):[^}]*\}", r"{\1}", endpoint.path)


def _operation(endpoint: Endpoint) -> dict[str, Any]:
    path = _path_of(endpoint)
    words = re.findall(r"[A-Za-z0-9]+", path.removeprefix(PREFIX)) or ["app"]
    places = {"path": re.findall(r"\{(\w+)\}", path), "query": endpoint.query}
    operation = {
        "operationId": endpoint.verb.lower() + "".join(map(str.title, words)),
        "description": endpoint.about,
        "parameters": [
            {"name": name.removesuffix("?"), "in": place, "required": name[-1] != "?", "schema": {"type": "string"}}
            for place, names in places.items()
            for name in names
        ],
    }
    return operation | {"security": []} if endpoint.public and not endpoint.checks_token else operation


_EVENTS = "text/event-stream"
_STREAM = {
    "operationId": "stream",
    "description": "Server-sent events. `StreamEvents` gives the data of each by its name.",
    "parameters": [
        {"name": "channelId", "in": "query", "schema": {"type": "string"}},
        {"name": "after", "in": "query", "schema": {"type": "integer", "minimum": 0}},
        {"name": "scope", "in": "query", "schema": {"const": "activity"}},
        {"name": "name", "in": "query", "schema": {"type": "string"}, "description": "For `streamFollow`."},
    ],
}
