import json
import random

import pytest

from botharness.core.errors import InvalidInput, Refusal
from botharness.tools.mcp.definitions import Definition
from botharness.tools.mcp.pasting import parse

ENTRY = '"files": {"command": "npx", "args": ["-y", "files"], "env": {"PORT": "80"}}'
FILES = Definition("stdio", command=("npx", "-y", "files"), env={"PORT": "80"})


def only(text, **environment):
    (pasted,) = parse(text if isinstance(text, str) else json.dumps({"a": text}), environment)
    return pasted


@pytest.mark.parametrize(
    "text",
    [
        f'{{"mcpServers": {{{ENTRY}}}, "theme": "dark"}}',
        f"{{{ENTRY}}}",
        f"{ENTRY},",
        f'"mcpServers": {{{ENTRY}}}',
        f'{{"servers": {{{ENTRY}}}, "inputs": []}}',
        f'{{"mcp": {{"servers": {{{ENTRY}}}}}}}',
        f'\ufeff{{\r\n\u00a0// mine\r\n"mcpServers": {{ /* one */ {ENTRY},}},\r\n}}',
        f"```json\n{{{ENTRY}}}\n```",
        "{files: {type: 'stdio', command: 'npx -y files', args: [], env: {PORT: 80}, disabled: false}}",
        '{"mcp": {"files": {"type": "local", "command": ["npx", "-y", "files"], "environment": {"PORT": 80}}}}',
    ],
)
def test_each_dialect_gives_the_same_server(text):
    assert only(text) == ("files", FILES, [])


@pytest.mark.parametrize(
    ("entry", "transport"),
    [
        ({"url": "https://a.test/mcp"}, "http"),
        ({"serverUrl": "https://a.test/mcp", "type": "streamable-http"}, "http"),
        ({"httpUrl": "https://a.test/sse", "transport": "streamableHttp"}, "http"),
        ({"url": "https://a.test/sse?key=1"}, "sse"),
        ({"url": "https://a.test/events", "type": "SSE"}, "sse"),
    ],
)
def test_remote_spellings(entry, transport):
    assert only(entry).definition.transport == transport


def test_any_argument_survives_as_typed():
    rng = random.Random(7)
    for _ in range(60):
        args = [
            "".join(rng.choices(["//", "/*", ",}", '"', "\\", "\n", " ", "茶", "🍵", "```"], k=5)) for _ in range(3)
        ]
        text = json.dumps({"a": {"command": "x", "args": args}}, ensure_ascii=rng.random() < 0.5, indent=1)
        assert only(text).definition.command == ("x", *args)


def test_variables_are_kept_and_filled_in_on_use():
    environment = {"HOME": "/home/me", "A": "1"}
    args = ["${A}", "${env:A}", "${B:-2}", "${B:-}", "${userHome}/x", "~/x", "$A"]
    definition = only({"command": "x", "args": args}, **environment).definition
    assert definition.command == ("x", *args)
    assert definition.expanded(environment).command == ("x", "1", "1", "2", "", "/home/me/x", "/home/me/x", "$A")


def test_names_become_one_word_and_unused_fields_are_reported():
    pasted = only('{"@me/My 工具__2": {"command": "x", "autoApprove": ["all"]}}')
    assert (pasted.name, pasted.ignored) == ("me-My-工具-2", ["autoApprove"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        ('{\n"a": {“command”: "x"}}', "line 2.*curly quotes"),
        ("[" * 5000, "not valid JSON"),
        (" " * 60_000, "limit of 50,000"),
        ('{"mcpServers": {}}', "no server"),
        ('{"command": "x"}', "needs a name"),
        ('{"a": {"command": "x"}, "a": {"command": "y"}}', "Duplicate"),
        ('{"a b": {"command": "x"}, "a-b": {"command": "y"}}', "name of its own"),
        ({}, "either `command` or `url`"),
        ({"command": "x", "args": "-y"}, "`args` is wrong"),
        ({"command": {"path": "x"}}, "one program"),
        ({"url": "a.test/mcp"}, "start with http"),
        ({"url": "https://a.test", "type": "websocket"}, "`type` is 'websocket'"),
        ({"url": "https://a.test", "headers": {"A": "1\r\nB: 2"}}, "header 'A'"),
        ({"command": "x", "env": {"A": "${input:token}"}}, r"\$\{input:token\} is not set"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        only(text)


@pytest.mark.parametrize(
    ("entry", "summary"),
    [
        ({"command": "x --api-key abc --port 80"}, "x --api-key ••• --port 80"),
        ({"command": "x --token=abc -e DB_PASS=def"}, "x --token=••• -e DB_PASS=•••"),
        ({"command": "x postgres://me:abc@db/main"}, "x postgres://me:•••@db/main"),
        ({"command": "x https://a.test/?apiKey=abc --header 'X: def'"}, "x https://a.test/?apiKey=••• --header •••"),
        ({"url": "https://me:abc@a.test:8/s/abc/mcp?key=abc"}, "https://a.test:8"),
    ],
)
def test_the_summary_hides_credentials(entry, summary):
    assert only(entry).definition.summary() == summary


def test_one_bad_server_saves_none(host):
    with pytest.raises(Refusal, match="'bad'"):
        host.call("mcpServersSave", config=f'{{{ENTRY}, "bad": {{}}}}')
    assert host.call("mcpServers")["servers"] == []


def test_plain_settings_are_not_taken_for_credentials():
    settings = {"TZ": "Asia/Shanghai", "AWS_REGION": "ap-southeast-1", "MYSQL_DATABASE": "customer_orders"}
    settings["API_KEY_NAME"] = "organisation/keys/1"
    keys = {"DB_PW": "correct-horse-battery", "ORDERS_DB": "Server=a;Pwd=hunter2"}
    found = only({"command": "x", "env": settings | keys}).definition.credentials()
    assert set(found) == {"correct-horse-battery", "hunter2"}
