import threading

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, sleep, wait_for
from botharness.tools.accounts.mail.sender import FIRST_RETRY_SECONDS
from tests.hosts import HostProcess
from tests.support import approvals, code_of, decide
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
    assert "was sent" in heard

    [(recipients, sent)] = smtp.received
    assert (recipients, sent["Bcc"], sent["Cc"]) == (
        ["bob@example.org", "li@example.cn", "eve@example.org"],
        None,
        None,
    )
    assert sent.get_body().get_content().splitlines() == ["四点", ".", "Bye"]
    assert [(each.get_filename(), each.get_content()) for each in sent.iter_attachments()] == [("菜单.txt", "scones")]
    [(copy, _)] = ada.folder("Gesendet")
    assert (copy["Message-ID"], copy["Bcc"]) == (sent["Message-ID"], "eve@example.org")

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
    assert ("was not sent" in heard, smtp.received) == (True, [])


def latest(chat):
    return chat.host.call("mailSends", slug=chat.slug)["sends"][0]


def repairs(chat):
    return [each["action"]["summary"] for each in chat.host.call("humanAttention")["items"]]


def test_one_that_may_have_arrived_is_sent_again_only_by_the_human(ada, chat, host, model, smtp):
    smtp.after_data = lambda server: server.transport.abort()
    _, heard = allowed(chat, model, "mail_send", **NOTE)
    assert ("may not have arrived" in heard, len(smtp.received)) == (True, 1)
    assert "“Tea” to bob@example.org may not have arrived" in repairs(chat)[0]
    run(chat, model, "mail_send", **NOTE)
    assert answer(chat, model, "rejected")[0]["action"] == "send this email a second time"

    smtp.after_data = None
    model.play(sleep())
    host.call("mailSendResolve", sendId=latest(chat)["id"], verdict="send-again")
    wait_for(lambda: latest(chat)["state"] == "accepted")
    assert code_of(host.call, "mailSendResolve", sendId=latest(chat)["id"], verdict="send-again") == "already-decided"
    first, second = (each["Message-ID"] for _, each in smtp.received)
    assert (first, repairs(chat)) == (second, [])


@pytest.mark.parametrize("outage", [lambda _: "451 Try later", lambda server: server.transport.abort() or "421 Bye"])
def test_an_email_waits_out_an_outage_and_goes_once(outage, ada, chat, model, smtp, clock):
    smtp.before_rcpt = outage
    assert "waits in the Outbox" in allowed(chat, model, "mail_send", **NOTE)[1]
    assert "waits in the Outbox" in repairs(chat)[0]
    assert "already in the Outbox" in run(chat, model, "mail_send", **NOTE)
    smtp.before_rcpt = lambda _: None
    model.play(sleep())
    clock.advance(FIRST_RETRY_SECONDS)
    wait_for(lambda: "“Tea” to bob@example.org was sent" in model.requests[-1].input)
    assert (len(smtp.received), repairs(chat)) == (1, [])


@pytest.mark.parametrize("reply", ["451 Try later", "550 Not allowed"])
@pytest.mark.parametrize("way", ["added again", "dropped", "archived and dropped"])
def test_an_account_stays_until_its_unsent_email_is_settled(reply, way, ada, chat, host, model, smtp, clock):
    smtp.before_rcpt = lambda _: reply
    allowed(chat, model, "mail_send", **NOTE)
    if way == "archived and dropped":
        host.call("archive", slug=chat.slug)
    with pytest.raises(Refusal, match="unsent email: “Tea”"):
        host.call("accountRemove", accountId=ada.account_id)
    (unsent,) = host.call("accounts")["accounts"][0]["unsent"]
    smtp.before_rcpt = lambda _: None
    if way == "added again":
        host.call("mailAccountSave", **ada.form)
        model.play(sleep())
        if unsent["needsHuman"]:
            host.call("mailSendResolve", sendId=unsent["id"], verdict="send-again")
        clock.advance(FIRST_RETRY_SECONDS)
        wait_for(lambda: latest(chat)["state"] == "accepted")
    else:
        host.call("mailSendResolve", sendId=unsent["id"], verdict="drop")
    host.call("accountRemove", accountId=ada.account_id)
    assert (host.call("accounts")["accounts"], len(smtp.received)) == ([], int(way == "added again"))


@pytest.mark.parametrize("change", ["taken back", "a day later", "account taken away"])
def test_an_email_that_waits_does_not_go_after_a_change(change, ada, chat, host, model, smtp, clock):
    smtp.before_rcpt = lambda _: "451 Try later"
    allowed(chat, model, "mail_send", **NOTE)
    smtp.before_rcpt = lambda _: None
    if change == "taken back":
        host.call("mailSendResolve", sendId=latest(chat)["id"], verdict="drop")
    elif change == "account taken away":
        host.call("accountEnable", slug=chat.slug, accountId=ada.account_id, enabled=False)
    model.play(sleep())
    clock.advance(25 * 3600 if change == "a day later" else FIRST_RETRY_SECONDS)
    wait_for(lambda: latest(chat)["state"] == "failed")
    assert (smtp.received, len(repairs(chat))) == ([], 0 if change == "taken back" else 1)


@pytest.mark.parametrize(("moment", "state"), [("before_rcpt", "accepted"), ("after_data", "unknown")])
def test_a_crash_while_sending_neither_loses_nor_doubles_it(moment, state, home, environment, dovecot, smtp, model):
    reached, killed = threading.Event(), threading.Event()
    setattr(smtp, moment, lambda _: reached.set() or not killed.wait(60))
    with HostProcess(home, environment) as host:
        Person(dovecot, smtp).give_to(chat := Chat(host))
        run(chat, model, "mail_send", **NOTE)
        decide(chat, "allowed-once")
        assert reached.wait(60)
        host.kill()
        killed.set()
        model.play(sleep(), sleep())
        host.start()
        wait_for(lambda: latest(chat)["state"] == state)
        wait_for(lambda: any("The email “Tea”" in each.input for each in model.requests))
    assert len(smtp.received) == 1
