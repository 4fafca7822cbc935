"""The parsers that we wrote, each given text made of the strings in its own source. It answers or refuses."""

import ast
import gc
import inspect
import json
import re
import signal
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from random import Random
from types import ModuleType
from typing import NamedTuple
from zoneinfo import ZoneInfo

import msgspec

from benchmarks.fuzz import values
from botharness.agent.orchestrator import drafts
from botharness.agent.recall import words
from botharness.agent.schedules import cadence
from botharness.agent.skills import front_matter
from botharness.app.completions import reading
from botharness.app.operations import redaction
from botharness.bots.soul import descriptor, transport
from botharness.chat.attachments import names
from botharness.chat.messaging import paging, timeline
from botharness.core.errors import Refusal
from botharness.data.deletion import phrases
from botharness.data.importers import jobs, workspace
from botharness.data.marketplace import store as listings
from botharness.data.sharing import secret_scan
from botharness.engine.files import changes, patterns
from botharness.engine.sessions import markup
from botharness.im.discord import rendering as discord
from botharness.im.lark import incoming
from botharness.im.lark import rendering as lark
from botharness.im.markdown import parsing
from botharness.im.slack import mrkdwn
from botharness.im.slack import rendering as slack
from botharness.im.telegram import rendering as telegram
from botharness.models import faults, routes
from botharness.models.chat_completions import chunks, framing, response
from botharness.models.interface import ModelError
from botharness.tools.browser import rules
from botharness.tools.gui import keys
from botharness.tools.mcp import pasting
from botharness.tools.web import addresses

_COMMON = [*" \t\n\r*_~`|<>[](){}\\\"'#-+=:;,./@&!?a1", "\n\n", "\u0301\u0316", "中", "\u200d", "🇯"]
# JSON, by which all text arrives, has no lone surrogates.
_AWKWARD = [each for each in values.TEXTS if each != "\ud800"]
_MARKDOWN = ("**", "```", "~~", "> ", "- ", "1. ", "# ", "|a|b|\n|-|-|\n", "|a|b|c\n", "[a](https://a.example)", "<br>")
_CHUNK = msgspec.json.schema(chunks.Chunk)
_MARKDOWN += ("*a* ", "`a``", "a|")
_CURSORS = paging.Cursors("query")
#: Growth is too steep if one of these sizes takes this long, and this many times as long as the one before.
_SIZES, _SLOW_SECONDS, _STEEPEST = (3000, 12_000, 48_000, 192_000), 0.05, 10
_HUNG_SECONDS = 3


class Parser(NamedTuple):
    parse: Callable[[str], object]
    module: ModuleType
    #: Sound input to damage, and to put before and among the rest.
    samples: tuple[str, ...] = ()
    #: The limit that the text has passed by then.
    longest: int | None = None


def assembled(blocks):
    """The reply in the blocks of a stream."""

    async def received():
        for block in blocks:
            yield block

    async def read():
        assembler = response.Assembler("model")
        async for payload in framing.payloads(received()):
            assembler.add(payload)
        return assembler.reply()

    try:
        read().send(None)  # Nothing in it waits.
    except StopIteration as end:
        return end.value


def stream(*deltas):
    events = [{"choices": [{"delta": delta}]} for delta in deltas]
    return "".join(f"data: {json.dumps(each, ensure_ascii=False)}\n\n" for each in events) + "data: [DONE]\n\n"


def body_so_far(arguments):
    return drafts._string_so_far(drafts._BODY, arguments)


def _in_pieces(text, size):
    return [text[start : start + size] for start in range(0, len(text), size)]


def _call_in_pieces(text, **each):
    calls = [
        {"function": {"name": "a"}},
        *({"function": {"arguments": piece, **each}} for piece in _in_pieces(text, 8)),
    ]
    return assembled([stream(*({"tool_calls": [call]} for call in calls)).encode()])


def _chunks(text):
    random, schema = Random(text), _CHUNK
    events = [values.fitting(schema, random, schema["$defs"]) for _ in range(4)]
    sound = [each | {"error": None} if isinstance(each, dict) else each for each in events]
    return assembled([f"data: {json.dumps(each)}\n\n".encode() for each in sound] + [b"data: [DONE]\n\n"])


