import subprocess

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, call, fail, send, sleep, wait_for
from tests.agent.assignments.scripts import delegate, of_worker, play, report
from tests.agent.usage.spending import costing, run_on
from tests.hosts import COMMAND, HostThread, bare_environment
from tests.views.human_inbox.support import does, group_of, items, kinds

APPROVAL = call("bash", command="true", network=True)
QUESTION = call("ask_user_question", questions=[{"question": "Which?"}])


def card_of(item):
    return {"channelId": item["channelId"], "messageId": item["message"]["id"]}


def test_cards_and_join_requests_wait_oldest_first_and_then_become_history(host, chat, model, clock):
    other = Chat(host, "Other")
    group = group_of(chat)
    does(chat, model, APPROVAL)
    does(other, model, QUESTION)
    does(chat, model, call("request_workspace_grant", reason="For the books"))
    reference = {"channelId": group, "label": "Team", "start": 0, "end": 5}
    clock.advance(1)
    model.play(call("group_join_request", channel_id=group), send("Asked"))
    other.ask("#Team is for you", mentions=[reference])
    host.restart()
    approval, question, grant, join = items(host)
    assert kinds(host) == ["approval", "question", "grant-request", "join-request"]
    assert kinds(host, slug=other.slug) == ["question", "join-request"]
    assert items(host, order="newest") == [join, grant, question, approval]
    assert (items(host, channelId=group), items(host, channelId=chat.channel_id)) == ([join], [approval, grant])
    with pytest.raises(Refusal, match="no Channel"):
        items(host, channelId="gone")
    assert approval["message"]["card"]["approval"]["detail"] == "true"
    assert host.call("activitySnapshot")["attention"] == {
        chat.slug: {"approval": 1, "grant-request": 1},
        other.slug: {"question": 1, "join-request": 1},
    }

    host.call("channelGroupJoinDecide", channelId=group, requestId=join["action"]["subject"], accept=True)
    assert len(items(host)) == 3
    clock.advance(1)
    # These three in the same millisecond, which paging must not trip over.
    host.call("toolApprovalDecide", **card_of(approval), outcome="rejected")
    host.call("userQuestionAnswer", **card_of(question), answer={"answers": [{"id": "q1", "custom": "That"}]})
    host.call("grantRequestResolve", **card_of(grant))
    assert items(host) == []
    handled = [(item["id"], item["action"]["outcome"]) for item in items(host, "handled")]
    assert set(handled[:3]) == {(approval["id"], "rejected"), (question["id"], "answered"), (grant["id"], "rejected")}
    assert handled[3:] == [(join["id"], "accepted")]
    assert kinds(host, "handled", slug=other.slug) == ["question", "join-request"]
    assert items(host, "handled", order="oldest") == items(host, "handled")[::-1]
    assert kinds(host, "handled", channelId=group) == ["join-request"]


def test_a_dismissal_hides_an_action_everywhere_and_answers_nothing(host, chat, model):
    does(chat, model, APPROVAL)
    (item,) = items(host)
    with host.events(scope="activity") as events:
        for _ in range(2):
            host.call("humanAttentionDismiss", itemId=item["id"])
        wait_for(lambda: any(name == "activity/snapshot" and not data["attention"] for name, data in events))
    assert "human-inbox/changed" in dict(events)
    host.restart()
    assert (items(host), items(host, "handled")) == ([], [])
    assert host.call("decisionStatus", **card_of(item))["status"] == "pending"
    host.call("humanAttentionDismiss", itemId=item["id"], dismissed=False)
    assert items(host) == [item]


def test_an_assignment_s_ask_is_answered_once_and_a_later_one_outlives_a_dismissal(host, chat, model):
    asks = [report("waiting-human", "Which year?"), report("blocked", "No such year"), report()]
    play(model, bot=[delegate()], worker=asks)
    chat.ask("go")
    (first,) = items(host)
    assert (first["kind"], first["action"]["summary"]) == ("waiting", "Which year?")
    answer = {"slug": chat.slug, "sessionId": first["action"]["sessionId"], "answerTo": first["action"]["subject"]}
    host.call("humanAttentionDismiss", itemId=first["id"])
    host.call("assignmentSteer", **answer, text="1999")
    chat.wait_until_idle()
    assert "1999" in of_worker(model)[1].input
    assert kinds(host) == ["blocked"]
    with pytest.raises(Refusal, match="not a question that this Assignment waits on"):
        host.call("assignmentSteer", **answer, text="From a window that is behind")
    host.call("assignmentStop", slug=chat.slug, sessionId=answer["sessionId"])
    assert items(host) == []
    (handled,) = items(host, "handled", channelId=chat.channel_id)
    assert (handled["id"], handled["action"]["answer"]) == (first["id"], "1999")


