import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, call, send, sleep, wait_for
from tests.agent.assignments.scripts import delegate, listed, of_worker, play, report

ASK = call("ask_user_question", questions=[{"question": "Colour?", "options": ["Red", "Blue"]}, {"question": "Why?"}])
ANSWER = {"answers": [{"id": "q1", "selected": ["Blue"]}, {"id": "q2", "custom": "Calm"}]}


def card_of(chat):
    (message,) = wait_for(lambda: [message for message in chat.messages() if "card" in message])
    return {"channelId": chat.channel_id, "messageId": message["id"]}


def test_an_orchestrator_stays_free_and_the_answer_reaches_it_once_after_a_restart(host, chat, model):
    model.play(ASK, ASK, sleep(), send("Still here"), send("Blue it is"))
    chat.ask("paint it")
    assert "pending" in model.requests[1].results[0]
    assert chat.ask("there?") == ["Still here"]
    host.restart()
    for _ in range(2):
        host.call("userQuestionAnswer", **card_of(chat), answer=ANSWER)
    chat.wait_until_idle()
    assert model.requests[-1].text.count("Q: Colour?\nA: Blue\nQ: Why?\nA: Calm") == 1
    assert host.call("decisionStatus", **card_of(chat)) == {"status": "answered", "answers": ["Blue", "Calm"]}
    assert host.call("decisionsPending", slug=chat.slug) == {"decisions": []}


def test_an_assignment_parks_through_a_kill_and_keeps_its_slot(host_process, model):
    chat = Chat(host_process)
    play(model, bot=[delegate()], worker=[ASK + call("glob", pattern="*"), report()])
    chat.say("go")
    card = card_of(chat)
    host_process.kill()
    host_process.start()
    wait_for(lambda: chat.state() == "waiting")
    assert host_process.call("assignmentLimit")["inUse"] == 1
    host_process.call("userQuestionAnswer", **card, answer=ANSWER)
    chat.wait_until_idle()
    answer, listing = of_worker(model)[1].results
    assert "A: Blue" in answer
    assert "No matches" in listing


def test_stopping_the_assignment_cancels_its_card(host, chat, model):
    play(model, bot=[delegate()], worker=[ASK])
    chat.say("go")
    card = card_of(chat)
    host.call("assignmentStop", slug=chat.slug, sessionId=listed(chat)[0]["sessionId"])
    chat.wait_until_idle()
    with pytest.raises(Refusal, match="cancelled"):
        host.call("userQuestionAnswer", **card, answer=ANSWER)


@pytest.mark.parametrize(
    "first", [None, {"id": "q1"}, {"id": "q1", "selected": ["Green"]}, {"id": "q1", "selected": ["Red", "Blue"]}]
)
def test_an_answer_that_does_not_fit_leaves_the_card_open(host, chat, model, first):
    model.play(ASK)
    chat.ask("go")
    with pytest.raises(Refusal, match="q1"):
        host.call(
            "userQuestionAnswer", **card_of(chat), answer={"answers": [*filter(None, [first]), ANSWER["answers"][1]]}
        )
    with pytest.raises(Refusal, match="another kind"):
        host.call("toolApprovalDecide", **card_of(chat), outcome="allowed-once")
    assert host.call("decisionStatus", **card_of(chat)) == {"status": "pending"}


def test_only_this_bots_active_grant_resolves_a_grant_request(host, chat, model, tmp_path):
    model.play(call("request_workspace_grant", reason="To fix the blog"))
    theirs, revoked = Chat(host, "Other").grant(tmp_path / "theirs"), chat.grant(tmp_path / "old")
    host.call("grantRevoke", slug=chat.slug, grantId=revoked)
    chat.ask("fix my blog")
    chat.ask("yes, approved")
    for grant in (theirs, revoked):
        with pytest.raises(Refusal, match="revoked or unknown"):
            host.call("grantRequestResolve", **card_of(chat), grantId=grant)
    assert host.call("decisionStatus", **card_of(chat)) == {"status": "pending"}
    grant = chat.grant(tmp_path / "blog")
    host.call("grantRequestResolve", **card_of(chat), grantId=grant)
    chat.wait_until_idle()
    assert f"The Human granted {tmp_path / 'blog'} (grant_id {grant})" in model.requests[-1].input
