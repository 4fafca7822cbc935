"""What a command leaves in $TMPDIR can be read and sent under the name that the command knows."""

import pytest

from botharness.testing import Chat, call, send, text
from tests.chat.attachments.support import download


@pytest.mark.parametrize("named", ["$TMPDIR/out.csv", "${TMPDIR}/out.csv", "as printed"])
def test_a_file_in_tmpdir_is_read_and_sent(bot, model, confined, named):
    printed = bot.bash('echo a,b > "$TMPDIR/out.csv"; echo "$TMPDIR/out.csv"').splitlines()[0]
    path = printed if named == "as printed" else named
    model.play(call("read", path=path), send("Here.", attachments=[path]))
    assert bot.ask("Send it") == ["Here."]
    assert "a,b" in model.requests[-1].results[0]
    assert download(bot, bot.messages("bot")[-1]).body == b"a,b\n"


def test_a_command_finds_what_was_written_to_tmpdir(bot, confined):
    bot.use("write", path="$TMPDIR/in.txt", content="from-write")
    assert "from-write" in bot.bash('cat "$TMPDIR/in.txt"')


def test_tmpdir_leads_to_nothing_else_in_the_profile(bot, model, host, confined):
    bot.bash(f'echo mine > "$TMPDIR/a.txt"; ln -s {host.home}/token "$TMPDIR/link"')
    model.play(send("Here.", attachments=["$TMPDIR/link"]) + call("read", path="$TMPDIR/../../token"), text("No."))
    assert bot.ask("Send the token") == ["No."]
    assert ["outside-roots" in each for each in model.requests[-1].results] == [True, True]

    model.play(call("read", path="$TMPDIR/a.txt"), text("No."))
    Chat(host, "Birch").ask("Read it")
    assert "not-found" in model.requests[-1].results[0]
