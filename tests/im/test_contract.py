"""What every adapter promises the Host. Each runs its real SDK against a fake of its platform."""

import logging
import re
import subprocess
import sys
from concurrent.futures import Future

import pytest

from botharness.im.adapter import Accepted, BadCredentials, Button, Deferred, Failed, PlatformError, Unknown
from botharness.im.events import Destination, Edited, Posted, Pressed, Recalled
from botharness.testing import wait_for
from tests.im.contract import Connector, answering, key
from tests.im.discord.fake import FakeDiscord
from tests.im.fake import ADA, BOB
from tests.im.lark.fake import FakeLark
from tests.im.slack.fake import FakeSlack
from tests.im.telegram.fake import FakeTelegram

FAKES = [FakeSlack, FakeLark, FakeTelegram, FakeDiscord]
REPORT = "季度报告（终）.pdf"


def those_that_offer(what):
    return pytest.mark.parametrize("fake", [fake for fake in FAKES if what in fake.offers], indirect=True)


@pytest.fixture(params=FAKES)
def fake(request):
    with request.param() as fake:
        yield fake


@pytest.fixture
def bot(fake):
    with Connector(fake).listening() as bot:
        yield bot


def test_listing_the_platforms_imports_no_sdk():
    program = (
        "import sys, botharness.im.platforms as p; print([x.sdk for x in p.every().values() if x.sdk in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


def test_the_set_up_guide_is_complete(fake):
    connector = Connector(fake)
    for field in connector.platform.fields:
        assert re.fullmatch(field.pattern or ".+", connector.values[field.name])
    steps = connector.platform.steps("小助手")
    assert steps
    assert all(step.body.en != step.body.zh and (step.link or "https:").startswith("https:") for step in steps)


def test_two_accounts_run_at_once_and_keep_apart(fake, bot):
    with type(fake)() as other_fake, Connector(other_fake).listening() as other:
        assert (bot.account.user_id, other.account.user_id) == (fake.bot_id, other_fake.bot_id)
        assert bot.account.fingerprint != other.account.fingerprint
        assert "one" in bot.heard(fake.say("one")).text
        assert "two" in other.heard(other_fake.say("two")).text
        assert not any("two" in message.text for message in bot.of(Posted))


def test_wrong_credentials_are_told_from_an_outage(fake):
    for field in Connector(fake).platform.fields:
        if field.secret:
            wrong = Connector(fake, **{field.name: fake.credentials[field.name] + "x"})
            with wrong, pytest.raises(BadCredentials):
                wrong.run(wrong.adapter.identify())
    fake.down = True
    with Connector(fake) as bot, pytest.raises(PlatformError):
        bot.run(bot.adapter.identify())


def test_a_message_says_who_wrote_what_where(fake, bot):
    mention = bot.heard(fake.say("is 1 < 2 & 桂林 😀?"))
    assert (mention.chat.id, mention.chat.kind, mention.mentions_me) == (fake.group, "group", True)
    assert (mention.sender.id, mention.sender.name, mention.sender.is_bot) == (fake.user_id(ADA), ADA, False)
    assert re.fullmatch(r"@[Hh]elper\S* is 1 < 2 & 桂林 😀\?", mention.text)
    assert not bot.heard(fake.say("lunch?", mention=False)).mentions_me
    direct = bot.heard(fake.say("hello", chat=fake.direct(BOB), sender=BOB))
    assert (direct.chat.kind, direct.text, direct.thread_id, direct.opens_thread) == ("direct", "hello", None, None)


@those_that_offer("acknowledgement")
def test_an_event_is_acknowledged_only_once_it_is_stored(fake, bot):
    bot.sink.gate = Future()
    said = fake.say("hello")
    wait_for(lambda: bot.sink.offered)
    bot.send("A round trip, in which an early acknowledgement would have arrived.")
    assert all(delivery.ack_seconds is None for delivery in said.deliveries)
    bot.sink.gate.set_result(None)
    wait_for(lambda: said.acked)


@those_that_offer("acknowledgement")
def test_an_event_that_was_not_stored_comes_again(fake, bot):
    bot.sink.broken = True
    said = fake.say("hello")
    wait_for(lambda: bot.sink.offered)
    bot.send("A round trip.")
    assert not said.acked
    bot.sink.broken = False
    fake.disconnect()
    wait_for(lambda: said.acked and bot.posts(said))


def test_a_redelivery_is_the_same_message(fake, bot):
    said = fake.say("hello")
    wait_for(lambda: said.acked)
    fake.redeliver(said)
    wait_for(lambda: said.acked)
    assert len(bot.posts(said)) > 1
    assert len(set(bot.posts(said))) == 1


def test_a_burst_keeps_its_order_and_shares_writes(fake, bot):
    bot.sink.gate = Future()
    fake.down = True
    fake.disconnect()
    burst = [fake.say(str(number), mention=False) for number in range(150)]
    fake.down = False
    wait_for(lambda: len(bot.sink.offered) > 1)
    bot.sink.gate.set_result(None)
    wait_for(lambda: all(said.acked for said in burst))
    assert list(dict.fromkeys(event.message_id for event in bot.sink.offered)) == [said.id for said in burst]


def test_revoked_credentials_stop_it(fake, bot):
    fake.revoke()
    wait_for(lambda: bot.errors and isinstance(bot.errors[-1], BadCredentials))


def test_answers_reach_the_threads_that_asked(fake, bot):
    roots = [fake.say(name, mention=False) for name in "AB"]
    asked = [fake.say("question", thread=root) for root in roots]
    for said in reversed(asked):
        message = bot.heard(said)
        assert message.thread_id == said.thread is not None
        assert bot.send(f"For {said.id}", answering(message)) == [Accepted(fake.sent[-1].id)]
    assert [(sent.chat, sent.thread, sent.text) for sent in fake.sent] == [
        (fake.group, said.thread, f"For {said.id}") for said in reversed(asked)
    ]


def test_its_own_echo_is_marked_as_its_own(fake, bot):
    bot.send("Hello")
    last = bot.heard(fake.say("after"))
    assert {message.sender.id for message in bot.of(Posted) if message.message_id != last.message_id} <= {fake.bot_id}


@those_that_offer("edit")
def test_each_edit_is_a_new_version_of_the_same_message(fake, bot):
    said = fake.say("at 3")
    for text in ("at 4", "at 5"):
        fake.edit(said, text)
    wait_for(lambda: said.acked)
    first, second = bot.of(Edited)
    assert first.version != second.version
    assert (second.message.message_id, second.message.text[-4:]) == (said.id, "at 5")


@those_that_offer("recall")
def test_a_recall_names_the_message(fake, bot):
    fake.recall(said := fake.say("oops"))
    assert wait_for(lambda: bot.of(Recalled)) == [Recalled(said.chat, said.id)]


@those_that_offer("quote")
def test_a_quote_brings_the_quoted_words_and_opens_no_thread(fake, bot):
    earlier = fake.say("Ship on Friday?", sender=BOB, mention=False)
    message = bot.heard(fake.say("Yes", quote=earlier))
    assert (message.quoted.message_id, message.quoted.text) == (earlier.id, "Ship on Friday?")
    bot.send("Noted", answering(message))
    assert (fake.sent[-1].thread, fake.sent[-1].reply_to) == (None, message.message_id)


@those_that_offer("history")
def test_a_thread_is_read_as_its_root_and_latest_replies(fake, bot):
    root = fake.say("root", sender=BOB, mention=False)
    replies = [fake.say(f"reply {number}", thread=root, mention=False) for number in range(8)]
    last = bot.heard(replies[-1])
    page = bot.run(bot.adapter.history(last.chat, limit=4, thread_id=last.thread_id))
    assert page.messages[0].text == "root"
    assert [message.text for message in page.messages][-3:] == ["reply 5", "reply 6", "reply 7"]
    assert page.messages[0].sender.name == BOB


@those_that_offer("history")
def test_a_chat_is_read_backwards_a_page_at_a_time(fake, bot):
    chat = bot.heard([fake.say(str(number), mention=False) for number in range(7)][-1]).chat
    texts, cursor = [], None
    while not texts or cursor:
        page = bot.run(bot.adapter.history(chat, limit=3, cursor=cursor))
        texts, cursor = [message.text for message in page.messages] + texts, page.next_cursor
    assert texts == list("0123456")


def test_a_file_keeps_its_name_and_bytes_both_ways(fake, bot, tmp_path):
    content = b"%PDF-" + bytes(range(256)) * 1000
    message = bot.heard(fake.say("see this", thread=fake.say("root"), files={REPORT: content}))
    assert "see this" in message.text
    assert [(file.name, bot.download(file)) for file in message.files] == [(REPORT, content)]
    (path := tmp_path / "blob").write_bytes(content)
    assert isinstance(
        bot.run(bot.adapter.send_file(answering(message), path, REPORT, "application/pdf", key())), Accepted
    )
    assert [(sent.thread, sent.files) for sent in fake.sent] == [(message.thread_id, {REPORT: content})]


@pytest.mark.parametrize("what", ["text", "file"])
def test_each_outcome_is_honest_and_nothing_is_sent_twice(fake, bot, tmp_path, what):
    (path := tmp_path / "blob").write_bytes(b"notes")
    for fault, expected, posts in [
        ("refuse", Failed, 0),
        ("throttle", Deferred, 0),
        ("drop", Unknown, 1),
        ("error", Unknown, 1),
        (None, Accepted, 1),
    ]:
        fake.sent.clear()
        fake.next_send(fault)
        if what == "text":
            [outcome] = bot.send("Hello")
        else:
            outcome = bot.run(bot.adapter.send_file(Destination(fake.group), path, "notes.txt", "text/plain", key()))
        assert (fault, type(outcome), len(fake.sent)) == (fault, expected, posts)
        assert fault != "throttle" or outcome.seconds == fake.RETRY_AFTER


def test_a_send_that_never_connected_may_be_tried_again(fake, bot):
    with fake.unplugged():
        [outcome] = bot.send("Hello")
        if isinstance(outcome, Unknown):  # It went down a kept connection that had just been cut.
            [outcome] = bot.send("Hello")
    assert isinstance(outcome, Deferred)


def test_long_formatted_text_arrives_whole_and_in_order(fake, bot):
    rows = "".join(f"| r{number}x | 桂林 |\n" for number in range(150))
    code = "".join(f"print('c{number}x')\n" for number in range(900))
    prose = "".join(f"第p{number}x句，**很重要**，请大家认真看完再回复😀。" for number in range(800))
    markdown = f"# Title\n\n| a | b |\n|---|---|\n{rows}\n```python\n{code}```\n\n{prose}"
    assert all(isinstance(outcome, Accepted) for outcome in bot.send(markdown))
    shown = "\n".join(sent.text for sent in fake.sent)
    assert re.findall(r"[rcp]\d+x", shown) == re.findall(r"[rcp]\d+x", markdown)


def test_no_text_notifies_anybody(fake, bot):
    ada = fake.user_id(ADA)
    for ping in [
        "@channel @here @everyone @all @_all @ada_lovelace @**ada_lovelace** x/@ada_lovelace @\u202aada_lovelace",
        f"<!channel> <!here|here> <!subteam^S123> <@{ada}> &lt;!channel&gt; &amp;lt;!channel&amp;gt;",
        f'<at user_id="all"></at> <at id=all></at> <at id={ada}></at>',
        f"[Ada](tg://user?id={ada}) <tg://user?id={ada}> [all](!channel) [<!channel>](https://example.com/<!here>)",
    ]:
        for shape in ("{}", "# {}", "> - **{}**", "`{}`", "```\n{}\n```", "| a |\n|---|\n| {} |"):
            assert all(isinstance(outcome, Accepted) for outcome in bot.send(shape.format(ping)))
        if bot.platform.capabilities.buttons:
            bot.run(bot.adapter.send_buttons(Destination(fake.group), ping, [Button("OK", "ok")], key()))
    assert [sent.pings for sent in fake.sent if sent.pings] == []


@those_that_offer("buttons")
def test_buttons_show_exact_text_and_say_who_pressed(fake, bot):
    text, chat = "Run `rm -rf *tmp*` <now> & [more](x)?", fake.direct(ADA)
    buttons = [Button("Allow", "a" * 64, "primary"), Button("Reject", "r", "danger")]
    outcome = bot.run(bot.adapter.send_buttons(Destination(chat), text, buttons, key()))
    [sent] = fake.sent
    assert (sent.text, sent.buttons) == (text, ["Allow", "Reject"])
    delivery = fake.press(sent, "Allow", BOB)
    wait_for(lambda: delivery.ack_seconds is not None)
    [pressed] = bot.of(Pressed)
    assert (pressed.chat_id, pressed.message_id) == (chat, outcome.message_id)
    assert (pressed.sender.id, pressed.value) == (fake.user_id(BOB), "a" * 64)
    bot.run(bot.adapter.retire_buttons(chat, outcome.message_id, "Allowed."))
    assert (sent.text, sent.buttons) == ("Allowed.", [])


def test_no_secret_reaches_a_log_an_error_or_an_event(fake, caplog):
    caplog.set_level(logging.DEBUG)
    with Connector(fake).listening() as bot:
        message = bot.heard(fake.say("see", files={"a.txt": b"a"}))
        bot.download(message.files[0])
        bot.run(bot.adapter.show_working(answering(message)))
        fake.next_send("refuse", "throttle", "drop", "error")
        outcomes = [bot.send("Hello") for _ in range(4)]
        fake.revoke()
        wait_for(lambda: bot.errors and isinstance(bot.errors[-1], BadCredentials))
    written = f"{caplog.text} {outcomes} {bot.errors} {bot.sink.events} {bot.account}"
    assert [field.name for field in bot.platform.fields if field.secret and bot.values[field.name] in written] == []
