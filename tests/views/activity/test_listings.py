import re

from botharness.testing import Chat, call, send, sleep


def test_current_keeps_what_needs_attention_and_only_the_latest_finished(chat, model, tmp_path):
    grant_id = chat.grant(tmp_path / "work")

    def script(request):
        if request.is_assignment:
            return call(
                "report_to_orchestrator", state="blocked" if "Job 0" in request.text else "completed", summary="x" * 999
            )
        if job := re.search(r"Start (Job \d)", request.input):
            return call("create_assignment", purpose=job[1], grant_id=grant_id if job[1] == "Job 0" else None) + send(
                "Ok"
            )
        return sleep()

    model.script = script
    for number in range(6):
        chat.ask(f"Start Job {number}")

    def titles(**args):
        answer = chat.host.call("sessions", slug=chat.slug, **args)
        return [each.get("title", each["role"]) for each in answer["sessions"]], answer.get("nextOffset")

    assert titles(range="current") == (["orchestrator", "Job 5", "Job 4", "Job 3", "Job 0"], None)
    assert titles(limit=4) == (["orchestrator", "Job 5", "Job 4", "Job 3", "Job 2"], 4)
    assert titles(limit=4, offset=4) == (["Job 1", "Job 0"], None)
    *_, scratch, granted = chat.host.call("sessions", slug=chat.slug)["sessions"]
    assert (scratch.get("workspace"), granted["workspace"]) == (None, str(tmp_path / "work"))
    assert len(granted["latestReport"]["summary"]) == 300
    assert chat.host.call("sessions", slug=Chat(chat.host, "Other").slug)["sessions"][1:] == []


def test_the_inbox_shows_how_far_each_item_got_and_why_one_had_no_answer(chat, model):
    model.play(send("Hello."))
    chat.ask("Hi")
    model.play(sleep(not_notified=[{"source_event_id": "thanks", "reason": "It needs no answer."}]))
    chat.ask("Thanks", messageId="thanks")
    chat.host.call("pause", slug=chat.slug)
    chat.say("Later " * 100)

    def inbox(**args):
        return chat.host.call("botInbox", slug=chat.slug, **args)

    later, thanks, hi = inbox()["items"]
    assert (later["state"], len(later["excerpt"]), later["channelId"]) == ("pending", 300, chat.channel_id)
    assert (thanks["state"], thanks["answered"], thanks["notNotified"]) == ("handled", False, "It needs no answer.")
    assert (hi["state"], hi["answered"]) == ("handled", True)
    assert inbox(view="pending")["items"] == [later]
    assert inbox(view="not-notified")["items"] == [thanks]
    assert inbox(limit=2, cursor=inbox(limit=2)["olderCursor"]) == {"items": [hi]}


def test_a_renamed_archived_or_deleted_assignment_is_listed_accordingly(host, chat, model):
    done = call("report_to_orchestrator", state="completed", summary="Done")
    start = call("create_assignment", purpose="Count") + send("Ok")
    model.script = lambda request: done if request.is_assignment else start if "Begin" in request.input else sleep()
    chat.ask("Begin")

    def listed(range):
        return host.call("sessions", slug=chat.slug, range=range)["sessions"][1:]

    target = {"slug": chat.slug, "sessionId": listed("current")[0]["sessionId"]}
    host.call("sessionRename", title="Tally", **target)
    host.call("sessionArchive", **target)
    assert listed("current") == []
    assert [(each["title"], each["archived"]) for each in listed("all")] == [("Tally", True)]
    host.call("sessionDelete", **target)
    assert listed("all") == []
