from concurrent.futures import ThreadPoolExecutor

import pygit2
import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, Gate, call, send, wait_for


def test_racing_and_retried_first_opens_leave_one_bot(host, home):
    with ThreadPoolExecutor(8) as pool:
        slugs = set(pool.map(lambda _: host.call("openBot")["bot"]["slug"], range(16)))
    host.restart()
    assert slugs == {host.call("openBot")["bot"]["slug"]} == {bot["slug"] for bot in host.call("list")["bots"]}
    assert {folder.name for folder in (home / "bots").iterdir()} == slugs


def test_memory_is_a_clean_git_repository_and_the_persona_is_committed(host):
    chat = Chat(host, persona="Loves maps.")
    repository = pygit2.Repository(chat.memory)
    assert repository.status() == {}
    (chat.memory / "staged.md").write_text("The Human's own work")
    repository.index.add("staged.md")
    repository.index.write()

    host.call("update", slug=chat.slug, patch={"persona": "Loves trains."})
    tree = pygit2.Repository(chat.memory).head.peel(pygit2.Tree)
    assert {entry.name: entry.data for entry in tree} == {"MEMORY.md": b"", "SOUL.md": b"Loves trains.\n"}
    assert list(pygit2.Repository(chat.memory).status()) == ["staged.md"]
    assert host.call("persona", slug=chat.slug) == {"persona": "Loves trains."}


@pytest.mark.parametrize(
    ("saved", "in_prompt"),
    [
        ("Loves 茶.\nAnd maps.".encode(), "# SOUL.md\nLoves 茶.\nAnd maps.\n"),
        ("Loves 茶.\r\nAnd maps.\r\n".encode("utf-8-sig"), "# SOUL.md\nLoves 茶.\nAnd maps.\n"),
        ("Loves 茶.".encode("utf-16"), "# SOUL.md\nLoves 茶.\n"),
        (b"x" * 16_500, "500 more characters are left out"),
    ],
    ids=["plain", "windows", "utf-16", "long"],
)
def test_soul_as_people_save_it_enters_the_prompt_or_says_why_not(chat, model, saved, in_prompt):
    (chat.memory / "SOUL.md").write_bytes(saved)
    chat.ask("hi")
    assert in_prompt in model.requests[0].text


def test_the_host_follows_no_link_out_of_memory(chat, model, tmp_path):
    (tmp_path / "outside").write_text("OUTSIDE")
    (chat.memory / "MEMORY.md").unlink()
    (chat.memory / "MEMORY.md").symlink_to(tmp_path / "outside")
    chat.ask("hi")
    assert "OUTSIDE" not in model.requests[0].text


@pytest.mark.parametrize("name", ["小助手", "../../etc", "Zoë {name} O'Neil", "🙂"])
def test_any_name_works_and_names_may_repeat(host, home, model, name):
    model.script = lambda _: send("Hi")
    first, second = Chat(host, name), Chat(host, name)
    assert first.slug != second.slug
    assert first.memory.parent.parent == home.resolve() / "bots"
    assert first.ask("hi") == ["Hi"]
    assert model.requests[0].bot_name == name


def test_update_changes_only_what_it_names(host):
    chat = Chat(host, "Ada", roles=[" Editor ", "Editor", ""], description="Edits prose")
    bot = host.call("update", slug=chat.slug, patch={"displayName": " Ada\nII ", "description": ""})["bot"]
    assert (bot["displayName"], bot["roles"], bot["description"]) == ("Ada II", ["Editor"], "")
    assert host.call("channelDm", slug=chat.slug)["channel"]["name"] == "Ada II"
    assert [len(host.call("list", query=query)["bots"]) for query in ("EDITOR", "prose", "%")] == [1, 0, 0]
    with pytest.raises(Refusal, match="name"):
        host.call("update", slug=chat.slug, patch={"displayName": " ", "persona": "Unsaved"})
    assert host.call("persona", slug=chat.slug) == {"persona": ""}


def test_pause_keeps_mail_through_a_restart(host, chat, model):
    host.call("pause", slug=chat.slug)
    chat.say("one")
    chat.say("two")
    host.restart()
    assert (chat.state(), model.requests) == ("idle", [])
    model.play(send("Both"))
    assert host.call("resume", slug=chat.slug)["bot"]["aggregateState"] != "idle"
    chat.wait_until_idle()
    assert chat.replies() == ["Both"]


def test_pause_holds_a_running_turn_before_its_next_request(host, chat, model):
    gate = Gate()
    model.play(gate + call("read", path="SOUL.md"), send("Done"))
    chat.say("go")
    wait_for(lambda: model.requests)
    host.call("pause", slug=chat.slug)
    gate.open()
    chat.wait_until_idle()
    assert len(model.requests) == 1
    host.call("resume", slug=chat.slug)
    chat.wait_for_reply("Done")


def test_renaming_a_dm_renames_its_bot(host):
    chat = Chat(host, "Ada", roles=["Editor"])
    assert host.call("channelRename", channelId=chat.channel_id, name=" Grace ")["channel"]["name"] == "Grace"
    bot = host.call("get", slug=chat.slug)["bot"]
    assert (bot["displayName"], bot["roles"]) == ("Grace", ["Editor"])
