import json

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, Gate, call, send, sleep, wait_for
from tests.agent.assignments.scripts import delegate, listed, of_worker, play, report
from tests.agent.usage.spending import usage_of, using
from tests.support import under


@pytest.fixture
def done(chat, model):
    """The arguments that name a finished Assignment."""
    play(model, bot=[delegate()], worker=[call("write", path="a.txt", content="PRIVATE-STEP"), report()])
    chat.ask("do it")
    return {"slug": chat.slug, "sessionId": listed(chat)[0]["sessionId"]}


@pytest.fixture
def use(chat, model):
    def use(name, /, **arguments):
        play(model, bot=[call(name, **arguments), send("OK")], worker=[report()])
        first = len(model.requests)
        chat.ask("go")
        return [request for request in model.requests[first:] if not request.is_assignment][1].results[0]

    return use


def orchestrator_id(host):
    return host.query("SELECT orchestrator_id FROM bots")[0][0]


def test_the_bot_and_the_human_see_each_others_changes(host, chat, done, use):
    use("session_rename", session_id=done["sessionId"], title=" Blog\nfix ")
    assert host.call("sessionDetail", sessionId=done["sessionId"])["session"]["title"] == "Blog fix"
    assert "PRIVATE-STEP" in use("session_read", session_id=done["sessionId"])

    host.call("sessionArchive", **done)
    assert [each["role"] for each in json.loads(use("session_list"))] == ["orchestrator"]
    assert listed(chat) == []
    assert "session-archived" in use("session_send", session_id=done["sessionId"], text="More")
    use("session_restore", session_id=done["sessionId"])
    assert json.loads(use("session_send", session_id=done["sessionId"], text="More"))["activity"] == "working"


def test_a_fork_has_the_history_and_leaves_its_source_alone(host, chat, model, done):
    play(model, bot=[], worker=[report()])
    before = host.query("SELECT count(*) FROM session_events WHERE session_id = ?", done["sessionId"])
    host.call("sessionFork", **done, text="Try another way")
    chat.wait_until_idle()
    assert "PRIVATE-STEP" in json.dumps(of_worker(model)[-1].messages)
    assert "Try another way" in of_worker(model)[-1].input
    assert host.query("SELECT count(*) FROM session_events WHERE session_id = ?", done["sessionId"]) == before


def test_a_fork_and_its_fork_can_read_but_not_change_their_sources_files(host, chat, model, home, done):
    (file,) = under(home, "a.txt")
    steps = (
        call("read", path=str(file)) + call("write", path=str(file), content="x") + call("bash", command=f"cp {file} .")
    )
    for _ in range(2):
        play(model, bot=[], worker=[steps, report()])
        done["sessionId"] = host.call("sessionFork", **done, text="Go on")["session"]["sessionId"]
        chat.wait_until_idle()
        assert "PRIVATE-STEP" in of_worker(model)[-1].results[0]
        assert str(file.parent) in of_worker(model)[-2].text
    assert [each.read_text() for each in under(home, "a.txt")] == ["PRIVATE-STEP"] * 3


def test_a_fork_of_the_orchestrator_cannot_speak(host, chat, model):
    fork = call("glob", pattern="*") + call("session_fork", session_id=orchestrator_id(host), text="Think")
    play(model, bot=[fork, send("Forked")], worker=[send("I am the Bot"), report()])
    assert chat.ask("CONTEXT") == ["Forked"]
    assert "CONTEXT" in of_worker(model)[0].text
    assert "unknown-tool" in of_worker(model)[1].results[0]


def test_deleting_needs_approval_by_default_and_erases_the_log(host, chat, model, done, use):
    assert "pending" in use("session_delete", session_id=done["sessionId"])
    assert len(listed(chat)) == 1
    (card,) = [message for message in chat.messages() if "card" in message]
    host.call("toolApprovalDecide", channelId=chat.channel_id, messageId=card["id"], outcome="allowed-once")
    wait_for(lambda: "Deleted." in model.requests[-1].text)
    assert listed(chat) == host.query("SELECT 1 FROM session_events WHERE event LIKE '%PRIVATE-STEP%'") == []
    assert "sessions" not in use("recall", query="PRIVATE-STEP")
    with pytest.raises(Refusal, match="no Session"):
        host.call("sessionRestore", **done)


def test_deleting_keeps_usage_totals_and_leaves_no_trace_of_the_steps(host, chat, model, home):
    step = call("todo_write", items=[{"text": "PRIVATE-STEP"}]) + call("bash", command="yes PRIVATE-STEP | head -9999")
    play(model, bot=[delegate()], worker=[using(step, 7000, 300), using(report(), 9000, 200)])
    chat.ask("do it")
    before, session_id = usage_of(chat), listed(chat)[0]["sessionId"]
    assert host.query("SELECT input, output FROM usage_days WHERE role = 'assignment'") == [(16_000, 500)]
    assert any(under(home, f"spill/{session_id}/*"))

    host.call("sessionDelete", slug=chat.slug, sessionId=session_id)
    wait_for(lambda: not any(under(home, f"spill/{session_id}")))
    host.restart()
    assert usage_of(chat) == before
    tables = [name for (name,) in host.query("SELECT name FROM pragma_table_list WHERE type = 'table' AND strict")]
    assert [name for name in tables if "PRIVATE-STEP" in str(host.query(f"SELECT * FROM {name}"))] == []
    for method in ("botInbox", "goals", "sessions", "assignments"):
        host.call(method, slug=chat.slug)
    with pytest.raises(Refusal, match="no Session"):
        host.call("sessionDetail", sessionId=session_id)


def test_each_tools_policy_can_be_changed(host, chat, done, use):
    host.call("sessionToolPolicySet", tool="session_rename", policy="required")
    host.call("sessionToolPolicySet", tool="session_delete", policy="preapproved")
    assert "pending" in use("session_rename", session_id=done["sessionId"], title="New")
    assert use("session_delete", session_id=done["sessionId"]) == "Deleted."


def test_an_orchestrator_and_running_work_are_protected(host, chat, model):
    play(model, bot=[delegate(), sleep()], worker=[Gate()])
    chat.say("go")
    chat.wait_for_reply("Started")
    for session_id, cause in ((orchestrator_id(host), "Pause"), (listed(chat)[0]["sessionId"], "Stop")):
        for method in ("sessionArchive", "sessionDelete"):
            with pytest.raises(Refusal, match=cause):
                host.call(method, slug=chat.slug, sessionId=session_id)


def test_another_bots_session_looks_like_none(host, model, done):
    other = Chat(host, "Other")
    calls = [call(f"session_{verb}", session_id=done["sessionId"]) for verb in ("read", "archive", "restore", "delete")]
    model.play(sum(calls, call("session_fork", session_id=done["sessionId"], text="x")), send("End"))
    other.ask("go")
    assert {json.loads(result)["error"] for result in model.requests[-1].results} == {"not-found"}
