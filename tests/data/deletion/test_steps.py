"""A large deletion or purge is many commits, each of which leaves a Profile that works."""

import pytest

from botharness.core.errors import Refusal
from botharness.data.deletion import deleting, logs, purge
from botharness.data.deletion.eraser import Eraser
from botharness.testing import Chat, call, send, wait_for
from tests.agent.assignments.scripts import play, report
from tests.data import lived_in
from tests.support import files_with

MARKER = "Zq7xK9wv42"

AUTOMERGE = "SELECT v FROM message_index_config WHERE k = 'automerge'"


@pytest.fixture
def steps(monkeypatch, host):
    """Two rows count as many. Each commit is checked, and the one whose number is in `failing` never happens."""
    commit, done, failing = Eraser.commit, [], set()

    async def checked(self, change):
        done.append(change)
        if len(done) in failing:
            raise Refusal("crashed", "Cut short.")
        seconds = await commit(self, change)
        assert host.query("PRAGMA foreign_key_check") == []
        assert host.query(AUTOMERGE) == [(0,)]
        return seconds

    monkeypatch.setattr(Eraser, "commit", checked)
    for module in (deleting, logs, purge):
        monkeypatch.setattr(module, "FEW", 2)
    return done, failing


@pytest.fixture
def group(host, chat, model, clock):
    group = host.call("channelCreate", name="Team", members=[chat.slug])["channel"]["id"]
    for number in range(4):
        clock.advance(1)
        bot = [call("create_assignment", purpose=f"Try {MARKER}") + send(f"Is it {MARKER}?", channel_id=group)]
        play(model, bot=bot, worker=[report(summary=f"{MARKER} works")])
        chat.say(f"Number {number} is {MARKER}")
        wait_for(lambda number=number: len(host.query("SELECT 1 FROM assignment_reports")) > number)
        chat.wait_until_idle()
    return group


def until_done(steps, host, chat, model, method, **arguments):
    """Cut short at its fourth step, and run again."""
    done, failing = steps
    failing.add(4)
    with pytest.raises(Refusal, match="Cut short"):
        host.call(f"{method}Confirm", token=host.call(f"{method}Preview", **arguments)["token"], **arguments)
    host.restart()
    host.call("activityOverview")
    host.call("channelTimeline", channelId=chat.channel_id)
    host.call(f"{method}Confirm", token=host.call(f"{method}Preview", **arguments)["token"], **arguments)
    assert (len(done) > 5, host.query(AUTOMERGE)) == (True, [(4,)])
    model.play(send("Fine"))


def test_a_bot(steps, host, chat, model, group):
    until_done(steps, host, chat, model, "deletion", slug=chat.slug)
    assert lived_in.tables_with(host.home, MARKER) == ["source_events"]  # What it said in the Group.
    assert host.query("SELECT count(*) FROM sessions UNION SELECT count(*) FROM session_index") == [(0,)]
    assert files_with(host.home, f"3 is {MARKER}") == []
    assert Chat(host, "Other").ask("And you?") == ["Fine"]


def test_a_purge(steps, host, chat, model, group):
    until_done(steps, host, chat, model, "channelPurge", channelId=chat.channel_id)
    assert files_with(host.home, MARKER[2:]) == files_with(host.home, MARKER[2:].lower()) == []
    assert chat.ask("And now?") == ["Fine"]


def test_a_group(steps, host, chat, model, group):
    token = host.call("channelDeletionPreview", channelId=group)["token"]
    host.call("channelDeletionConfirm", channelId=group, token=token)
    assert len(steps[0]) == 3
    assert set(lived_in.tables_with(host.home, group)) <= {"session_events", "sessions"}  # What the Bot was told.
