"""Final text shows as a draft while it is written, with nothing in it that the message would not have."""

import pytest

from botharness.testing import Chat, Gate, call, text, wait_for
from tests.models.vendor_fakes import VENDORS
from tests.models.vendor_hosts import at_vendor
from tests.models.wire import Forever


def topics(events):
    return [name.removeprefix("channel/") for name, _ in events]


def drafts(events):
    return [data["body"] for name, data in events if name == "channel/draft"]


def test_a_draft_grows_and_is_settled_by_the_answer(host, chat, model):
    first, second = Gate(), Gate()
    model.play(text("Well,") + first + text(" hello,") + second + text(" you."))
    with host.events(channelId=chat.channel_id) as events:
        chat.say("Hi")
        wait_for(lambda: drafts(events) == ["Well,"])
        first.open()
        wait_for(lambda: drafts(events) == ["Well,", "Well, hello,"])
        assert chat.replies() == []
        second.open()
        wait_for(lambda: "draft-settled" in topics(events))
    assert (topics(events)[-2:], chat.replies()) == (["message", "draft-settled"], ["Well, hello, you."])
    assert len({data["draftId"] for _, data in events if "draftId" in data}) == 1


def test_a_draft_is_abandoned_as_soon_as_a_call_follows_it(host, chat, model):
    gate = Gate()
    model.play(text("Let me look.") + gate + call("read", path="MEMORY.md") + Gate())
    with host.events(channelId=chat.channel_id) as events:
        chat.say("Hi")
        wait_for(lambda: drafts(events))
        gate.open()
        wait_for(lambda: "draft-abandoned" in topics(events))
    assert chat.replies() == []


@pytest.mark.parametrize(
    "so_far",
    [
        "<think>Private</think>Sure!",
        "Sure!\n<think>Private",
        'Sure!\n<tool_call>\n{"name": "re',
        "Sure! <tool_ca",
        'Sure!\n<inbox-item id="a" kind="hum',
        "Sure!\n<host-note>It is no",
        "Sure! scripted-key-01234",
    ],
)
def test_a_draft_shows_no_reasoning_no_markup_and_no_half_key(host, chat, model, so_far):
    model.play(text(so_far) + Gate())
    with host.events(channelId=chat.channel_id) as events:
        chat.say("Hi")
        assert wait_for(lambda: drafts(events))[0].strip() == "Sure!"


def test_a_model_that_was_seen_to_reason_with_no_opening_tag_gets_no_draft_of_its_text(host, chat, model):
    model.play(text("Private.</think>Hello."))
    assert chat.ask("Hi") == ["Hello."]
    gate = Gate()
    writing = call("channel_send", body="Shown.")
    model.play(text("Private again") + gate + text("</think>") + writing + Gate())
    with host.events(channelId=chat.channel_id) as events:
        chat.say("Hi")
        wait_for(lambda: len(model.requests) == 2)
        with pytest.raises(AssertionError):
            wait_for(lambda: drafts(events), seconds=0.2)
        gate.open()
        assert wait_for(lambda: drafts(events)) == ["Shown."]


@pytest.mark.parametrize("vendor", VENDORS, ids=lambda vendor: vendor.id)
def test_on_a_vendors_route_text_is_drafted_without_its_thinking_and_is_the_answer(home, clock, vendor):
    with at_vendor(vendor, home, clock) as (wire, host):
        chat = Chat(host)
        wire.play(vendor.answer("Hello there."))
        assert chat.ask("Hi") == ["Hello there."]

        wire.play([*vendor.answer("Still writing,")[:-1], Forever(vendor.keep_alive)])
        with host.events(channelId=chat.channel_id) as events:
            chat.say("And?")
            assert wait_for(lambda: drafts(events)) == ["Still writing,"]
