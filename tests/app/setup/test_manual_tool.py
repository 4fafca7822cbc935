"""A Bot can look up how to turn things on."""

import pytest

from botharness.app.setup.manual import Manual
from botharness.app.setup.pages import read_pages, sections_of
from botharness.core.errors import NotFound
from botharness.testing import call, send


@pytest.fixture(scope="module")
def manual():
    return Manual()


@pytest.mark.parametrize(
    ("question", "how"),
    [
        ("can you use my browser?", "**Browser Access**"),
        ("can you control my computer", "**Computer Access**"),
        ("how do I talk to you on Telegram", "/newbot"),
        ("怎么在Ｔｅｌｅｇｒａｍ上和你聊天", "/newbot"),
        ("connect to Slack", "xapp-"),
        ("turn on chat apps", "pairing code"),
        ("how do I add an MCP server", "**Add and test**"),
        ("use Ollama", "OLLAMA_BASE_URL"),
        ("limit daily spending", "**Settings** > **Spending**"),
        ("create another bot", "A new Bot"),
        ("how do I back up everything", "botharness backup export"),
    ],
)
def test_the_answer_says_how(manual, question, how):
    assert how in manual.look_up(question, 12_000)


@pytest.mark.parametrize("room", [200, 1000, 3000])
def test_sections_fit_the_room(manual, room):
    assert 100 < len(manual.look_up("chat apps guests", room)) <= room


def test_a_page_is_given_whole_by_its_name_or_a_link(manual):
    page, text = next(iter(read_pages().items()))
    assert manual.look_up(page, 12_000) == manual.look_up(f"../{page}#anchor", 12_000) == text


@pytest.mark.parametrize("query", ["你能用我的浏览器吗", "", '"*" (', "how do I", "xyzzy"])
def test_a_search_that_finds_nothing_says_what_to_try(manual, query):
    with pytest.raises(NotFound, match=r"in English.* name a page: \S+\.md"):
        manual.look_up(query, 12_000)


def test_pages_for_developers_are_left_out():
    titles = {text.partition("\n")[0] for text in read_pages().values()}
    assert "# The Browser and the Computer" in titles
    assert titles.isdisjoint({"# Development", "# Architecture", "# Bridge methods"})


def test_a_comment_in_an_example_starts_no_section():
    sections = list(sections_of("a.md", "# A\n\n```sh\n# comment\n```\n\n## Steps\n\n1. Go.\n"))
    assert [(each.heading, each.has_steps) for each in sections] == [("", False), ("Steps", True)]


def test_the_bot_finds_the_tool_and_reads_the_answer(chat, model):
    model.play(call("tool_help", query="setup"), call("manual", query="Telegram"), send("Ask BotFather."))
    chat.ask("How do I talk to you on Telegram?")
    assert "manual" in model.requests[1].results[0]
    assert "BotFather" in model.requests[2].results[0]
