import json

from botharness.testing import call, fail, send, sleep, wait_for
from tests.agent.assignments.scripts import delegate

WAIT = "while [ ! -e go ]; do sleep 0.02; done # private-argument"


def snapshots(events):
    return [data for name, data in events if name == "activity/snapshot"]


def test_a_bot_works_for_as_long_as_its_approved_command_runs(host, chat, model):
    model.play(call("bash", command=WAIT, network=True), sleep(), send("Done"))
    chat.ask("go")
    assert host.call("activitySnapshot")["attention"] == {chat.slug: {"approval": 1}}
    with host.events(scope="activity") as events:
        card = {"channelId": chat.channel_id, "messageId": chat.messages()[-1]["id"]}
        host.call("toolApprovalDecide", **card, outcome="allowed-once")
        snapshot = host.call("activitySnapshot")
        assert [(bot["state"], bot["toolKind"]) for bot in snapshot["bots"]] == [("working", "command")]
        assert snapshot["attention"] == {}
        assert chat.state() == "working"
        (chat.memory / "go").touch()
        chat.wait_until_idle()
        assert chat.replies()[-1] == "Done", "It must not seem idle between the command and the Turn that follows."
        wait_for(lambda: len(snapshots(events)) > 2 and not snapshots(events)[-1]["bots"])
    revisions = [each["revision"] for each in snapshots(events)]
    assert revisions == list(range(revisions[0], revisions[0] + len(revisions)))
    assert "private" not in json.dumps(snapshots(events))


def test_it_counts_each_source_and_holds_nothing_that_was_said(host, chat, model):
    def script(request):
        if request.is_assignment:
            return call("run_subagent", task="private-task")
        if "channel_send" not in request.tools:
            return call("bash", command=WAIT)
        return delegate() if "private-message" in request.input else fail(503, "private-error")

    model.script = script
    chat.say("private-message")
    chat.wait_for_reply("Started")
    chat.say("and?")

    def retrying():
        (bot,) = host.call("activitySnapshot")["bots"]
        return bot if "toolKind" in bot and bot.get("orchestrator", {}).get("code") else None

    assert wait_for(retrying) == {
        "slug": chat.slug,
        "state": "working",
        "assignments": 1,
        "subagents": 1,
        "toolKind": "command",
        "orchestrator": {"state": "thinking", "code": "retrying"},
    }
