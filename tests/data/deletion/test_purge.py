"""After a purge, every byte of the Profile is searched for what was purged."""

import io
import json
import random

import pytest

from botharness.core.errors import Refusal
from botharness.data.deletion.phrases import MASK, Finder
from botharness.testing import Chat, Gate, call, send, sleep, text, wait_for
from tests.agent.assignments.scripts import listed, play, report
from tests.chat.attachments.support import download, upload
from tests.data.lived_in import give_everything, purge, tables_with
from tests.engine.sessions.windows import answering, fill, small_host
from tests.support import files_with, under

MARKER = "Zq7xK9wv42"
#: What a search index keeps of it, which drops a prefix that it shares with the word before.
TAIL = MARKER[2:]
SENTENCE = "我的银行密码写在抽屉里的纸上"


def test_the_text_is_in_no_byte_of_the_profile_and_the_bot_goes_on(home, model, clock, tmp_path):
    with small_host(home, model, clock) as host:
        chat = Chat(host)
        model.play(send("Noted"))
        chat.ask("My cat is called Pixel")
        clock.advance(60)
        give_everything(chat, model, tmp_path / "folder")
        clock.advance(60)
        play(
            model,
            bot=[
                text(f"So it is {MARKER[::-1]}, backwards.")
                + call("bash", command=f"echo {MARKER} > $TMPDIR/kept; yes {MARKER} | head -2000")
                + call("create_assignment", purpose=f"Try {MARKER} on the site")
                + call("goal_create", title=MARKER, objective=SENTENCE)
                + call("todo_write", items=[{"text": f"Rotate {MARKER}"}])
                + call("bot_schedule_create", title="Check", prompt=f"Is {MARKER} good?", every_minutes=600)
                + call("bash", command=f"login {MARKER}", network=True)
                + send(f'You said "{SENTENCE}", and {MARKER}.')
            ],
            worker=[call("bash", command=f"yes {MARKER} | head -2000"), report(summary=f"{MARKER} works")],
        )
        attachment = upload(host, f"{MARKER}.txt", MARKER.encode())
        secret = chat.say(f"Always remember the password {MARKER}!\n{SENTENCE}。", attachments=[attachment])
        wait_for(lambda: [each["activity"] for each in listed(chat)] == ["idle", "idle"])
        chat.wait_until_idle()
        model.script = answering(text(f"The password is {MARKER}, or {MARKER[::-1]} backwards."))
        chat.ask("About that", replyTo=secret["id"])
        fill(chat, model, 1)
        (home / "botharness.db.generation-0").write_text(MARKER)
        assert {"assignments", "checklists", "decisions", "goals", "schedules"} < set(tables_with(home, MARKER))
        assert {path.split("/")[0] for path in files_with(home, MARKER)} > {"attachments", "bots", "tmp"}

        found = purge(host, chat.channel_id, secret)
        for needle in (MARKER, TAIL, MARKER[::-1], SENTENCE, json.dumps(SENTENCE)[1:-1], "抽屉"):
            assert files_with(home, needle) == [], needle
        assert not list(under(home, f"*{MARKER}*"))
        assert [each["text"] for each in found["quotes"]] == [MARKER, SENTENCE]
        assert (found["attachments"], found["oldDatabases"]) == ([f"{MARKER}.txt"], ["botharness.db.generation-0"])
        assert [each["kind"] for each in found["copies"]] == ["own-words", "model-provider", "backups"]
        assert f'You said "{MASK * len(SENTENCE)}", and {MASK * len(MARKER)}.' in chat.replies()
        assert host.call("search", query=MARKER)["messages"] == []
        assert len(host.call("search", query="said")["messages"]) == 1

        host.restart()
        worker = listed(chat)[0]["sessionId"]
        play(
            model,
            bot=[call("send_assignment_request", session_id=worker, text="Again") + send("Pixel")],
            worker=[report()],
        )
        assert chat.ask("What is my cat called?")[0] == "Pixel"
        assert "My cat is called Pixel" in model.requests[-1].text
        assert any("Try █" in each.text and "purged" in each.text for each in model.requests if each.is_assignment)
        for session in host.call("sessions", slug=chat.slug)["sessions"]:
            host.call("sessionEvents", sessionId=session["sessionId"])
        assert files_with(home, TAIL) == []


