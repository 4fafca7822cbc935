"""Each send ends as accepted, failed or unknown, and goes out at most once unless the Human says otherwise."""

import json

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Gate, call, raw, send, sleep, text, wait_for
from tests.agent.assignments.scripts import delegate, play, report
from tests.im.fake import ADA

LONG = "\n\n".join(f"Paragraph {number}. " + "word " * 500 for number in range(30))


def repairs(host):
    return [each["action"]["code"] for each in host.call("humanAttention")["items"]]


def test_a_long_answer_goes_out_in_order_and_a_rate_limit_is_waited_out(office, slack, model, clock):
    model.play(send(f"<!channel> @here\n\n{LONG}"))
    slack.next_send(None, "throttle")
    office.hear("Tell all")
    wait_for(lambda: slack.RETRY_AFTER in clock.sleeps)
    assert len(slack.sent) == 1
    assert (office.sends[0]["state"], office.sends[0]["partsSent"]) == ("pending", 1)

    clock.advance(slack.RETRY_AFTER)
    office.settle()

    told = " ".join(sent.text for sent in slack.sent)
    assert [told.count(f"Paragraph {number}.") for number in range(30)] == [1] * 30
    assert told.index("Paragraph 3.") < told.index("Paragraph 29.")
    assert [sent.pings for sent in slack.sent] == [[]] * len(slack.sent)
    assert (office.sends[0]["state"], office.sends[0]["parts"]) == ("accepted", len(slack.sent))


def test_an_unknown_part_waits_for_the_human_and_earlier_ones_never_repeat(office, slack, model, host):
    model.play(send(LONG), send("Next."))
    slack.next_send(None, "drop")
    office.ask("Tell all")
    [unknown] = office.sends
    assert (unknown["state"], len(slack.sent), repairs(host)) == ("unknown", 2, ["send-unknown"])
    assert [sent.text for sent in office.ask("And?")] == ["Next."]
    assert "do not send it again" in model.requests[-1].text

    host.call("imSendResolve", sendId=unknown["id"], verdict="arrived")
    office.settle()

    told = " ".join(sent.text for sent in slack.sent)
    assert [told.count(f"Paragraph {number}.") for number in range(30)] == [1] * 30
    assert repairs(host) == []
    with pytest.raises(Refusal, match="already settled"):
        host.call("imSendResolve", sendId=unknown["id"], verdict="send-again")


def test_a_refused_send_can_be_sent_again(office, slack, model, host):
    model.play(send("Hello."))
    slack.next_send("refuse")
    assert office.ask("Hi") == []
    assert repairs(host) == ["send-failed"]

    host.call("imSendResolve", sendId=office.sends[0]["id"], verdict="send-again")
    office.settle()
    assert [sent.text for sent in slack.sent] == ["Hello."]
    office.chat.ask("Did it go out?")
    told = model.requests[-1].text
    assert told.index("was not sent") < told.index("seen to by the Human; do not send it again")


@pytest.mark.parametrize("ending", ["imGrantRevoke", "imPause", "imUnbind", "archive"])
def test_authority_that_ends_between_intent_and_dispatch_stops_the_send(ending, office, slack, model, host, clock):
    model.play(send("Too late."))
    slack.next_send("throttle")
    office.hear("Hi")
    wait_for(lambda: slack.RETRY_AFTER in clock.sleeps)

    names = {"imGrantRevoke": {"grantId": office.grant_id}, "archive": {"slug": office.slug}}
    host.call(ending, **names.get(ending, {"identityId": office.identity_id}))
    clock.advance(slack.RETRY_AFTER)
    if ending == "archive":
        host.call("activate", slug=office.slug)
        assert office.identity["health"]["status"] == "paused"
    if ending in ("imPause", "archive"):
        wait_for(lambda: not slack.connected)
        host.call("imResume", identityId=office.identity_id)
        office.wait_until_connected()
    office.settle()

    assert (slack.sent, [each["state"] for each in office.sends], repairs(host)) == ([], ["failed"], [])


def test_a_bot_is_told_when_it_may_no_longer_answer(office, slack, model, host):
    gate = Gate()
    model.play(gate + send("Answer.", then_sleep=False))
    office.hear("Hi")
    wait_for(lambda: model.requests)
    host.call("imPause", identityId=office.identity_id)
    gate.open()
    office.settle()
    assert "chat-not-authorised" in model.requests[1].results[0]
    assert (slack.sent, office.sends) == ([], [])


