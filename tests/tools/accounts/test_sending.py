import threading

from botharness.testing import Chat, sleep, wait_for
from tests.hosts import HostProcess
from tests.support import approvals, decide
from tests.tools.accounts.servers import Person, letter
from tests.tools.accounts.support import allowed, answer, ids_in
from tests.tools.web.calling import error_of, run

NOTE = {"to": ["bob@example.org"], "subject": "Tea", "body": "At four."}


def test_the_card_shows_all_that_is_sent(ada, chat, model, smtp):
    (chat.memory / "菜单.txt").write_text("scones")
    written = {"to": ["Bob <bob@example.org>; li@example.cn"], "bcc": ["eve@example.org"], "attachments": ["菜单.txt"]}
    assert "pending" in run(chat, model, "mail_send", subject="茶\r\nCc: x@example.org", body="四点\n.\nBye", **written)
    assert smtp.received == []
    approval, heard = answer(chat, model, "allowed-always-all")
    assert approval["detail"].startswith(
        f"From: Ada Müller <{ada.address}>\nTo: Bob <bob@example.org>, li@example.cn\nBcc: eve@example.org\n"
        "Subject: 茶 Cc: x@example.org\nAttachment: 菜单.txt (6 bytes"
    )
    assert approval["detail"].endswith("\n\n四点\n.\nBye")
    assert "Sent to" in heard

    [(recipients, sent)] = smtp.received
    assert (recipients, sent["Bcc"], sent["Cc"]) == (
        ["bob@example.org", "li@example.cn", "eve@example.org"],
        None,
        None,
    )
    assert sent.get_body().get_content().splitlines() == ["四点", ".", "Bye"]
    assert [(each.get_filename(), each.get_content()) for each in sent.iter_attachments()] == [("菜单.txt", "scones")]
    assert [each["Message-ID"] for each, _ in ada.folder("Gesendet")] == [sent["Message-ID"]]

    assert "pending" in run(chat, model, "mail_send", **NOTE), "no answer covers the next email"
    answer(chat, model, "rejected")
    assert len(smtp.received) == 1


def test_a_reply_stays_in_its_thread(ada, chat, model, smtp):
    long_id = f"<{'x' * 90}@example.org>"
    people = {"Reply_To": "desk@example.org", "To": f"{ada.address}, li@example.cn", "Cc": "undisclosed:;"}
    original = bytes(letter("Grüße", References="<first@example.org>", Message_ID="<short>", **people))
    ada.receive(original.replace(b"<short>", long_id.encode()))
    [mail_id] = ids_in(run(chat, model, "mail_search"))

    run(chat, model, "mail_draft", reply_to=mail_id, body="Perhaps.")
    [(draft, flags)] = ada.folder("Drafts")
    assert (draft["To"], draft["Cc"], rb"\Draft" in flags, approvals(chat)) == ("desk@example.org", None, True, [])

    allowed(chat, model, "mail_send", reply_to=mail_id, reply_all=True, body="Yes.")
    [(recipients, sent)] = smtp.received
    assert (recipients, sent["Subject"]) == (["desk@example.org", "li@example.cn"], "Re: Grüße")
    raw = dict(sent.raw_items())
    assert (raw["In-Reply-To"], raw["References"].split()) == (long_id, ["<first@example.org>", long_id])
    assert [flags for _, flags in ada.folder("INBOX")] == [{rb"\Answered"}]


def test_a_file_that_changed_after_the_card_is_asked_about_again(ada, chat, model, smtp):
    (chat.memory / "a.txt").write_text("public")
    run(chat, model, "mail_send", attachments=["a.txt"], **NOTE)
    (chat.memory / "a.txt").write_text("secret")
    decide(chat, "allowed-once")
    wait_for(lambda: len(approvals(chat)) == 2)
    assert smtp.received == []


def test_what_cannot_be_sent_goes_to_nobody(ada, chat, host, model, smtp):
    for wrong in ({"to": ["Bob"]}, {"to": []}, {"cc": ["a@example.org\r\nRCPT TO:<b@example.org>"]}):
        assert error_of(run(chat, model, "mail_send", **NOTE | wrong)) == "invalid-input"
    assert "error" in run(chat, model, "mail_send", attachments=[str(host.home / "secrets.json")], **NOTE)
    assert approvals(chat) == []
    _, heard = allowed(chat, model, "mail_send", cc=["nobody@example.org"], **NOTE)
    assert ("Nothing was sent" in heard, smtp.received) == (True, [])


def test_a_connection_that_breaks_before_the_answer_is_not_tried_again(ada, chat, model, smtp):
    smtp.after_data = lambda server: server.transport.abort()
    _, heard = allowed(chat, model, "mail_send", **NOTE)
    assert ("outcome-unknown" in heard, len(smtp.received)) == (True, 1)


def test_a_crash_while_sending_does_not_send_it_twice(home, environment, dovecot, smtp, model):
    killed = threading.Event()
    smtp.after_data = lambda _: killed.wait(60)
    with HostProcess(home, environment) as host:
        Person(dovecot, smtp).give_to(chat := Chat(host))
        run(chat, model, "mail_send", **NOTE)
        decide(chat, "allowed-once")
        wait_for(lambda: smtp.received)
        host.kill()
        killed.set()
        model.play(sleep())
        host.start()
        wait_for(lambda: "outcome-unknown" in model.requests[-1].input)
        chat.wait_until_idle()
    assert len(smtp.received) == 1
