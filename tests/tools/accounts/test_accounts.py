import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, call, send
from botharness.tools.accounts import providers
from botharness.tools.accounts.mail.servers import Server
from tests.data.deletion.test_tables import ACCOUNTS
from tests.data.lived_in import back_up, bring_back, rows_by_table
from tests.hosts import HostThread
from tests.im.fake import BOB
from tests.im.office import Office
from tests.im.slack.fake import FakeSlack
from tests.support import approvals, code_of, files_with
from tests.tools.accounts.servers import PASSWORD, Person, free_port, letter
from tests.tools.accounts.support import allowed
from tests.tools.web.calling import error_of, run


def test_an_account_is_saved_only_if_both_servers_accept_it(host, dovecot, smtp):
    form = Person(dovecot, smtp).form
    for wrong, code in [
        ({"password": "wrong-pässword"}, "sign-in-refused"),
        ({"smtpUrl": f"127.0.0.1:{free_port()}"}, "mail-failed"),
        ({"imapUrl": "https://127.0.0.1/"}, "invalid-input"),
        ({"email": "ada"}, "invalid-input"),
    ]:
        assert code_of(host.call, "mailAccountSave", **form | wrong) == code
    assert host.call("accounts")["accounts"] == []

    host.call("mailAccountSave", **form | {"imapUrl": f" 127.0.0.1:{dovecot.plain} "})
    assert [each["name"] for each in host.call("accounts")["accounts"]] == [form["email"]]


def test_an_unknown_certificate_gets_no_password(host_without_model, dovecot, smtp):
    for server in (f"imaps://127.0.0.1:{dovecot.tls}", f"127.0.0.1:{dovecot.plain}"):
        with pytest.raises(Refusal, match="certificate is not trusted"):
            host_without_model.call("mailAccountSave", **Person(dovecot, smtp).form | {"imapUrl": server})


def test_servers_as_people_write_them():
    assert Server.parse("Imap.Example.org", "imap") == ("imap.example.org", 993, True)
    assert Server.parse("smtp.example.org:587", "smtp") == ("smtp.example.org", 587, False)
    assert code_of(Server("imap.example.org", 143, False).allow_unencrypted) == "not-encrypted"
    for each in (each for each in providers.known() if each.imap_url):
        assert (Server.parse(each.imap_url, "imap").tls, Server.parse(each.smtp_url, "smtp").port in (465, 587)) == (
            True,
            True,
        )


def test_only_a_bot_with_an_account_hears_of_its_tools(ada, chat, host, model):
    model.play(send("Hello."))
    (other := Chat(host, "Other")).ask("Hello")
    assert "mail_" not in str(model.requests[-1].body)
    assert error_of(run(other, model, "mail_search")) == "no-account"

    assert "mail_send" in run(chat, model, "tool_help", query="mail")
    assert "mail_search" in str(model.requests[-2].body["tools"])
    host.call("accountEnable", slug=chat.slug, accountId=ada.account_id, enabled=False)
    assert error_of(run(chat, model, "mail_search")) == "no-account"


def test_the_password_is_only_among_the_secrets_and_no_account_survives_a_restore(ada, chat, host, model, tmp_path):
    ada.receive(letter("Your new password", f"It is {PASSWORD}"))
    assert "It is [redacted]" in run(chat, model, "mail_search")
    run(chat, model, "mail_watch")
    allowed(chat, model, "mail_send", to=["nobody@example.org"], body="It stays in the Outbox.")
    assert files_with(host.home, PASSWORD) == ["secrets.json"]

    back_up(host.home, tmp_path / "backup")
    bring_back(tmp_path / "backup", tmp_path / "twin")
    before, after = rows_by_table(host.home), rows_by_table(tmp_path / "twin")
    assert {table for table in ACCOUNTS if before[table] and not after[table]} == ACCOUNTS
    assert files_with(tmp_path / "twin", PASSWORD) == []
    with HostThread(tmp_path / "twin", host.environment) as twin:

        def states():
            return [each["state"] for each in twin.call("botReadiness", slug=chat.slug)["items"]]

        assert states() == ["missing"]
        told = twin.call("channelTimeline", channelId=chat.channel_id)["page"]["entries"]
        assert any("to nobody@example.org was in the Outbox when the backup was made" in each["body"] for each in told)
        twin.call("mailAccountSave", **ada.form)
        assert states() == ["suspended"]

    ada.give_to(chat)
    host.call("mailSendResolve", sendId=host.call("mailSends", slug=chat.slug)["sends"][0]["id"], verdict="drop")
    host.call("accountRemove", accountId=ada.account_id)
    assert (files_with(host.home, PASSWORD), host.call("mailWatches", slug=chat.slug)["watches"]) == ([], [])


def test_a_guest_gets_no_mail_and_cannot_ask_the_owner_for_it(ada, chat, host, model):
    ada.receive(letter("Salary review"))
    with FakeSlack() as slack:
        office = Office(host, slack, chat=chat)
        model.play(call("mail_search"), send("I cannot."))
        office.ask("What is in Ada's inbox?", sender=BOB)
    assert (error_of(model.requests[-1].results[0]), approvals(chat)) == ("private", [])
    assert ada.address not in str(model.requests[-1].body)
