"""What is particular to Lark's events. `tests/im/test_contract.py` has what all platforms share."""

import asyncio
from contextlib import closing, suppress

import pytest

from botharness.chat.messaging import quotations
from botharness.core.text import one_line
from botharness.im import platforms
from botharness.im.adapter import PlatformError
from botharness.im.events import Chat, Destination, Joined, Posted
from botharness.testing import wait_for
from tests.im.contract import Connector
from tests.im.fake import ADA, BOB
from tests.im.lark.fake import FakeLark


def test_each_brand_has_its_own_servers_and_both_run_at_once(bot, fake):
    addresses = {name: platforms.get(name).fields[-1].default for name in ("lark", "feishu")}
    assert addresses == {"lark": "https://open.larksuite.com", "feishu": "https://open.feishu.cn"}
    with FakeLark("feishu") as feishu, Connector(feishu).listening() as other:
        assert other.account.chat_url == f"https://applink.feishu.cn/client/bot/open?appId={feishu.app_id}"
        both = [(fake.bot_id, "One"), (feishu.bot_id, "Two")]
        for platform, connector in ((fake, bot), (feishu, other)):
            said = platform.post("text", {"text": "@_user_1 @_user_2 hi"}, mentions=both, message_id="om_same")
            assert (connector.heard(said).text, connector.heard(said).mentions_me) == ("@One @Two hi", True)


def test_an_event_in_parts_is_put_together_and_pings_are_sent(bot, fake):
    assert bot.heard(fake.say("桂" * 70_000, mention=False)).text == "桂" * 70_000
    assert wait_for(lambda: fake.pings) == 1


def test_the_tenth_mention_is_not_the_first_and_everyone_is_not_me(bot, fake):
    people = [(f"ou_{number}", f"P{number}") for number in range(1, 11)]
    message = bot.heard(fake.post("text", {"text": "@_user_10 and @_user_1, @_all @_user_11"}, mentions=people))
    assert (message.text, message.mentions_me) == ("@P10 and @P1, @all @_user_11", False)


@pytest.mark.parametrize("locale", [None, "zh_cn"])
def test_a_caption_arrives_with_its_picture_and_both_files(bot, fake, locale):
    rows = [
        [{"tag": "at", "user_id": "@_user_1", "user_name": ""}, {"tag": "text", "text": " 请看 ", "style": []}],
        [{"tag": "img", "image_key": fake.attach(b"\x89PNG", "image")}],
        [{"tag": "a", "text": "plan", "href": "https://example.com"}, {"tag": "text", "text": "!", "style": ["bold"]}],
        [{"tag": "code_block", "language": "PYTHON", "text": "x = 1"}],
    ]
    document = {"title": "Q3", "content": rows}
    files = [
        {"file_key": fake.attach(name.encode()), "file_name": name} for name in ('a "b" <c>.txt', "季度报告（终）.pdf")
    ]
    content = ({locale: document} if locale else document) | {"files": files}
    message = bot.heard(fake.post("post", content, mentions=[(fake.bot_id, "Helper")]))
    assert one_line(message.text) == "# Q3 @Helper 请看 [plan](https://example.com)**!** ```python x = 1 ```"
    assert {file.name: bot.download(file) for file in message.files} == {
        "image": b"\x89PNG",
        **{file["file_name"]: file["file_name"].encode() for file in files},
    }


def test_a_lone_file_is_saved_as_it_is_and_an_error_never_is(bot, fake):
    looks_like_an_error = b'{"code": 99991663, "msg": "x"}'
    message = bot.heard(fake.post("file", {"file_key": fake.attach(looks_like_an_error), "file_name": "a.json"}))
    assert (message.text, bot.download(message.files[0])) == ("", looks_like_an_error)
    fake.missing_scopes.add("im:message:readonly")
    with pytest.raises(PlatformError, match="im:message:readonly"):
        bot.download(message.files[0])


def test_odd_events_are_acknowledged_and_hold_nothing_up(bot, fake):
    odd = [
        fake.event("im.message.receive_v1", {"message": 7}),
        fake.event("im.message.reaction.created_v1", {}),
        fake.event("im.chat.member.bot.added_v1", {"chat_id": "oc_x"}, app_id="cli_another"),
        fake.event("im.chat.member.bot.added_v1", {"chat_id": "oc_new", "name": "新群"}),
    ]
    for kind, content in [
        ("post", {"content": [7]}),
        ("text", {"text": 7}),
        ("hologram", {}),
        ("sticker", {"file_key": "k"}),
    ]:
        message = bot.heard(fake.post(kind, content))
        assert (bool(message.text), message.files) == (True, ())
    wait_for(lambda: all(delivery.ack_seconds is not None for delivery in odd))
    assert bot.of(Joined) == [Joined(Chat("oc_new", "group", "新群"))]


def test_a_full_house_is_waited_out(bot, fake):
    fake.connections_allowed = False
    fake.disconnect()
    said = fake.say("while away")
    wait_for(lambda: any("exceed connection limit" in str(error) for error in bot.errors))
    fake.connections_allowed = True
    wait_for(lambda: said.acked and bot.posts(said))
    assert not any("ticket" in repr((error, error.__cause__)) for error in bot.errors)