def test_copies_that_stay_are_named_and_other_peoples_words_are_left(host, chat, model, clock):
    shared = upload(host, "shared.txt", b"for both")
    earlier = chat.say("We run build 4711abc", attachments=[shared])
    chat.wait_until_idle()
    clock.advance(60)
    model.play(call("write", path="keys.md", content=MARKER) + send(f"hunter, {MARKER}, for 4711abc"))
    secret = chat.say(f"Build 4711abc takes {MARKER} and hunter", attachments=[shared])
    chat.wait_until_idle()
    wait_for(lambda: host.call("memoryRecoveryHistory", slug=chat.slug)["checkpoints"])

    (host.home / "of-a-plugin").write_text(MARKER)
    found = purge(host, chat.channel_id, secret, erase=["hunter"])
    assert {each["text"]: each["erased"] for each in found["quotes"]} == {
        "4711abc": False,
        MARKER: True,
        "hunter": True,
    }
    assert found["copies"][:4] == [
        {"kind": "file", "subject": str(chat.memory / "keys.md")},
        {"kind": "file", "subject": str(host.home / "of-a-plugin")},
        {"kind": "memory-history", "subject": str(chat.memory.with_name("checkpoints"))},
        {"kind": "attachment", "subject": "shared.txt"},
    ]
    assert files_with(host.home, TAIL) == [f"bots/{chat.slug}/memory/keys.md", "of-a-plugin"]
    bodies = ["We run build 4711abc", "[purged]", f"{MASK * 6}, {MASK * 10}, for 4711abc"]
    assert [each["body"] for each in chat.messages()] == bodies
    assert download(chat, earlier).body == b"for both"


def test_in_a_group_it_leaves_those_who_read_it_those_who_left_and_those_who_were_told(host, chat, model):
    gone, told = Chat(host, "Gone"), Chat(host, "Told")
    group = host.call("channelCreate", name="Team", members=[chat.slug, gone.slug])["channel"]["id"]
    model.script = lambda request: (
        call("bot_dm_send", bot_id=told.slug, body=f"Psst, {MARKER}") + sleep()
        if request.bot_name == "Atlas" and 'kind="group-mention"' in request.input
        else sleep()
    )
    mention = {"label": "All", "start": 0, "end": 4, "allBots": 2}
    secret = host.call("channelSend", channelId=group, body=f"@All use {MARKER}", mentions=[mention])["message"]
    wait_for(lambda: any("Psst" in request.input and request.bot_name == "Told" for request in model.requests))
    for each in (chat, gone, told):
        each.wait_until_idle()
    host.call("channelGroupMemberRemove", channelId=group, slug=gone.slug)

    assert [each["bot"]["displayName"] for each in purge(host, group, secret)["logs"]] == ["Atlas", "Gone"]
    assert files_with(host.home, TAIL) == []
    assert "mentions" not in host.call("channelTimeline", channelId=group)["page"]["entries"][0]
    model.script = lambda _: send("Here")
    assert [each.ask("Still there?") for each in (chat, gone, told)] == [["Here"]] * 3


def test_a_history_still_in_memory_is_not_sent_again_with_what_was_masked_in_its_log(host, chat, model, clock):
    model.script, nova = lambda request: send("OK"), Chat(host, "Nova")
    secret = chat.say(f"The password is {MARKER}")
    chat.wait_until_idle()
    clock.advance(60)
    model.play(text(f"I happen to know {MARKER}.") + send("Hello"))
    nova.ask("Hi")
    purge(host, chat.channel_id, secret)
    nova.ask("Again")
    assert f"I happen to know {MASK * len(MARKER)}." in model.requests[-1].text


def test_a_bot_at_work_is_stopped_and_its_unread_mail_is_kept(host, chat, model):
    model.play(call("bash", command=f"touch started; sleep 600 # {MARKER}", network=True), Gate(), send("Hello"))
    secret = chat.say(MARKER)
    wait_for(lambda: len(model.requests) == 2)
    card = {"channelId": chat.channel_id, "messageId": chat.messages()[-1]["id"]}
    host.call("toolApprovalDecide", **card, outcome="allowed-once")
    wait_for((chat.memory / "started").exists)
    chat.say("Something else")
    assert purge(host, chat.channel_id, secret)["logs"][0]["isWorking"]
    chat.wait_for_reply("Hello")
    assert "Something else" in model.requests[-1].input
    assert files_with(host.home, TAIL) == []


def test_a_message_that_a_stopped_turn_had_read_is_still_answered(host, chat, model, clock):
    secret = chat.say(MARKER)
    chat.wait_until_idle()
    clock.advance(60)
    asked = len(model.requests)
    model.play(Gate(), send("Lima"))
    chat.say("What is the capital of Peru?")
    wait_for(lambda: len(model.requests) > asked)
    purge(host, chat.channel_id, secret)
    chat.wait_for_reply("Lima")
    assert "capital of Peru" in model.requests[-1].input


