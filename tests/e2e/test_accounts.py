import pytest
from playwright.sync_api import expect

from botharness.testing import sleep
from tests.hosts import HostThread
from tests.tools.accounts.calendars import ics, serving
from tests.tools.accounts.servers import PASSWORD, Person, running_dovecot, running_smtp
from tests.tools.accounts.support import allowed
from tests.tools.web.calling import run


@pytest.fixture
def ada():
    with running_dovecot() as dovecot, running_smtp(dovecot.folder) as smtp:
        yield Person(dovecot, smtp)


@pytest.fixture
def host(home, model, clock, ada):
    with HostThread(home, model.environment | {"SSL_CERT_FILE": str(ada.dovecot.certificate)}, clock) as host:
        yield host


def test_accounts_are_added_given_to_a_bot_and_used(app, chat, model, ada, tmp_path):
    def field(label):
        return app.dialog.get_by_label(label, exact=True)

    app.open(chat)
    app.setting("Connections", "Mail and calendar").get_by_role("button", name="Manage accounts").click()
    app.button("Add a mail account").click()
    field("Email address").fill("ada@gmail.com")
    expect(field("Provider")).to_have_value("Google")
    expect(app.dialog).to_contain_text("2-Step Verification")
    field("Email address").fill(ada.address)
    field("IMAP server").fill(ada.form["imapUrl"])
    field("SMTP server").fill(ada.form["smtpUrl"])
    field("Password").fill("wrong")
    app.button("Test and save").click()
    expect(app.dialog.get_by_role("alert")).to_contain_text("did not accept the password")
    field("Password").fill(PASSWORD)
    app.button("Test and save").click()
    app.dialog.get_by_role("listitem", name=ada.address).get_by_role("switch", name="Atlas").click()
    expect(app.dialog).to_contain_text("Given to 1 Bot")

    (tmp_path / "work.ics").write_text(ics())
    with serving(tmp_path) as url:
        app.button("Add a calendar").click()
        field("Name").fill("Work")
        field("Provider").select_option("Outlook")
        field("iCalendar link").fill(f"{url}/work.ics")
        app.button("Test and save").click()
        expect(app.dialog.get_by_role("listitem")).to_have_count(2)
    app.page.keyboard.press("Escape")

    run(chat, model, "mail_watch", sender="landlord")
    expect(app.page.get_by_text("Wakes for mail that matches landlord")).to_be_visible()
    app.back_to_chat()
    run(chat, model, "mail_send", to=["bob@example.org"], subject="Tea", body="At four.")
    expect(app.page.get_by_text("To: bob@example.org").last).to_be_visible()
    app.setting("Connections", "Mail and calendar").get_by_role("button", name="Stop watching").click()
    expect(app.button("Stop watching")).to_have_count(0)


def test_an_email_that_was_refused_is_sent_again_from_the_inbox(app, chat, model, ada):
    ada.give_to(chat).smtp.before_rcpt = lambda _: "550 Mailbox full"
    allowed(chat, model, "mail_send", to=["bob@example.org"], subject="Tea", body="At four.")
    app.open(chat)
    app.page.get_by_role("link", name="Inbox").click()
    expect(app.page.get_by_role("list", name="Outbox")).to_contain_text("550 Mailbox full")
    ada.smtp.before_rcpt = lambda _: None
    model.play(sleep())
    app.button("Send again").click()
    app.open(chat)
    expect(app.setting("Connections", "Mail and calendar")).to_contain_text("Accepted")
    assert len(ada.smtp.received) == 1


def test_removing_an_account_first_shows_its_unsent_email(app, chat, model, ada):
    ada.give_to(chat).smtp.before_rcpt = lambda _: "550 Mailbox full"
    allowed(chat, model, "mail_send", to=["bob@example.org"], subject="Tea", body="At four.")
    app.open(chat)
    app.setting("Connections", "Mail and calendar").get_by_role("button", name="Manage accounts").click()
    app.button(f"Remove {ada.address}").click()
    expect(app.dialog.get_by_role("list", name="Outbox")).to_contain_text("Tea")
    remove = app.dialog.get_by_role("button", name="Remove", exact=True)
    expect(remove).to_be_disabled()
    app.dialog.get_by_role("button", name="Don’t send").click()
    remove.click()
    expect(app.dialog.get_by_role("listitem", name=ada.address)).to_have_count(0)