def test_an_ask_is_read_among_the_reports_around_it(host, chat, model):
    steps = [report("progress", f"Step {n}") for n in range(3)]
    play(model, bot=[delegate()], worker=[*steps, report("waiting-human", "Which year?"), report()])
    chat.ask("go")
    (ask,) = items(host, channelId=chat.channel_id)
    assignment = {"slug": chat.slug, "sessionId": ask["action"]["sessionId"]}
    host.call("assignmentSteer", **assignment, text="1999")
    chat.wait_until_idle()

    def near(**where):
        found = host.call("assignmentReports", **assignment | where)
        return [each.get("answer", each["summary"]) for each in found["reports"]], found["hasMore"]

    assert near(around=ask["action"]["subject"]) == (["Step 1", "Step 2", "1999", "It is done"], True)
    assert near(limit=4) == (["Step 0", "Step 1", "Step 2", "1999", "It is done"], False)
    with pytest.raises(Refusal, match="made no Report"):
        near(around=chat.messages()[0]["id"])
    with pytest.raises(Refusal, match="has no Assignment"):
        near(slug=Chat(host, "Other").slug)


def test_a_failed_turn_and_a_spent_cap_are_repairs_until_they_are_fixed(host, chat, model):
    model.play(fail(401, "Bad key"), fail(401, "Bad key"), send("Hello"))
    chat.ask("hi")
    (first,) = items(host)
    assert (first["action"]["code"], first["action"]["summary"]) == ("turn-failed", chat.messages()[-1]["body"])
    host.call("humanAttentionDismiss", itemId=first["id"])
    host.call("turnRetry", slug=chat.slug)
    chat.wait_until_idle()
    assert kinds(host) == ["repair"], "It failed anew."
    host.call("turnRetry", slug=chat.slug)
    chat.wait_until_idle()
    assert items(host) == []

    run_on(chat, model)
    does(chat, model, costing(send("Dear"), 2))
    host.call("spendCapSet", slug=chat.slug, dollars=1)
    assert [item["action"]["code"] for item in items(host)] == ["spend-cap"]
    host.call("spendCapSet", slug=chat.slug, dollars=None)
    assert items(host) == []


def test_an_archived_bot_needs_nothing(host, chat, model):
    model.play(QUESTION, fail(401), sleep())
    chat.ask("hi")
    assert sorted(kinds(host)) == ["question", "repair"]
    host.call("archive", slug=chat.slug)
    assert (items(host), items(host, "handled")) == ([], [])


def test_a_restored_bot_needs_only_to_be_activated(host, chat, model, clock, tmp_path):
    does(chat, model, QUESTION)
    file, restored = tmp_path / "all.botharness-backup", tmp_path / "restored"
    for verb, home in (("export", host.home), ("restore", restored)):
        subprocess.run([*COMMAND, "backup", verb, file, "--home", home], env=bare_environment(), check=True)
    with HostThread(restored, model.environment, clock) as second:
        assert [item["action"].get("code") for item in items(second)] == ["restored"]
        second.call("activate", slug=chat.slug)
        assert "repair" not in kinds(second)


def test_bad_arguments_are_refused(host):
    for method, arguments, code in [
        ("humanAttention", {"cursor": "nonsense"}, "invalid-input"),
        ("humanAttention", {"view": "mentions", "cursor": "9" * 30}, "invalid-input"),
        ("humanAttention", {"slug": "nobody"}, "not-found"),
        ("humanAttentionDismiss", {"itemId": "unread:nothing"}, "not-found"),
    ]:
        with pytest.raises(Refusal) as refused:
            host.call(method, **arguments)
        assert refused.value.code == code
    assert host.query("SELECT * FROM inbox_dismissals") == []
