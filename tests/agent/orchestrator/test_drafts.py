import json
import random

import pytest

from botharness.agent.orchestrator.drafts import _BODY, _string_so_far
from botharness.testing import Gate, fail, raw, send, wait_for


def arguments(piece, name=None):
    function = {"name": name, "arguments": piece}
    return raw({"choices": [{"delta": {"tool_calls": [{"index": 0, "function": function}]}}]})


FINISH = raw({"choices": [{"delta": {}, "finish_reason": "tool_calls"}]})


def names(events):
    return [name.removeprefix("channel/") for name, _ in events]


def test_a_draft_grows_and_is_settled_by_its_message(host, chat, model):
    gate = Gate()
    model.play(arguments('{"body": "Well,', "channel_send") + gate + arguments(' hello", "then_sleep": true}') + FINISH)
    with host.events(channelId=chat.channel_id) as events:
        chat.say("hi")
        wait_for(lambda: "draft" in names(events))
        assert events[1][1]["body"] == "Well,"
        assert chat.replies() == []
        gate.open()
        wait_for(lambda: "draft-settled" in names(events))
    assert names(events)[-2:] == ["message", "draft-settled"]
    assert events[-1][1]["draftId"] == events[1][1]["draftId"]
    with host.events(channelId=chat.channel_id, after=0) as replayed:
        wait_for(lambda: len(replayed) == 2)
    assert names(replayed) == ["message", "message"]


def test_a_draft_whose_response_breaks_off_is_abandoned(host, chat, model):
    gate = Gate()
    model.play(arguments('{"body": "Hel', "channel_send") + gate, fail(400))
    with host.events(channelId=chat.channel_id) as events:
        chat.say("hi")
        wait_for(lambda: "draft" in names(events))
        gate.open()
        wait_for(lambda: "draft-abandoned" in names(events))
    assert chat.replies() == []


def test_a_draft_holds_back_half_a_key(host, chat, model):
    model.play(arguments(f'{{"body": "Use {model.API_KEY[:-3]}', "channel_send") + Gate(), send("x"))
    with host.events(channelId=chat.channel_id) as events:
        chat.say("hi")
        wait_for(lambda: "draft" in names(events))
    assert events[1][1]["body"] == "Use "


@pytest.mark.parametrize("seed", range(20))
def test_every_prefix_of_the_arguments_gives_a_prefix_of_the_body(seed):
    rng = random.Random(seed)
    body = "".join(rng.choices(['"', "\\", "\n", "u", "好", "😀", "a", '"body": "'], k=20))
    whole = json.dumps({"reply_to": '"body": "decoy', "body": body}, ensure_ascii=rng.random() < 0.5)
    drafts = [_string_so_far(_BODY, whole[:end]) for end in range(len(whole) + 1)]
    assert all(body.startswith(draft) for draft in drafts)
    assert drafts == sorted(drafts, key=len)
    assert drafts[-1] == body
