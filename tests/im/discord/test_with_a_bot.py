"""A real Host and a scripted Bot, at work in Discord."""

import pytest

from botharness.chat.commands import PUBLIC_MENU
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
    wait_for(lambda: list(discord.menu) == [each.name for each in PUBLIC_MENU])
    theirs, mine = discord.command("new", chat=discord.group, sender=BOB), discord.command("help")
    wait_for(lambda: discord.responses.get(mine.payload["token"], True) is None)
    office.settle()
    assert "Only my owner's" in discord.responses[theirs.payload["token"]]["data"]["content"]
    assert ([(sent.chat, "/undo" in sent.text) for sent in discord.sent], model.requests) == (
        [(discord.direct(ADA), True)],
        [],
    )


def test_a_new_skill_is_suggested_to_the_owner_alone_and_can_be_chosen(office, discord, chat, model, clock):
    def suggested(**where):
        token = discord.command("skill", name="Weekly", typing="name", **where).payload["token"]
        return [each["value"] for each in wait_for(lambda: discord.responses.get(token))["data"]["choices"]]

    (folder := chat.memory / "skills/weekly-report").mkdir(parents=True)
    (folder / "SKILL.md").write_text("---\nname: weekly-report\ndescription: Writes the report.\n---\nBe brief.")
    clock.advance(61)
    discord.command("skill")
    assert "/weekly-report" in office.wait(lambda: discord.sent)[0].text
    assert wait_for(suggested) == ["weekly-report"]
    assert suggested(sender=BOB) == suggested(chat=discord.group) == []

    model.play(send("Written."))
    discord.command("skill", request="for May", name="weekly-report", chat=discord.group)
    office.wait(lambda: discord.sent[-1].text == "Written.")
    assert office.said_in(discord.group) == []
    assert model.requests[0].said == ['Read the skill "weekly-report" and follow it.\n\nfor May']
