"""A real Host and a scripted Bot, at work in Slack."""

import pytest

from botharness.testing import Gate, call, send, wait_for
from tests.agent.assignments.scripts import report
from tests.im.fake import ADA, BOB
from tests.im.office import Office


@pytest.fixture(autouse=True)
def office(slack, chat):
    return Office(chat.host, slack, chat=chat)


def answers(slack, chat, count=1):
    wait_for(lambda: len(slack.sent) >= count)
    chat.wait_until_idle()
    return [(sent.chat, sent.thread, sent.text) for sent in slack.sent]


@pytest.mark.parametrize("order", [("message", "app_mention"), ("app_mention", "message")])
def test_one_mention_gets_one_answer_in_its_thread(slack, chat, model, order):
    model.script = lambda _: send("**Friday**, @channel")
    said = slack.post(slack.group, order=order, user=slack.user_id(BOB), text=f"<@{slack.bot_id}> when do we ship?")
    slack.redeliver(said)
    wait_for(lambda: said.acked)
    assert answers(slack, chat) == [(slack.group, said.id, "Friday, @channel")]
    [request] = model.requests
    assert request.input.count("@Helper when do we ship?") == 1
    assert (slack.sent[0].pings, chat.replies()) == ([], [])


def test_a_workers_result_goes_to_the_thread_that_asked_for_it(slack, chat, model):
    gate = Gate()

    def script(request):
        if request.is_assignment:
            return gate + report("completed", "The count is 42")
        if "count the logs" in request.input:
            return call("create_assignment", purpose="Count") + send("On it")
        return send("42") if "The count is 42" in request.input else send("Noon")

    model.script = script
    first = slack.say("count the logs")
    wait_for(lambda: slack.sent)
    second = slack.say("when is lunch?", sender=BOB)
    wait_for(lambda: len(slack.sent) == 2)
    gate.open()
    assert [(thread, text) for _, thread, text in answers(slack, chat, 3)] == [
        (first.id, "On it"),
        (second.id, "Noon"),
        (first.id, "42"),
    ]


@pytest.mark.parametrize("throttled", [False, True])
def test_a_bare_yes_comes_with_its_thread_or_word_that_it_is_missing(slack, chat, model, throttled):
    root = slack.say("Shall we move the launch?", sender=BOB, mention=False)
    for number in range(30):
        slack.say(f"opinion {number}.", thread=root, sender=BOB, mention=False)
    if throttled:
        slack.throttled.add("conversations.replies")
    model.play(send("Moved"))
    slack.say("Yes", thread=root)
    assert answers(slack, chat) == [(slack.group, root.id, "Moved")]
    told = model.requests[0].input
    assert ("move the launch" in told, "opinion 29." in told) == (not throttled, not throttled)
    assert ("could not be read" in told) == throttled


def test_a_file_keeps_its_name_and_a_sign_in_page_is_reported(slack, chat, model):
    model.script = lambda _: send("Seen")
    slack.say("read this", files={"季度报告（终）.pdf": b"%PDF-1.4"})
    answers(slack, chat)
    assert "季度报告（终）.pdf" in model.requests[-1].input
    assert "could not be fetched" not in model.requests[-1].input
    slack.signed_out = True
    slack.say("and this", files={"chart.png": b"\x89PNG"})
    answers(slack, chat, 2)
    assert "files:read" in model.requests[-1].input


def test_a_mention_that_slack_gave_up_on_is_answered_after_a_long_stop(slack, chat, model, host):
    host.stop()
    said = slack.say("still there?")
    slack.give_up()
    model.script = lambda _: send("Back")
    host.start()
    assert answers(slack, chat) == [(slack.group, said.id, "Back")]


def test_only_the_owner_can_press_allow(slack, chat, model):
    model.play(call("bash", command="echo ran > ran.txt", network=True), send("Waiting"))
    slack.say("run it", chat=slack.direct(ADA))
    [card] = wait_for(lambda: [sent for sent in slack.sent if sent.buttons])
    assert "echo ran > ran.txt" in card.text
    press = slack.press(card, "Reject", BOB)
    wait_for(lambda: press.ack_seconds is not None)
    slack.press(card, "Allow once", ADA)
    wait_for(lambda: (chat.memory / "ran.txt").exists() and card.text.endswith("Allowed."))
    assert card.buttons == []