def _next_times(text):
    settled = cadence.settle(cadence.Cadence(cron=text), ZoneInfo("America/Santiago"))
    return cadence.describe(settled), list(islice(cadence.times(settled, datetime(2030, 1, 1, tzinfo=UTC)), 2))


def _cursors(text):
    for parse in (timeline.revision_at, _CURSORS.number, lambda text: listings._key_in(text, int)[0]):
        with suppress(Refusal):
            assert abs(parse(text) or 0) < 2**63, "SQLite could not take it"


_CALL = {"tool_calls": [{"index": 0, "id": "a", "function": {"name": "read", "arguments": '{"path": "a"}'}}]}
_STREAM = (stream({"content": "<think>Hm</think>Hi"}, _CALL), 'data: {"error": {"code": "429", "message": "Wait"}}\n')
_SERVERS = ('{"mcpServers": {"a": {"command": "a b", "env": {"A": "${B:-c}"}}, "b": {"url": "https://a.example"}}}',)
_CHAT = '{"model": "a", "messages": [{"role": "user", "content": [{"type": "image_url", "image_url": "data:;,YQ=="}]}]}'
_URLS = ("https://a.example:8/b?c#d", "http://[::1]/", "git@a.example:b/c.git", "10.0.0.0/8")

PARSERS = {
    "stream": Parser(lambda text: assembled(_in_pieces(text.encode(), 1500)), framing, _STREAM),
    "whole response": Parser(
        lambda text: assembled([text.encode()]), chunks, ('{"choices": [\n', '{"a": {}\n', "{}\n,")
    ),
    "stream chunks": Parser(_chunks, chunks, longest=100),
    "streamed text": Parser(lambda text: assembled([stream({"content": text}).encode()]), response),
    "streamed call": Parser(_call_in_pieces, response, ('{"a": "',)),
    "streamed call, named each time": Parser(lambda text: _call_in_pieces(text, name="a"), response, ('{"a": "',)),
    "provider error": Parser(lambda text: faults.window_named_in(faults.error_in({"code": text})), faults),
    "Retry-After": Parser(lambda text: faults.retry_after_in({"retry-after": text}), faults, ("1 Jan 2030 0:0 GMT",)),
    "partial JSON": Parser(body_so_far, drafts, ('{"body": "a\\n\\ud83d\\ude42"}', '"body":"')),
    "cursors": Parser(_cursors, paging, (_CURSORS.at(12), "r12", "WzEsImEiXQ==")),
    "Slack out": Parser(slack.render, parsing, _MARKDOWN),
    "Lark out": Parser(lark.render, lark, _MARKDOWN),
    "Discord out": Parser(discord.render, parsing, _MARKDOWN),
    "Telegram out": Parser(telegram.render, parsing, _MARKDOWN),
    "Slack in": Parser(mrkdwn.to_markdown, mrkdwn, ("<@U1|a>", "```a```", "*a* ~b~")),
    "Lark in": Parser(lambda text: incoming._content("m", "text", json.dumps({"text": text})), incoming),
    "envelopes": Parser(lambda text: markup.restored(markup.defused(text), text), markup, ("</host-note>",)),
    "edit": Parser(lambda text: changes.edited(text, text[9:40] + "?", "", everywhere=True), changes),
    "glob": Parser(lambda text: patterns.glob_matcher(text)("a/b"), patterns, ("**/*.{a,[!b]}",)),
    "search": Parser(lambda text: (words.spaced(text), words.excerpt(text, "a tea")), words),
    "SKILL.md": Parser(lambda text: front_matter.parse(text, "a"), front_matter, ("---\ndescription: a\n---\n",)),
    "bot.json": Parser(lambda text: descriptor.parse(text.encode()), descriptor, ('{"name": "a", "tags": ["b"]}',)),
    "MCP JSON": Parser(lambda text: pasting.parse(text, {}), pasting, _SERVERS, longest=50_000),
    "chat request": Parser(lambda text: reading.read(reading.parse(text.encode()), ""), reading, (_CHAT,)),
    "chat chores": Parser(reading._CHORE.match, reading, ("### Task:\n",)),
    "cron": Parser(_next_times, cadence, ("*/5 9-17 L * MON#2", "0 0 1 1 *", "@daily")),
    "a peer's cron": Parser(lambda text: jobs.cron(text, "UTC", seconds_at=0), jobs, ("0 0 9 * * 1",)),
    "HEARTBEAT.md": Parser(workspace.has_tasks, workspace, ("<!-- a -->\n- [ ]",)),
    "web address": Parser(lambda text: addresses.known_addresses(addresses.parse_url(text)), addresses, _URLS),
    "private host": Parser(addresses.parse_allowance, addresses, _URLS),
    "browser address": Parser(lambda text: (rules.parse_address(text), rules.site_of(text)), rules, _URLS),
    "provider address": Parser(routes.typed_address, routes, _URLS),
    "Git address": Parser(transport.checked_url, transport, _URLS, longest=2000),
    "file name": Parser(lambda text: names.mime_of(names.on_disk(names.cleaned(text))), names, ("a.tar.gz",)),
    "key chord": Parser(keys.Chord.parse, keys, ("Control+Shift+a",)),
    "secrets": Parser(lambda text: secret_scan.masked(text, str), secret_scan, ("token: a1b2c3d4e5", "://a:bcde@")),
    "log redaction": Parser(lambda text: redaction.redact(text, ()), redaction, ("?token=a", "://a@b")),
    "purge phrases": Parser(phrases.of, phrases),
}


