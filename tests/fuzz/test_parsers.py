"""Seeded and quick. `uv run -m benchmarks.fuzz --only parsers` tries far more, and also looks for steep growth."""

import json
import re
from itertools import islice
from random import Random

import pytest

from benchmarks.fuzz import values
from benchmarks.fuzz.parsers import PARSERS, assembled, body_so_far, crash_of, stream, texts
from botharness.chat.messaging.paging import Cursors
from botharness.core.errors import InvalidInput
from botharness.core.text import normalized
from botharness.data.deletion import phrases
from botharness.engine.files import changes
from botharness.engine.sessions import markup
from botharness.im import markdown


def some_text(random):
    return "".join(random.choices(values.TEXTS, k=6)).replace("\ud800", "")[:80]


def cut(whole, random):
    ends = sorted(random.sample(range(len(whole) + 1), min(len(whole), random.choice([1, 5, 200]))))
    return [whole[start:end] for start, end in zip([0, *ends], [*ends, len(whole)], strict=True) if start < end]


@pytest.mark.parametrize("name", PARSERS)
def test_it_answers_or_refuses(name):
    for text in islice(texts(PARSERS[name], Random(name)), 40):
        assert crash_of(PARSERS[name], text[:500]) is None, ascii(text)


def test_a_stream_gives_the_same_reply_wherever_it_is_cut():
    for seed in range(100):
        random = Random(seed)
        text, calls = "Hi " + some_text(random), [{"body": some_text(random)} for _ in range(random.randrange(3))]
        deltas = [{"content": piece} for piece in cut(text, random)]
        for index, arguments in enumerate(calls):
            deltas.append({"tool_calls": [{"index": index, "id": f"c{index}", "function": {"name": "send"}}]})
            pieces = cut(json.dumps(arguments, ensure_ascii=seed % 2), random)
            deltas += [{"tool_calls": [{"index": index, "function": {"arguments": piece}}]} for piece in pieces]
        sent = stream(*deltas).replace("\n", random.choice(["\n", "\r\n", "\r"]))
        reply = assembled(cut(sent.encode(), random))
        assert (reply.text, [json.loads(call.arguments) for call in reply.calls]) == (text, calls), seed


def test_a_draft_only_grows_towards_its_message():
    for seed in range(100):
        body = some_text(Random(seed))
        arguments, shown = json.dumps({"reply_to": '"body": "no"', "body": body}, ensure_ascii=seed % 2), ""
        for end in range(len(arguments) + 1):
            before, shown = shown, body_so_far(arguments[:end])
            assert shown.startswith(before), (seed, end)
        assert shown == body


def test_a_cursor_fits_only_its_query():
    for seed in range(100):
        random = Random(seed)
        query, number = some_text(random), random.randrange(10**17)
        cursor = Cursors(query).at(number)
        assert Cursors(query).number(cursor) == number
        with pytest.raises(InvalidInput):
            Cursors(query, "other").number(cursor)


def test_any_line_that_a_model_was_shown_can_be_edited():
    parts = ["<", "/", " ", "host-note", "INBOX-ITEM", "&lt;", ">", "é", "e\u0301", "a"]
    for seed in range(300):
        random = Random(seed)
        line, ending = f"[{''.join(random.choices(parts, k=6))}]", random.choice(["\n", "\r\n", "\r"])
        stored = ending.join(["first", line, "last"])
        shown = markup.defused(changes.as_shown(stored)).split("\n")[1]
        assert changes.edited(stored, normalized(shown), "new", everywhere=False) == (stored.replace(line, "new"), 1)


def test_an_endless_paragraph_or_table_is_split_with_nothing_lost():
    paragraph = markdown.Text(tuple(markdown.Span(f"w{n} ", bold=n % 2) for n in range(4100)), depth=1, marker="•")
    table = markdown.Table(tuple(((markdown.Span(f"w{n}"),),) for n in range(2100)), ("left",))
    for block, count in ((paragraph, 4100), (table, 2100)):
        parts = [
            markdown.plain(part) for part in markdown.split([block], lambda part: len(markdown.plain(part)) < 9000)
        ]
        assert list(dict.fromkeys(re.findall(r"w\d+", " ".join(parts)))) == [f"w{n}" for n in range(count)]
        assert "".join(parts).count("•") == (block is paragraph)


def test_a_long_run_of_one_thing_is_read():
    """At this length, growth with the square would take minutes or hours."""
    assert phrases.of("." * 2**20 + "x") == set()
    assert len(normalized("\u0301\u0316" * 2**18)) == 2**19
