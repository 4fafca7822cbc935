"""A URL that the owner typed or a search returned needs no card."""

import pytest

from botharness.testing import call, sleep
from botharness.tools.web import sites
from botharness.tools.web.addresses import parse_url
from tests.support import approvals


@pytest.mark.parametrize(
    ("typed", "fetched"),
    [
        ("https://a.test/b?c=d.", "https://a.test/b?c=d"),
        ("[this](https://a.test/b),", "https://a.test/b"),
        ("(https://a.test/Tide_(sea))", "https://a.test/Tide_(sea)"),
        ("看看https://a.test/b", "https://a.test/b"),
        ("(a.test/b)", "https://a.test/b"),
    ],
)
def test_an_address_is_found_in_the_sentence_around_it(typed, fetched):
    assert parse_url(fetched) in sites._typed([typed])


@pytest.mark.parametrize(("added", "cards"), [("", 0), ("?notes=private", 1)])
def test_only_an_unchanged_url_is_fetched_without_a_card(chat, model, added, cards):
    model.play(call("web_fetch", url=f"https://menu.test/today{added}"), sleep())
    chat.ask("What is on https://menu.test/today?")
    assert len(approvals(chat)) == cards
