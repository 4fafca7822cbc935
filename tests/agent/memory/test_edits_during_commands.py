import sys

import pytest

from botharness.testing import call, send, wait_for


@pytest.mark.skipif(sys.platform != "linux", reason="Needs inotify")
def test_a_note_edited_while_a_command_runs_is_news_and_the_commands_own_is_not(chat, model):
    chat.ask("hello")
    model.play(call("bash", command="echo x > own.md; until [ -e go ]; do sleep 0.02; done"), send("Done"), send("Yes"))
    chat.say("run it")
    wait_for((chat.memory / "own.md").exists)
    (chat.memory / "MEMORY.md").write_text("Likes oolong.")
    (chat.memory / "go").touch()
    chat.wait_until_idle()
    chat.ask("anything new?")
    assert "Likes oolong." in model.requests[-1].text
    assert "added: own.md" not in model.requests[-1].text