def test_no_key_enters_or_leaves_in_text_or_in_a_file(office, slack, model, host):
    token = slack.credentials["bot_token"]
    (office.chat.memory / "keys.env").write_text(f"A=1\nTOKEN={token}\n")
    (office.chat.memory / "报告.txt").write_text("fine")
    model.play(
        call("channel_attachment_import", file_path="keys.env")
        + call("channel_attachment_import", file_path="报告.txt"),
        lambda request: send(f"It is {token}", attachments=[json.loads(each)["fileId"] for each in request.results]),
    )

    words, file = office.ask(f"Is it {model.API_KEY}?", chat=slack.direct(ADA))

    assert (words.text, file.files) == ("It is [redacted]", {"报告.txt": b"fine"})
    assert [each["state"] for each in office.sends] == ["accepted", "failed", "accepted"]
    assert model.API_KEY not in model.requests[0].text
    stored = b"".join(path.read_bytes() for path in host.home.glob("botharness.db*"))
    assert model.API_KEY.encode() not in stored


def test_a_report_is_posted_once_and_a_reply_to_it_is_understood(office, slack, model):
    post = call("bridge_post", target_id=office.grant_id, body="Sales rose 4%.", request_id="week-1")
    model.play(call("bridge_targets") + post, post, send("Posted."))
    office.chat.ask("Post the report")
    office.settle()
    [report] = slack.sent
    assert (report.thread, "general (Slack)" in model.requests[1].results[0]) == (None, True)

    def look(request):
        source = request.input.split('id="')[1][:16]
        tools = ("bridge_read", "bridge_context")
        return sum((call(name, source_event_id=source) for name in tools), call("bridge_outbox"))

    model.play(look, sleep(), sleep())
    office.ask("Why?", thread=report)

    asked, looked = model.requests[3:5]
    assert 'quoting="you: Sales rose 4%."' in asked.input
    source = office.host.call("imMessage", messageId=asked.input.split('id="')[1][:16])["source"]
    assert source["repliesTo"] == "Sales rose 4%."
    outbox, read, context = map(json.loads, looked.results)
    assert (outbox[0]["state"], outbox[0]["platformMessageIds"]) == ("accepted", [report.id])
    assert "Why?" in read["messages"][0]["text"]
    assert context["messages"][0]["text"] == "Sales rose 4%."


def test_an_answer_that_would_flood_the_chat_is_refused_with_the_limit(office, model):
    model.play(send("- a\n" * 30_000), send("See the file."))
    assert [sent.text for sent in office.ask("List it all")] == ["See the file."]
    assert "100000 characters" in model.requests[1].results[0]


def test_an_answer_made_just_after_a_restart_waits_out_an_outage_and_goes_once(office, slack, model, host, clock):
    model.play(Gate(), send("Back."))
    office.hear("Hi")
    wait_for(lambda: model.requests)
    host.stop()
    with slack.unplugged():
        host.start()
        wait_for(lambda: office.sends)
        for _ in range(20):
            clock.advance(1)
            assert [each["state"] for each in office.sends] == ["pending"]
    wait_for(lambda: clock.advance(1) or slack.sent, seconds=30)
    office.settle()
    assert ([sent.text for sent in slack.sent], [each["state"] for each in office.sends]) == (["Back."], ["accepted"])


def test_no_reasoning_or_narration_leaves_a_chat_a_schedule_or_a_workers_turn(office, slack, model, host):
    def thinking(thought):
        return raw({"choices": [{"index": 0, "delta": {"reasoning_content": thought}}]})

    def musing(answer):
        return thinking("MARKER") + text("<think>MARKER</think>First I will MARKER") + answer + raw(b"data: [DONE]\n\n")

    only_reasoning = thinking('{"body": "MARKER"}') + raw(b"data: [DONE]\n\n")
    look = musing(call("glob", pattern="*"))
    remind = call("bot_schedule_create", title="Tea", prompt="Brew", once_in_minutes=60)
    bot = [look, musing(remind + delegate()), musing(send("Finished")), look, musing(send("Tea time"))]
    play(model, bot=[*bot, *[only_reasoning] * 3], worker=[look, musing(report())])
    direct = slack.direct(ADA)
    office.ask("Go", chat=direct)
    host.clock.advance(3600)
    office.wait(lambda: len(slack.sent) == 3)
    office.ask("2 + 2?", chat=direct)

    *answers, failure = [sent.text for sent in slack.sent]
    assert (answers, "without an answer" in failure) == (["Started", "Finished", "Tea time"], True)
    assert "MARKER" not in str([sent.raw for sent in slack.sent]) + str(host.query("SELECT * FROM source_events"))
    assert "MARKER" in model.requests[-1].text
