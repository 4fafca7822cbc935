"""Markdown is parsed and split once, for every platform."""

import random
import re
import runpy
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from botharness.im.discord import rendering as discord
from botharness.im.markdown import Code, Rule, Span, Table, Text, grid, parse, parsing, plain, split
from botharness.im.slack import rendering as slack
from botharness.im.telegram import rendering as telegram
from tests.im.slack import blocks as slack_rules
from tests.im.telegram import fake as telegram_rules

FAMILY, FLAG, THUMB, ACCENT = "👨‍👩‍👧‍👦", "🇨🇳", "👍🏽", "e\u0301"
ODD = [
    FAMILY,
    FLAG,
    "桂林。",
    "<!channel>",
    "<@U0ADA>",
    "@here",
    "@ada_l",
    "@",
    "&amp;",
    "*",
    "_",
    "\\",
    "<b>",
    "https://a.io/@b",
]
WRAPPERS = ["{}"] * 6 + ["**{}**", "*{}*", "~~{}~~", "`{}`", "[{}](https://a.io/x)", "[{}](tg://user?id=1)"]


def document(seed):
    """Random Markdown in which each word is a different letter of Chinese, so that no cut can damage one."""
    chance, words = random.Random(seed), map(chr, range(0x5000, 0x6800))

    def line(most):
        return chance.choice([" ", ""]).join(
            chance.choice(WRAPPERS).format(chance.choice(ODD) if chance.random() < 0.3 else next(words, "") + "ab" * 5)
            for _ in range(chance.randint(1, most))
        )

    def table():
        width = chance.choice([1, 3, 25])
        rows = [
            [next(words, "")[: chance.randint(0, 1)] for _ in range(width)] for _ in range(chance.choice([1, 3, 110]))
        ]
        return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["--:"] * width, *rows[1:]][: 400 // width])

    def items():
        markers = ["- ", "  - ", "7. ", "    1. ", "> - ", "0. "]
        return "\n".join(chance.choice(markers) + line(4) for _ in range(chance.randint(1, 30)))

    shapes = [
        lambda: line(chance.choice([5, 400])),
        lambda: f"## {line(3)}",
        lambda: f"> {line(20)}",
        lambda: "```py\n" + "\n".join(line(chance.choice([3, 60])) for _ in range(chance.randint(1, 12))) + "\n```",
        lambda: "---",
        table,
        items,
    ]
    return "\n\n".join([line(3), *(chance.choice(shapes)() for _ in range(chance.randint(1, 8)))])


def words_in(text):
    """In order of first appearance, since a table's header is repeated."""
    return list(dict.fromkeys(re.findall("[\u5000-\u67ff]", text)))


def within(limit):
    return lambda blocks: len(plain(blocks)) <= limit


def test_structure_becomes_flat_blocks():
    assert parse(
        "## Plan\n\n3. **a _b_**\n   - `c`\n\n> [d](https://e.io)\n\n---\n```py\nx\n```\n\n|h|\n|-:|\n|i<br>j|"
    ) == [
        Text((Span("Plan"),), heading=2),
        Text((Span("a ", bold=True), Span("b", bold=True, italic=True)), depth=1, marker="3."),
        Text((Span("c", code=True),), depth=2, marker="•"),
        Text((Span("d", url="https://e.io"),), quoted=True),
        Rule(),
        Code("x", "py"),
        Table((((Span("h"),),), ((Span("i\nj"),),)), ("right",)),
    ]


@pytest.mark.parametrize("words", ["3~5 days, or 10~20", "三~五天，十~二十天", "See https://a.io/__init__.py now"])
def test_ranges_and_addresses_stay_as_written(words):
    assert parse(words) == [Text((Span(words),))]


def test_an_address_ends_at_chinese_punctuation_and_at_the_marks_around_it():
    (text,) = parse("见https://a.io/x，然后 **https://b.io** _https://c.io_")
    assert [span for span in text.spans if span.text != " "] == [
        Span("见"),
        Span("https://a.io/x", url="https://a.io/x"),
        Span("，然后 "),
        Span("https://b.io", bold=True),
        Span("https://c.io", italic=True),
    ]


def test_bold_works_in_chinese_without_spaces():
    assert parse("**注意：**这是**“重点”**吗") == [
        Text((Span("注意：", bold=True), Span("这是"), Span("“重点”", bold=True), Span("吗")))
    ]


@pytest.mark.parametrize(
    "text", ["<at id=all></at>", "snake_case_name 2 * 3 * 4", "---", "[1]: https://a.io", ">" * 200 + " deep", "42"]
)
def test_what_is_not_formatting_stays_as_written(text):
    assert parse(text) == [Text((Span(text),))]


def test_cells_past_the_header_are_not_dropped():
    [table] = parse("| a | b |\n|---|---|\n| `ls | wc` | counts |\n| c | d | e |")
    assert table.rows[1:] == (((Span("ls | wc", code=True),), (Span("counts"),)), ((Span("c"),), (Span("d | e"),)))


def test_only_web_and_mail_addresses_become_links():
    assert parse("[Ada](tg://user?id=1) [notes](./a.md)") == [Text((Span("Ada (tg://user?id=1) notes (./a.md)"),))]


def test_columns_line_up_with_chinese():
    [table] = parse("| city | n |\n|---|--:|\n| 桂林市 | 120 |")
    assert grid(table) == "city   |   n\n-------+----\n桂林市 | 120"


def test_it_cuts_between_blocks_before_it_cuts_one():
    blocks = parse("First words.\n\n## Code\n\n```\none\ntwo\nthree\n```")
    assert split(blocks, within(25)) == [blocks[:1], blocks[1:]]


def test_long_code_is_cut_between_lines_and_a_long_table_repeats_its_header():
    assert split([Code("aaaa\n  bbbb\n  cc", "py")], within(12)) == [[Code("aaaa\n  bbbb", "py")], [Code("  cc", "py")]]
    parts = split(parse("|h|\n|-|\n|1|\n|2|\n|3|"), within(7))
    assert [plain(part) for part in parts] == ["h\n-\n1\n2", "h\n-\n3"]


def test_style_carries_across_a_cut():
    assert split(parse("**One two. Three four**"), within(14)) == [
        [Text((Span("One two.", bold=True),))],
        [Text((Span("Three four", bold=True),))],
    ]


@pytest.mark.parametrize("character", [FAMILY, FLAG, THUMB, ACCENT, "❤️"])
def test_no_character_is_cut_in_two(character):
    for limit in range(8, 16):
        parts = [plain(part) for part in split(parse(character * 20), within(limit))]
        assert "".join(parts) == character * 20
        assert not any(part.replace(character, "") for part in parts)


@pytest.mark.parametrize("seed", range(25))
def test_any_text_splits_into_parts_that_fit_and_lose_nothing(seed):
    markdown, fits = document(seed), within(random.Random(seed).choice([60, 300, 2000]))
    parts = split(parse(markdown), fits)
    assert all(part and fits(part) for part in parts)
    assert words_in("".join(map(plain, parts))) == words_in(markdown)


@pytest.mark.parametrize("seed", range(25))
def test_any_text_makes_messages_that_the_platforms_take_whole_and_that_ping_nobody(seed):
    markdown = document(seed)
    posts = [{"blocks": message.blocks, "text": message.summary} for message in slack.render(markdown)]
    for post in posts:
        slack_rules.check(post["blocks"])
        assert slack_rules.pings(post) == []
    assert words_in("".join(map(slack_rules.shown, posts))) == words_in(markdown)

    messages = telegram.render(markdown)
    for message in [*messages, *map(telegram.unlinked, messages)]:
        telegram_rules.check(message.text, message.entities)
        assert telegram_rules.pings(message.text, message.entities) == []
    assert words_in("".join(message.text for message in messages)) == words_in(markdown)

    parts = discord.render(markdown)
    assert all(0 < len(part) <= 2000 for part in parts)
    assert words_in("".join(parts)) == words_in(markdown)


def test_the_first_messages_after_a_start_can_be_parsed_at_once():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as threads:
            for _ in range(60):
                fresh = runpy.run_path(parsing.__file__)["parse"]
                assert list(threads.map(fresh, ["**Done**"] * 4)) == [parsing.parse("**Done**")] * 4
    finally:
        sys.setswitchinterval(usual)
