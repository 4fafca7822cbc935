"""A real Host and a scripted Bot, at work in Discord."""

import pytest

from botharness.chat.commands import BUILT_IN
from botharness.testing import call, send, wait_for
from tests.im.fake import ADA, BOB
from tests.im.office import Office


@pytest.fixture(autouse=True)
def office(discord, chat):
    return Office(chat.host, discord, chat=chat)


def test_a_mention_while_the_host_is_off_gets_one_answer_in_its_thread(discord, chat, model, host):
    model.script = lambda _: send("Friday, @everyone")
    host.stop()
    said = discord.say("when do we ship?", sender=BOB, thread=discord.say("Launch", mention=False))
    host.start()
    wait_for(lambda: discord.sent and said.thread in discord.typing)
    chat.wait_until_idle()
    [sent] = discord.sent
    assert (sent.chat, sent.thread, sent.reply_to, sent.pings) == (discord.group, said.thread, said.id, [])
    assert ["Launch" in request.input for request in model.requests] == [True]


def test_the_owner_allows_a_command_with_a_button(discord, chat, model):
    model.play(call("bash", command="echo ran > ran.txt", network=True), send("Waiting"))
    discord.say("run it", chat=discord.direct(ADA))
    [card] = wait_for(lambda: [sent for sent in discord.sent if sent.buttons])
    discord.press(card, "Allow once")
    wait_for(lambda: (chat.memory / "ran.txt").exists() and card.text.endswith("Allowed."))


def test_the_menus_commands_count_only_from_the_owner(office, discord, model):
    wait_for(lambda: discord.menu == [each.name for each in BUILT_IN])
    theirs, mine = discord.command("new", chat=discord.group, sender=BOB), discord.command("help")
    wait_for(lambda: discord.responses.get(mine.payload["token"], True) is None)
    office.settle()
    assert "Only my owner's" in discord.responses[theirs.payload["token"]]["data"]["content"]
    assert ([(sent.chat, "/undo" in sent.text) for sent in discord.sent], model.requests) == (
        [(discord.direct(ADA), True)],
        [],
    )
