"""Deleting a Bot or a Channel leaves no row that names it, in any table, and takes nothing of anyone else's."""

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, call, send, wait_for
from tests.agent.assignments.scripts import play, report
from tests.chat.attachments.support import download, stored, upload
from tests.data.lived_in import give_everything, tables_with
from tests.support import files_with


def delete(host, slug, **options):
    found = host.call("deletionPreview", slug=slug)
    host.call("deletionConfirm", slug=slug, token=found["token"], **options)
    assert host.query("PRAGMA foreign_key_check") == []
    return found


def test_a_bot_goes_from_every_table_and_the_disk(host, chat, model, tmp_path):
    other, shared = Chat(host, "Other"), upload(host, "shared.txt", b"for both")
    kept = other.say("Mine", attachments=[shared])
    other.wait_until_idle()
    give_everything(chat, model, tmp_path / "folder")
    model.play(call("bash", command="echo Zq7xK9wv42 > $TMPDIR/kept") + send("Kept"))
    chat.ask("Zq7xK9wv42", attachments=[shared])
    assert files_with(host.home / "tmp", "7xK9wv42")
    sessions = [session_id for (session_id,) in host.query("SELECT id FROM sessions WHERE owner = ?", chat.slug)]
    with pytest.raises(Refusal, match="changed since"):
        host.call("deletionConfirm", slug=chat.slug, token="a guess")
    assert host.call("get", slug=chat.slug)["bot"]["standing"] == "active"

    found = delete(host, chat.slug, eraseMemory=True)
    counts = {each["table"]: each["count"] for each in found["dependencies"]}
    assert counts.items() > {"grants": 1, "schedules": 1, "goals": 1, "assignments": 1, "sessions": 2}.items()
    assert (found["attachments"], [each["id"] for each in found["channels"]]) == (1, [chat.channel_id])
    assert tables_with(host.home, chat.slug) == []
    for name in (chat.channel_id, *sessions, "7xK9wv42"):
        assert files_with(host.home, name) == [], name
    assert not chat.memory.parent.exists()
    assert (tmp_path / "folder").is_dir()
    assert [path.name for path in stored(host)] == ["shared.txt"]
    assert download(other, kept).body == b"for both"
    model.play(send("Fine"))
    assert other.ask("And you?") == ["Fine"]


def test_memory_stays_unless_asked_and_the_default_bot_is_replaced(host):
    bot = host.call("openBot")["bot"]
    assert host.call("memoryRecoveryHistory", slug=bot["slug"])["checkpoints"]
    assert delete(host, bot["slug"])["memoryDir"] == bot["memoryDir"]
    assert [path.name for path in (host.home / "bots" / bot["slug"]).iterdir()] == ["memory"]
    assert (host.home / "bots" / bot["slug"] / "memory" / "SOUL.md").exists()
    assert host.call("list")["bots"] == []
    assert host.call("openBot")["bot"]["slug"] != bot["slug"]


def test_a_deleted_bots_messages_stay_in_its_groups(host, chat, model):
    other = Chat(host, "Other")
    group = host.call("channelCreate", name="Team", members=[chat.slug, other.slug])["channel"]["id"]
    ask = call("ask_user_question", questions=[{"question": "Which?"}])
    model.play(ask + call("bot_dm_send", bot_id=other.slug, body="Psst") + send("Farewell", channel_id=group))
    mention = {"label": "Atlas", "start": 0, "end": 6, "botSlug": chat.slug}
    host.call("channelSend", channelId=group, body="@Atlas go", mentions=[mention])
    wait_for(lambda: len(model.requests) > 1)
    other.wait_until_idle()

    found = delete(host, chat.slug)
    assert (found["affected"], found["copies"][0]) == (["Team"], {"kind": "group-messages", "subject": "Team"})
    assert host.call("channelGet", channelId=group)["channel"]["members"] == [other.slug]
    entries = host.call("channelTimeline", channelId=group)["page"]["entries"]
    assert "Farewell" in [each["body"] for each in entries]
    assert not any("card" in each for each in entries)
    assert host.call("channels", botDmsOf=other.slug)["channels"] == []
    model.play(call("channel_read", channel_id=group), call("recall", query="Farewell"), send("Read"))
    assert other.ask("Catch up") == ["Read"]
    assert all("Farewell" in request.results[0] for request in model.requests[-2:])


def test_a_group_goes_and_the_work_that_began_there_reports_to_the_dm(host, chat, model):
    group = host.call("channelCreate", name="Team", members=[chat.slug])["channel"]["id"]
    ask = call("ask_user_question", questions=[{"question": "Which?"}])
    play(model, bot=[call("create_assignment", purpose="Job") + send("On it"), send("Done")], worker=[ask, report()])
    mention = {"label": "Atlas", "start": 0, "end": 6, "botSlug": chat.slug}
    files = [upload(host, "brief.txt", b"brief")]
    host.call("channelSend", channelId=group, body="@Atlas pomegranate", mentions=[mention], attachments=files)
    wait_for(lambda: host.query("SELECT 1 FROM decisions"))
    stale = host.call("channelDeletionPreview", channelId=group)["token"]
    host.call("channelSend", channelId=group, body="One more")
    with pytest.raises(Refusal, match="changed since"):
        host.call("channelDeletionConfirm", channelId=group, token=stale)
    with pytest.raises(Refusal, match="only with its Bot"):
        host.call("channelDeletionPreview", channelId=chat.channel_id)

    found = host.call("channelDeletionPreview", channelId=group)
    assert (found["attachments"], found["copies"][0]) == (1, {"kind": "session-logs", "subject": "Atlas"})
    host.call("channelDeletionConfirm", channelId=group, token=found["token"])
    chat.wait_for_reply("Done")
    assert tables_with(host.home, group) == tables_with(host.home, "pomegranate") == ["session_events"]
    assert stored(host) == host.call("search", query="pomegranate")["messages"] == []