def test_the_report_names_the_assignments_and_cards_that_end_and_the_bot_is_told(host, chat, model):
    question = call("ask_user_question", questions=[{"question": "Which colour?"}])
    start = call("create_assignment", purpose="Translate the manual") + question + send("Started")
    play(model, bot=[start], worker=[report(state="blocked", expects_reply=True)])
    secret = chat.say(MARKER)
    wait_for(lambda: any("openAsk" in each for each in listed(chat)))
    chat.wait_until_idle()
    (loss,) = purge(host, chat.channel_id, secret)["logs"]
    assert (loss["isWorking"], loss["assignments"], loss["cards"]) == (False, ["Translate the manual"], 1)
    wait_for(lambda: 'state="stopped"' in model.requests[-1].input)
    assert "start again what is still wanted" in model.requests[-1].text


def test_only_what_was_previewed_is_purged(host, chat, model):
    chat.ask(f"one {MARKER}")
    token = host.call("channelPurgePreview", channelId=chat.channel_id)["token"]
    chat.ask("two")
    for arguments, message in [
        ({}, "changed since that report"),
        ({"messageIds": ["nothing"]}, "has no message"),
        ({"messageIds": []}, "no message to purge"),
        ({"erase": ["a"]}, "too short"),
    ]:
        with pytest.raises(Refusal, match=message):
            host.call("channelPurgeConfirm", channelId=chat.channel_id, token=token, **arguments)
    assert [each["body"] for each in chat.messages("human")] == [f"one {MARKER}", "two"]
    purge(host, chat.channel_id)
    assert {each["body"] for each in chat.messages()} == {"[purged]"}
    assert files_with(host.home, TAIL) == []


def test_erasing_the_hosts_own_words_breaks_nothing(host, chat, model, clock, tmp_path):
    give_everything(chat, model, tmp_path / "folder")
    clock.advance(60)
    message = chat.say("Oops")
    chat.wait_until_idle()
    words = [chat.slug, chat.channel_id, "active", "Response", "human", "completed", "pending", "channel_send", "type"]
    found = purge(host, chat.channel_id, message, erase=[*words, "command", "true"])
    assert {"kind": "record", "subject": "bots"} in found["copies"]
    host.restart()
    for method in ("schedules", "goals", "assignments", "toolApprovalRules", "sessions", "botInbox"):
        host.call(method, slug=chat.slug)
    model.play(send("Still here"), sleep())
    assert chat.ask("Well?") == ["Still here"]


def test_a_phrase_is_found_wherever_a_chunk_ends():
    finder, seeded = Finder([MARKER, SENTENCE]), random.Random(3)
    for _ in range(12):
        phrase, at = seeded.choice([MARKER, SENTENCE]).encode(), 2**20 - seeded.randrange(-2, 45)
        masked = b"".join(chunk for chunk, _ in finder.masked_chunks(io.BytesIO(b"." * at + phrase + b".")))
        assert masked == b"." * at + b"*" * len(phrase) + b"."


def test_an_older_schedule_is_left_and_one_that_is_blacked_out_is_turned_off(host, chat, model, clock):
    def schedules():
        found = host.call("schedules", slug=other.slug)["schedules"]
        return {each["title"][:5]: (each["prompt"], each["enabled"]) for each in found}

    def schedule(title, prompt, **more):
        host.call("scheduleCreate", slug=other.slug, title=title, prompt=prompt, cadence={"everyMinutes": 600}, **more)

    other, address = Chat(host, "Other"), "ann@example.invalid"
    schedule("Older", f"Write to {address}")
    clock.advance(60)
    model.play(send(f"So {MARKER}"))
    message = chat.say(f"Give {address} the key {MARKER}")
    chat.wait_until_idle()
    schedule("Newer", f"Try {MARKER}")
    schedule("Check", "Look", check={"command": f"true {MARKER}"})
    schedule(f"Title {MARKER}", "Look")

    quotes = {each["text"]: each for each in purge(host, chat.channel_id, message)["quotes"]}
    assert quotes[address]["places"] == [{"table": "schedules", "count": 1, "names": ["Other"]}]
    assert {"table": "source_events", "count": 1, "names": ["Atlas"]} in quotes[MARKER]["places"]
    assert schedules() == {
        "Older": (f"Write to {address}", True),
        "Newer": (f"Try {MASK * len(MARKER)}", False),
        "Check": ("Look", False),
        "Title": ("Look", True),
    }
    purge(host, chat.channel_id, chat.say("Once more"), erase=[address])
    assert schedules()["Older"] == (f"Write to {MASK * len(address)}", False)


def test_a_purge_reaches_the_notes_about_the_human(host, chat, model):
    model.script = lambda _: send("Noted")
    message = chat.say(f"My flat is {MARKER}")
    chat.wait_until_idle()
    host.call("aboutHumanSet", text=f"- Vegan\n- Lives at {MARKER}")
    purge(host, chat.channel_id, message)
    assert host.call("aboutHumanGet")["text"] == f"- Vegan\n- Lives at {MASK * len(MARKER)}"
    chat.ask("Hello")
    assert MARKER not in model.requests[-1].text
