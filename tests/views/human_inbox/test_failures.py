import pytest

from botharness.testing import fail, send, sleep, wait_for
from tests.agent.assignments.scripts import delegate, listed, play, report
from tests.views.human_inbox.support import items


@pytest.mark.parametrize("ending", [report("failed", "Bad key"), fail(401, "Bad key")])
def test_a_failed_assignment_is_listed_until_it_is_stopped_unless_its_bot_speaks(host, chat, model, ending):
    model.script = lambda request: (
        ending if request.is_assignment else delegate() if "Begin" in request.said else reaction
    )
    reaction = send("It failed.")
    chat.ask("Begin")
    assert items(host) == []

    reaction = sleep()
    chat.ask("Begin")
    (item,) = items(host)
    assert item["action"]["summary"].endswith("Bad key")
    assert host.call("activitySnapshot")["heldUp"] == {}, "The Bot itself can go on."
    host.call("assignmentStop", slug=chat.slug, sessionId=item["action"]["sessionId"])
    assert items(host) == []


def test_a_failure_waits_for_its_paused_bot_to_have_its_say_even_through_a_restart(host, chat, model):
    def fails_while_paused(_):
        wait_for(lambda: chat.messages("bot"))
        host.call("pause", slug=chat.slug)
        return report("failed")

    play(model, bot=[delegate()], worker=[fails_while_paused])
    chat.say("Begin")
    wait_for(lambda: [each["activity"] for each in listed(chat)] == ["idle"])
    host.restart()
    assert items(host) == []
    host.call("resume", slug=chat.slug)
    wait_for(lambda: items(host))
