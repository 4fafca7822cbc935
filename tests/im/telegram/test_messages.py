"""What is particular to Telegram."""

import pytest

from botharness.im.adapter import Accepted, BadCredentials, PlatformError
from botharness.im.events import Chat, Destination, Joined, Posted, RemoteFile
from botharness.im.telegram.rendering import render
from botharness.testing import wait_for
from tests.im.contract import Connector, answering, key
from tests.im.fake import Said


def entity(kind, offset, length, **details):
    return {"type": kind, "offset": offset, "length": length, **details}


def test_entities_are_counted_in_utf16_both_ways(telegram, bot):
    markdown = "😀 **bold** [docs](https://a.io) `x`\n\n```py\n😀 = 1\n```\n\n> one\n> two"
    [message] = render(markdown)
    assert message.entities[0] == entity("bold", 3, 4)
    assert bot.heard(telegram.post(telegram.group, text=message.text, entities=message.entities)).text == markdown


def test_a_table_is_fixed_width_and_a_name_is_code():
    [message] = render("Ask @ada_l or a@b.io\n\n|a|b|\n|-|-|\n|桂林|2|")
    assert message.text == "Ask @ada_l or a@b.io\n\na    | b\n-----+--\n桂林 | 2"
    assert message.entities == [entity("code", 4, 6), entity("pre", 22, 24)]


def test_a_link_that_telegram_refuses_does_not_cost_the_message(telegram, bot):
    assert bot.send("See [**the app**](http://localhost:3000)") == [Accepted(telegram.sent[0].id)]
    assert [sent.text for sent in telegram.sent] == ["See the app\n\nhttp://localhost:3000"]


def test_what_counts_as_a_mention(telegram, bot):
    def mentions(text, kind):
        return bot.heard(telegram.post(telegram.group, text=text, entities=[entity(kind, 0, len(text))])).mentions_me

    assert mentions(f"@{telegram.username.upper()}", "mention")
    assert mentions(f"/ask@{telegram.username}", "bot_command")
    assert not mentions(f"@{telegram.username}2", "mention")
    assert not mentions(f"@{telegram.username}", "code")
    bot.send("Hello")
    own = Said(telegram.sent[0].id, telegram.group, None, telegram.sent[0].raw)
    assert bot.heard(telegram.say("Thanks", quote=own, mention=False)).mentions_me


def test_a_message_in_a_topic_does_not_quote_the_topics_creation(telegram, bot):
    assert bot.heard(telegram.say("hello", thread=telegram.say("topic"))).quoted is None


def test_a_direct_answer_quotes_nothing(telegram, bot):
    bot.send("Hi", answering(bot.heard(telegram.say("hello", chat=telegram.direct("Ada")))))
    assert telegram.sent[0].reply_to is None


def test_forwarded_words_and_anonymous_admins_are_not_taken_for_a_person(telegram, bot):
    origin = {"type": "hidden_user", "date": 1, "sender_user_name": "Someone"}
    assert bot.heard(telegram.post("101", text="yes\ngo", forward_origin=origin)).text == "Forwarded:\n> yes\n> go"
    chat = {"id": int(telegram.group), "type": "supergroup", "title": "general"}
    assert bot.heard(telegram.post(telegram.group, text="hi", sender_chat=chat)).sender.id == telegram.group


def test_a_photo_comes_at_its_largest_and_a_notice_is_dropped(telegram, bot):
    notice = telegram.post(telegram.group, new_chat_title="new")
    sizes = [{"file_id": f"p{side}", "file_unique_id": "p", "width": side, "height": side} for side in (90, 1280)]
    assert [file.handle for file in bot.heard(telegram.post(telegram.group, photo=sizes)).files] == ["p1280"]
    wait_for(lambda: notice.acked)
    assert len(bot.of(Posted)) == 1


def test_being_added_to_a_group_shows_the_group(telegram, bot):
    change = {"chat": {"id": -5, "type": "group", "title": "Ops"}, "from": telegram.me, "date": 1}
    members = {
        f"{age}_chat_member": {"user": telegram.me, "status": s} for age, s in (("old", "left"), ("new", "member"))
    }
    telegram.update(my_chat_member=change | members)
    assert wait_for(lambda: bot.of(Joined)) == [Joined(Chat("-5", "group", "Ops"))]


def test_a_picture_that_is_refused_as_a_photo_goes_as_a_file(telegram, bot, tmp_path):
    for content in (b"\x89PNG", b"odd"):
        (path := tmp_path / "blob").write_bytes(content)
        bot.run(bot.adapter.send_file(Destination(telegram.group), path, "a.png", "image/png", key()))
    assert [call for call in telegram.calls if call.startswith("send")] == ["sendPhoto", "sendPhoto", "sendDocument"]
    assert len(telegram.sent) == 2


def test_a_file_past_telegrams_limit_is_refused_with_the_limit(bot):
    with pytest.raises(PlatformError, match="20 MB"):
        bot.download(RemoteFile("id", "film.mp4", 21_000_000))


def test_privacy_mode_is_pointed_out(telegram, bot):
    assert bot.account.warnings == ()
    telegram.privacy_mode = True
    assert "/setprivacy" in bot.run(bot.adapter.identify()).warnings[0]


def test_another_services_webhook_is_reported_and_left_alone(telegram, bot):
    telegram.webhook = "set"
    telegram.disconnect()
    wait_for(lambda: bot.errors and isinstance(bot.errors[-1], BadCredentials))
    assert "webhook" in bot.errors[-1].message
    assert "deleteWebhook" not in telegram.calls


def test_a_second_program_on_the_same_token_is_named(telegram, bot):
    with Connector(telegram).listening():
        assert "Another program" in wait_for(lambda: bot.errors)[0].message


def test_an_update_that_cannot_be_read_does_not_block_the_rest(telegram, bot):
    odd = telegram.post(telegram.group, photo=[{"a field": "that the SDK has never seen"}])
    said = telegram.say("hello")
    wait_for(lambda: odd.acked and said.acked)
    assert [message.message_id for message in bot.of(Posted)] == [said.id]


def test_an_album_is_one_message_even_if_its_pictures_come_apart(telegram, bot):
    def picture(name, **fields):
        photo = [{"file_id": name, "file_unique_id": name, "width": 9, "height": 9}]
        return telegram.post(telegram.group, photo=photo, media_group_id="7", **fields)

    handle = f"@{telegram.username}"
    first = picture("a", caption=f"{handle} compare", caption_entities=[entity("mention", 0, len(handle))])
    wait_for(lambda: first.deliveries[0].attempts)
    last = picture("b")
    wait_for(lambda: last.acked)
    [album] = bot.of(Posted)
    assert (album.message_id, album.mentions_me, [file.handle for file in album.files]) == (first.id, True, ["a", "b"])
