"""Archiving shuts every door and stops everything. Activating opens the doors, and resumes nothing."""

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, Gate, call, fail, send, wait_for
from tests.agent.assignments.scripts import listed, play
from tests.data.lived_in import give_everything


def test_nothing_reaches_an_archived_bot_and_nothing_resumes(host, chat, model, clock, tmp_path):
    hook = give_everything(chat, model, tmp_path / "folder")
    host.call("pause", slug=chat.slug)
    chat.say("unread")
    assert host.call("archive", slug=chat.slug)["bot"]["standing"] == "archived"
    model.requests.clear()

    assert host.http("POST", hook, b"ping").status == 403
    (schedule,) = host.call("schedules", slug=chat.slug)["schedules"]
    for method, arguments in {
        "channelSend": {"channelId": chat.channel_id, "body": "anyone?"},
        "scheduleRunNow": {"slug": chat.slug, "scheduleId": schedule["id"]},
        "resume": {"slug": chat.slug},
    }.items():
        with pytest.raises(Refusal, match="Atlas is archived"):
            host.call(method, **arguments)
    assert host.query("SELECT 1 FROM decisions WHERE state != 'closed'") == []
    clock.advance(7200)
    host.restart()
    assert host.call("activate", slug=chat.slug)["bot"]["standing"] == "active"
    clock.advance(7200)

    model.play(send("Here"))
    assert chat.ask("Are you back?") == ["Here"]
    (request,) = model.requests
    assert [item["body"] for item in request.items if item["kind"] != "host-note"] == ["Are you back?"]
    assert not schedule["enabled"]
    assert host.query("SELECT state FROM goals") == [("paused",)]
    assert host.http("POST", hook, b"ping").status == 202


def test_the_whole_tree_and_its_jobs_stop_and_other_bots_go_on(host, chat, model):
    other, never = Chat(host, "Other"), Gate()
    job = call("job_start", command="exec sleep 600")

    def after(_):
        return call("create_assignment", purpose="Then", after=[listed(chat)[0]["sessionId"]])

    play(model, bot=[job + call("create_assignment", purpose="First"), after, never], worker=[never])
    chat.say("go")
    wait_for(lambda: len(model.requests) == 4)
    assert host.query("SELECT count(*) FROM shell_jobs") == [(1,)]

    assert host.call("archive", slug=chat.slug)["bot"]["aggregateState"] == "idle"
    assert [each["activity"] for each in listed(chat)] == ["stopped", "stopped"]
    wait_for(lambda: host.query("SELECT count(*) FROM shell_jobs") == [(0,)])
    host.call("activate", slug=chat.slug)
    model.play(send("Fine"))
    assert other.ask("You?") == ["Fine"]
    assert len(model.requests) == 5
    assert host.query("SELECT DISTINCT state FROM sessions") == [("idle",)]


def test_a_turn_that_had_failed_is_not_tried_again(host, chat, model):
    model.play(fail(401))
    chat.ask("hello")
    host.call("archive", slug=chat.slug)
    host.call("activate", slug=chat.slug)
    host.call("modelKeySet", provider="deepseek", apiKey="a-new-key-0123456789")
    assert (chat.state(), len(model.requests)) == ("idle", 1)