def test_what_the_platform_gave_up_on_is_read_on_connecting(fake):
    direct = fake.direct(ADA)
    topic, recalled = fake.say("an old topic"), fake.say("last seen")
    last_seen = {"oc_left": "om_x", fake.group: recalled.id, direct: ""}
    fake.recall(recalled)
    missed = [*(fake.say(str(n)) for n in range(30)), fake.say("reply", thread=topic), fake.say("psst", chat=direct)]
    fake.say("not authorised", chat=fake.other_group)
    fake.give_up()
    with Connector(fake, last_seen).listening() as bot:
        wait_for(lambda: bot.posts(missed[-1]))
    found = bot.of(Posted)
    assert [message.message_id for message in found] == [said.id for said in missed]
    assert (found[-2].thread_id, found[-2].mentions_me, found[-1].chat.kind) == (missed[-2].thread, True, "direct")


def test_names_cost_one_lookup_a_chat_and_a_missing_scope_only_the_names(fake):
    fake.missing_scopes = {"im:chat:read", "im:chat.members:read", "im:message:readonly"}
    with Connector(fake).listening() as bot:
        assert "im:chat:read" in bot.account.warnings[0]
        message = bot.heard(fake.say("Yes", quote=fake.say("Ship?")))
        assert (message.text, message.sender.name, message.quoted.text) == ("@Helper Yes", "", "")
        fake.missing_scopes.clear()
        heard = [bot.heard(fake.say("hi", chat=fake.other_group, sender=who)) for who in (ADA, BOB, ADA)]
    assert [(each.chat.name, each.sender.name) for each in heard] == [("random", who) for who in (ADA, BOB, ADA)]
    assert fake.calls.count("members") == 2


def test_history_has_the_bots_own_cards_and_nothing_of_another_chat(bot, fake):
    fake.chats |= {f"oc_{number}": "" for number in range(150)}
    assert len(bot.run(bot.adapter.chats())) == 152
    chat = Chat(fake.group, "group")
    fake.recall(fake.say("oops"))
    bot.send("Is `a` < b?", Destination(fake.group))
    [own] = bot.run(bot.adapter.history(chat, limit=99)).messages
    assert (own.sender.id, own.text) == (fake.bot_id, "Is `a` < b?")
    assert bot.heard(fake.say("Yes", mention=False, quote=fake.sent[0])).mentions_me

    elsewhere = fake.say("secret", thread=fake.say("root", chat=fake.other_group))
    assert bot.run(bot.adapter.history(chat, limit=9, thread_id=elsewhere.thread)).messages == []
    fake.throttled.add("list")
    with pytest.raises(PlatformError) as refused:
        bot.run(bot.adapter.history(chat, limit=9))
    assert refused.value.retry_after == fake.RETRY_AFTER


def test_what_was_said_around_a_message(bot, fake):
    said = [fake.post("text", {"text": str(n)}, create_time=str(1_700_000_000_000 + n * 400)) for n in range(130)]
    wait_for(lambda: len(bot.of(Posted)) == len(said))
    middle = bot.heard(said[66])
    page = bot.run(bot.adapter.history(middle.chat, limit=5, around=middle))
    assert [message.text for message in page.messages] == ["64", "65", "66", "67", "68"]


def test_a_stopped_connection_leaves_no_task_and_no_socket(fake):
    with Connector(fake).listening() as bot:
        bot.heard(fake.say("hello"))

        async def stop():
            bot.listener.cancel()
            await asyncio.wait([bot.listener])
            await asyncio.sleep(0)
            return [task for task in asyncio.all_tasks() if "lark_channel" in repr(task)]

        assert bot.run(stop()) == []
        wait_for(lambda: not fake.connected)


def test_a_bundle_of_forwarded_messages_is_opened_and_so_is_one_that_is_quoted(bot, fake):
    bundle = fake.post("merge_forward", {"content": "Merged and Forwarded Message"})
    fake.post("text", {"text": "Ship on Friday"}, chat=fake.other_group, sender=BOB, upper_message_id=bundle.id)
    opened = bot.heard(bundle).text
    assert f"{BOB}: > Ship on Friday" in one_line(opened)
    assert quotations.own_words(opened) == ""
    assert "Ship on Friday" in bot.heard(fake.say("Sum this up", quote=bundle)).quoted.text


def test_calls_and_the_connection_go_through_the_proxy(fake, monkeypatch):
    """The proxy leads to the fake whatever it is asked for. Nothing answers at the address that the adapter has."""
    port = int(fake.url.rpartition(":")[2])

    async def pipe(reader, writer):
        with closing(writer), suppress(OSError):
            while chunk := await reader.read(1 << 16):
                writer.write(chunk)

    async def relay(reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        if head.startswith(b"CONNECT"):
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        else:
            far_writer.write(head)
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))

    proxy = fake.run(asyncio.start_server(relay, "127.0.0.1"))
    for name in ("http_proxy", "no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
    monkeypatch.setattr("botharness.core.proxies._LOOPBACK", ())
    with FakeLark() as blocked, blocked.unplugged():
        fake.url = blocked.url
        with Connector(fake, base_url=blocked.url).listening() as bot:
            assert bot.heard(fake.say("hello")).sender.name == ADA
    fake.loop.call_soon_threadsafe(proxy.close)
