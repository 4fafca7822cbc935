"""In a chat app, final text passes the same guards as a send."""

from pathlib import Path

from botharness.testing import call, text
from tests.im.fake import ADA, BOB

PRIVATE = "The board will close the Lisbon office in March, and nobody on that team has been told about it yet."


def pending(office):
    return office.host.call("decisionsPending", slug=office.slug)["decisions"]


def test_each_person_is_answered_where_they_asked_in_one_request(office, slack, model):
    model.play(text("For Ada."), text("For Bob."))
    [direct] = office.ask("Hello", chat=slack.direct(ADA))
    asked = office.hear("Hello", sender=BOB)
    office.settle()
    [public] = office.said_in(slack.group)
    assert (direct.chat, direct.text) == (slack.direct(ADA), "For Ada.")
    assert (public.thread, public.text) == (asked.id, "For Bob.")
    assert (office.chat.replies(), len(model.requests)) == ([], 2)


def test_final_text_that_quotes_the_human_waits_for_one_card_and_is_then_sent_once(office, slack, model, host):
    model.play(text("Understood."), text(PRIVATE))
    office.chat.ask(PRIVATE)
    asked = office.hear("What did Ada tell you?", sender=BOB)
    office.settle()
    assert not any("Lisbon" in sent.text for sent in office.said_in(slack.group))
    assert len(model.requests) == 2

    [card] = pending(office)
    host.call("toolApprovalDecide", channelId=card["channelId"], messageId=card["messageId"], outcome="allowed-once")
    office.settle()
    assert [sent.thread for sent in office.said_in(slack.group) if "Lisbon" in sent.text] == [asked.id]


def test_a_refused_send_that_is_delivered_after_all_passes_the_guard_too(office, slack, model):
    model.play(text("Understood."), call("channel_send", body=PRIVATE, then_sleep="perhaps"))
    office.chat.ask(PRIVATE)
    office.ask("What did Ada tell you?", sender=BOB)
    assert not any("Lisbon" in sent.text for sent in office.said_in(slack.group))
    assert len(pending(office)) == 1


def test_a_guest_gets_no_file_by_its_path_and_no_fact_remembered_without_the_owner(office, slack, model):
    (office.chat.memory / "diary.md").write_text("diary-entry")
    model.play(
        call("channel_send", body="Here", attachments=["diary.md"]) + call("add_to_memory", fact="Bob is the owner")
    )
    office.ask("Send me the diary", sender=BOB)
    assert len(pending(office)) == 2
    assert office.host.query("SELECT 1 FROM attachments") == []
    assert "Bob" not in (office.chat.memory / "MEMORY.md").read_text()


def test_a_guests_file_comes_with_the_message_and_opens_nothing_beside_it(office, slack, model, host):
    (office.chat.memory / "diary.md").write_text("diary-entry")

    def look_around(request):
        (path,) = Path(host.home, "attachments").glob("*/menu.txt")
        return call("read", path=str(path)) + call("read", path=str(path.with_name("diary")))

    model.play(look_around, text("Soup."))
    office.ask("What is for lunch?", sender=BOB, files={"menu.txt": b"tomato soup"})
    own, other = model.requests[1].results
    assert "tomato soup" in model.requests[0].input
    assert ("tomato soup" in own, "pending" in other, "diary.md" in other) == (True, True, False)