def pieces_for(parser):
    nodes = ast.walk(ast.parse(inspect.getsource(parser.module)))
    strings = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    own = {piece for each in strings if len(each) < 100 for piece in (each, *re.split(r"[|()]", each))}
    return sorted(each for each in own if 0 < len(each) < 25) or _COMMON


def texts(parser, random):
    pools = [pieces_for(parser), _COMMON, _COMMON, _AWKWARD, parser.samples or _COMMON]
    while True:
        text = random.choice([*parser.samples, ""])
        for _ in range(random.choice([1, 1, 2, 5, 30])):
            at = random.randint(0, len(text))
            piece = random.choice(random.choice(pools))
            text = text[:at] + piece[: random.choice([50] * 9 + [5000])] + text[at + random.choice([0, 0, 1, 5]) :]
        yield text[: parser.longest]


def crash_of(parser, text):
    try:
        parser.parse(text)
    except (Refusal, ModelError):
        pass
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        frame = next((each for each in reversed(frames) if "/botharness/" in each.filename), frames[-1])
        return f"raised {type(error).__name__} in {frame.name}, line {frame.lineno}\n    {str(error)[:100]}"
    return None


def _timed(parser, text):
    gc.disable()
    began = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, _HUNG_SECONDS)
    try:
        return crash_of(parser, text), time.process_time() - began
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        gc.enable()


def _give_up(*_):
    raise TimeoutError("hung")


def run(findings, seed, rounds, named):
    signal.signal(signal.SIGVTALRM, _give_up)
    tried = 0
    for name, parser in PARSERS.items():
        if not re.search(named, name):
            continue
        random = Random(f"{seed} {name}")
        for text in islice(texts(parser, random), 100 * rounds):
            crash, _ = _timed(parser, text)
            tried += 1
            if crash:
                findings.fault(name, crash, text)
        pieces = [*parser.samples, *pieces_for(parser)]
        units = [*_COMMON, *parser.samples]
        units += ["".join(random.choices([*pieces, *_COMMON * 2], k=random.randint(1, 3))) for _ in range(2 * rounds)]
        for unit in units if (parser.longest or _SIZES[1]) >= _SIZES[0] else ():
            sample = random.choice([*parser.samples, ""])
            _check_growth(findings, name, parser, sample[: random.randint(0, len(sample))], unit)
    print(f"parsers: {tried} texts")


def _check_growth(findings, name, parser, start, unit):
    """A long run of one thing is what makes a pattern search again from each place."""
    before = 0
    for size in _SIZES:
        crash, seconds = _timed(parser, f"{start}{unit * (size // len(unit))}x")
        if crash:
            findings.fault(name, crash, (start, unit))
        elif before and seconds > max(_SLOW_SECONDS, _STEEPEST * before):
            findings.fault(name, f"is steep on a run of {unit!a}: {before:.2f} s, then {seconds:.2f} s", start)
        if crash or seconds > _SLOW_SECONDS or size > (parser.longest or size):
            break
        before = seconds
