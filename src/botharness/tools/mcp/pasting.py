"""Reads the `mcpServers` JSON in the dialects that READMEs and other clients write it in."""

import json
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
from yarl import URL

from botharness.core.errors import InvalidInput
from botharness.core.records import to_json
from botharness.core.sentences import Sentence
from botharness.tools.mcp.definitions import Definition, Transport

T = TypeVar("T")
Scalar = str | bool | int | float

_LONGEST = 50_000
_LONGEST_NAME = 64
_WRAPPERS = ("mcpServers", "mcp_servers", "servers", "context_servers", "mcp")
_URL_FIELDS = ("url", "serverUrl", "httpUrl", "baseUrl")
_TRANSPORTS: dict[str, Transport] = {
    "stdio": "stdio",
    "local": "stdio",
    "http": "http",
    "streamablehttp": "http",
    "remote": "http",
    "sse": "sse",
}
_EXAMPLE = '{"mcpServers": {"name": {"command": "…", "args": ["…"]}}}'


class Pasted(NamedTuple):
    name: str
    definition: Definition
    #: The fields that mean nothing here.
    ignored: list[str]


def parse(text: str, environment: Mapping[str, str]) -> list[Pasted]:
    """Slow on long text, so call it on a thread."""
    servers: dict[str, Pasted] = {}
    for typed, entry in _entries(_load(text)).items():
        # A name is one word of `mcp__name__tool`.
        name = re.sub(r"[^\w-]+|_{2,}", "-", typed).strip("-_")
        try:
            if not 0 < len(name) <= _LONGEST_NAME or name in servers:
                raise InvalidInput("Give it a name of its own, of 1 to {limit} letters or digits.", limit=_LONGEST_NAME)
            if not isinstance(entry, dict):
                raise InvalidInput("This is not a server. The JSON should look like {example}.", example=_EXAMPLE)
            definition = _take_definition(entry)
            _check(definition.expanded(environment))
        except InvalidInput as error:
            raise InvalidInput("{typed!r}: {reason}", typed=typed[:_LONGEST_NAME], reason=error.sentence) from error
        servers[name] = Pasted(name, definition, [field for field, value in entry.items() if value])
    return list(servers.values())


def _load(text: str) -> Any:
    import json5

    if len(text) > _LONGEST:
        raise InvalidInput(
            "That is over the limit of {longest:,} characters. Paste only the mcpServers part.", longest=_LONGEST
        )
    text = re.sub(r"(?m)^\ufeff?[ \t]*```\w*|^\ufeff", "", text)
    if text.lstrip().startswith('"'):  # Copied from the middle of a file.
        text = f"{{{text}\n}}"
    try:
        # Through plain JSON, which joins the two halves of an escaped emoji.
        return msgspec.json.decode(json.dumps(json5.loads(text, allow_duplicate_keys=False)))
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        cause = str(error).replace("<string>:", "line ")
        if re.search("[“”，：]", text):
            cause += Sentence("; look for curly quotes or full-width punctuation")
        raise InvalidInput(
            "That is not valid JSON ({cause}). It should look like {example}.", cause=cause, example=_EXAMPLE
        ) from error


def _entries(document: Any) -> dict[str, Any]:
    if not isinstance(document, dict) or not document:
        raise InvalidInput("There is no server in that. It should look like {example}.", example=_EXAMPLE)
    if _is_server(document):
        raise InvalidInput("The server needs a name, as in {example}.", example=_EXAMPLE)
    for wrapper in _WRAPPERS:
        if wrapper in document and (wrapper != "mcp" or not _is_server(document[wrapper])):
            return _entries(document[wrapper])
    return document


def _is_server(entry: Any) -> bool:
    return isinstance(entry, dict) and any(isinstance(entry.get(key), str | list) for key in ("command", *_URL_FIELDS))


def _take_definition(entry: dict[str, Any]) -> Definition:
    """Removes from `entry` the fields that it understands."""
    command: str | list[str] = _take(entry, Any, "", "command")
    url = _take(entry, str, "", *_URL_FIELDS).strip()
    if bool(command) == bool(url):
        raise InvalidInput("A server needs either `command` or `url`.")
    usual = "stdio" if command else "sse" if url.partition("?")[0].rstrip("/").endswith("/sse") else "http"
    kind = _take(entry, str, usual, "type", "transport", "transportType")
    transport = _TRANSPORTS.get(re.sub(r"[-_ ]", "", kind.lower()))
    if transport is None or (transport == "stdio") != bool(command):
        raise InvalidInput("`type` is {kind!r}. With `command` it is stdio; with `url`, http or sse.", kind=kind)
    if url:
        return Definition(transport, url=url, headers=_take_values(entry, "headers"))
    arguments: list[Scalar] = _take(entry, list[Scalar], [], "args")
    return Definition(
        transport,
        command=(*_words(command, has_arguments=bool(arguments)), *map(_text, arguments)),
        cwd=_take(entry, str, "", "cwd"),
        env=_take_values(entry, "env", "environment"),
    )


def _take(entry: dict[str, Any], kind: Any, default: T, *spellings: str) -> T:
    for field in spellings:
        if (value := entry.pop(field, None)) is not None:
            try:
                converted: T = msgspec.convert(value, kind)
            except msgspec.ValidationError as error:
                raise InvalidInput("`{field}` is wrong: {cause}.", field=field, cause=error) from error
            return converted
    return default


def _take_values(entry: dict[str, Any], *spellings: str) -> dict[str, str]:
    values: dict[str, Scalar] = _take(entry, dict[str, Scalar], {}, *spellings)
    return {name: _text(value) for name, value in values.items()}


def _text(value: Scalar) -> str:
    return value if isinstance(value, str) else to_json(value)


def _words(command: object, *, has_arguments: bool) -> list[str]:
    try:
        if not isinstance(command, str):
            return msgspec.convert(command, list[str])
        return [command] if has_arguments or Path(command).is_file() else shlex.split(command) or [""]
    except (ValueError, OSError, msgspec.ValidationError) as error:
        raise InvalidInput("`command` should name one program, with its arguments in `args`.") from error


def _check(definition: Definition) -> None:
    if definition.transport != "stdio" and not _is_web_address(definition.url):
        raise InvalidInput("`url` should start with http:// or https:// and name a host.")
    for name, value in definition.headers.items():
        if not re.fullmatch(r"[\w.-]+: ([!-~]([ -~]*[!-~])?)?", f"{name}: {value}", re.ASCII):
            raise InvalidInput(
                "The header {name!r} has a line break, a stray space or a character that is not ASCII.", name=name
            )


def _is_web_address(text: str) -> bool:
    try:
        url = URL(text)
    except (ValueError, IndexError):
        return False
    return url.scheme in ("http", "https") and bool(url.host)
