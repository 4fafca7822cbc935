"""What is particular to Discord's messages, in and out."""

import pytest

from botharness.im.adapter import Button
from botharness.im.discord.rendering import render
from botharness.im.events import Destination, Posted
from tests.im.contract import answering, key
from tests.im.discord.fake import PRIVATE_THREAD

POLL = {"question": {"text": "Lunch?"}, "answers": [{"poll_media": {"text": "Yes"}}]}


def test_each_kind_of_message_has_words_and_a_notice_has_none(discord, bot):
    pinned = discord.post(discord.group, type=6)
    for fields, words in [
        ({"content": "<#911> <a:wave:5> <t:86400:R> <@77>"}, "#random :wave: 1970-01-02 00:00 UTC @77"),
        ({"sticker_items": [{"name": "Wave"}]}, "[sticker Wave]"),
        ({"poll": POLL}, "[poll] Lunch?\n- Yes"),
        ({"message_snapshots": [{"message": {"content": "a\nb"}}]}, "Forwarded:\n> a\n> b"),
        ({"components": [{"type": 17, "components": [{"type": 10, "content": "Built"}]}]}, "Built"),
        ({"embeds": [{"title": "Build", "fields": [{"name": "State", "value": "red"}]}]}, "Build\nState: red"),
        ({"type": 999}, "[unsupported message: 999]"),
    ]:
        assert bot.heard(discord.post(discord.group, **fields)).text == words
    assert bot.posts(pinned) == []


def test_its_role_is_a_mention_and_everyone_is_not(discord, bot):
    by_role = bot.heard(discord.post(discord.group, content=f"<@&{discord.role}> hi", mention_roles=[discord.role]))
    assert (by_role.text, by_role.mentions_me) == ("@Helper hi", True)
    assert not bot.heard(discord.post(discord.group, content="@everyone hi", mention_everyone=True)).mentions_me


def test_a_voice_message_is_an_audio_file(discord, bot):
    message = bot.heard(discord.say("", mention=False, files={"voice-message.ogg": b"OggS"}))
    assert [(message.text, file.name, bot.download(file)) for file in message.files] == [
        ("", "voice-message.ogg", b"OggS")
    ]


def test_a_private_thread_is_a_chat_of_its_own(discord, bot):
    thread = discord.add_thread(discord.group, kind=PRIVATE_THREAD)["id"]
    message = bot.heard(discord.post(thread, content="between us"))
    assert (message.chat.id, message.thread_id) == (thread, None)


def test_an_event_that_cannot_be_read_holds_up_no_other(discord, bot):
    discord.post(discord.group, author=None)
    said = discord.say("next")
    assert (bot.heard(said), bot.errors) == (*bot.of(Posted), [])


def test_what_was_said_around_a_message_is_read(discord, bot):
    middle = bot.heard([discord.say(str(number), mention=False) for number in range(9)][4])
    page = bot.run(bot.adapter.history(middle.chat, limit=3, around=middle))
    assert [each.text for each in page.messages] == list("345")


def test_a_card_longer_than_a_message_is_whole_and_can_be_rewritten_in_a_thread(discord, bot):
    route = answering(bot.heard(discord.say("go", thread=discord.say("root"))))
    buttons = [Button(f"Choice {number}", str(number)) for number in range(7)]
    outcome = bot.run(bot.adapter.send_buttons(route, "*_" * 1250, buttons, key()))
    [sent] = discord.sent
    assert ("*_" * 1250 in sent.text, len(sent.buttons)) == (True, 7)
    bot.run(bot.adapter.retire_buttons(route.chat_id, outcome.message_id, "Done."))
    assert sent.text == "Done."


def test_the_same_key_posts_once(discord, bot):
    outcomes = {bot.run(bot.adapter.send(Destination(discord.group), "Hello", "a" * 40)) for _ in range(2)}
    assert (len(outcomes), len(discord.sent)) == (1, 1)


@pytest.mark.parametrize(
    ("markdown", "written"),
    [
        ("#### Plan\n\n1. **a** *b*\n   - `c`\n\n> d\n> e", "### Plan\n\n1. **a** *b*\n  - `c`\n\n> d\n> e"),
        ("snake_case_name, 2 \\* 3 \\|\\|x\\|\\| <t:1>", r"snake\_case\_name, 2 \* 3 \|\|x\|\| \<t:1>"),
        ("See https://a.example/b_c_d.", "See <https://a.example/b_c_d>."),
        ("[docs](https://a.example/x_(y))", "[docs](<https://a.example/x_%28y%29>)"),
        ("````md\n```\n````", "```md\n``\u200b`\n```"),
        ("| a | b |\n|---|---|\n| 1 | 2 |", "```\na | b\n--+--\n1 | 2\n```"),
    ],
)
def test_markdown_is_written_in_discords_dialect(markdown, written):
    assert render(markdown) == [written]
