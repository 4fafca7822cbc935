"""Discord resends events only within a session. After that, they are read from each chat."""

import pytest

from botharness.im.adapter import BadCredentials, PlatformError
from botharness.im.events import Chat, Joined, Posted
from botharness.testing import wait_for
from tests.im.contract import Connector
from tests.im.discord.fake import VIEW_CHANNEL
from tests.im.discord.gateway import IDENTIFY, RESUME
from tests.im.fake import ADA


@pytest.mark.parametrize("how", ["disconnect", "ask_to_reconnect"])
def test_a_break_is_resumed(discord, bot, how):
    getattr(discord, how)()
    said = discord.say("meanwhile")
    wait_for(lambda: bot.posts(said) and discord.gateway.greetings == [IDENTIFY, RESUME])
    assert bot.errors == []


def test_what_a_lost_session_held_is_read_from_the_chats(discord):
    seen = [discord.say(name, mention=False) for name in ("open", "archived", "last seen")]
    last_seen = dict.fromkeys([discord.group, discord.forum, discord.direct(ADA), "404"], seen[-1].id)
    with Connector(discord, last_seen).listening() as bot:
        wait_for(lambda: len(bot.sink.backlogs) == 4)
        discord.down = True
        discord.give_up()
        missed = [discord.say("reply", thread=seen[0]), discord.say("hello"), discord.say("reply", thread=seen[1])]
        discord.archive(missed[-1].thread)
        missed += [discord.post(discord.add_thread(discord.forum)["id"], content="a post")]
        missed += [discord.say("psst", chat=discord.direct(ADA))]
        discord.say("not authorised", chat=discord.other_group)
        discord.down = False
        wait_for(lambda: bot.posts(missed[-1]))
    found = [(each.message_id, each.chat.id, each.thread_id) for each in bot.of(Posted)]
    assert found == [(said.id, said.chat, said.thread) for said in missed]
    assert "Unknown Channel" in bot.sink.backlogs["404"].refusal


def test_a_message_that_was_not_stored_is_read_again(discord):
    with Connector(discord, {discord.group: ""}).listening() as bot:
        bot.sink.broken = True
        said = discord.say("hello")
        wait_for(lambda: bot.errors)
        bot.sink.broken = False
        assert bot.heard(said).text == "@Helper hello"


def test_a_chat_whose_history_is_hidden_is_not_taken_for_an_empty_one(discord):
    discord.permissions = VIEW_CHANNEL
    with Connector(discord, {discord.group: ""}).listening() as bot:
        assert "Read Message History" in wait_for(lambda: bot.sink.backlogs)[discord.group].refusal


def test_the_intent_is_named_when_it_is_off(discord, bot):
    discord.has_content_intent = False
    with pytest.raises(BadCredentials, match="Message Content Intent"):
        bot.run(bot.adapter.listen(bot.sink))
    with Connector(discord) as other, pytest.raises(BadCredentials, match="Message Content Intent"):
        other.run(other.adapter.identify())


def test_it_waits_sooner_than_use_up_the_days_sessions(discord):
    discord.sessions_left = 3
    with Connector(discord) as bot:
        bot.run(bot.adapter.identify())
        with pytest.raises(PlatformError) as raised:
            bot.run(bot.adapter.listen(bot.sink))
    assert (raised.value.retry_after, discord.gateway.greetings) == (3600, [])


def test_it_lists_the_channels_that_it_can_see(discord, bot):
    hidden = [{"id": discord.role, "type": 0, "allow": "0", "deny": str(VIEW_CHANNEL)}]
    discord.dispatch("CHANNEL_CREATE", discord.add_channel("920", "staff", permission_overwrites=hidden))
    discord.dispatch("CHANNEL_CREATE", discord.add_channel("921", "news"))
    assert wait_for(lambda: bot.of(Joined)) == [Joined(Chat("921", "group", "news, Studio"))]
    assert {chat.id for chat in bot.run(bot.adapter.chats())} == {"910", "911", "912", "921"}
