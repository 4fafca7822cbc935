"""What the account form fills in for the large providers."""

from botharness.core.records import Record
from botharness.core.sentences import Sentence


class AccountProvider(Record, frozen=True):
    name: str
    #: Of the addresses that it gives out.
    domains: list[str]
    #: What to do before adding its mail, or why that cannot be done.
    mail_help: str
    imap_url: str | None = None
    smtp_url: str | None = None
    caldav_url: str | None = None
    calendar_help: str | None = None


def known() -> list[AccountProvider]:
    code = Sentence("Turn on IMAP and SMTP in the mailbox's settings, and use the authorization code as the password.")
    apple = Sentence("Create an app-specific password at account.apple.com, under Sign-In and Security.")
    fastmail = Sentence("Create an app password in Fastmail's settings, under Privacy & Security.")
    yahoo = Sentence("Create an app password on Yahoo's Account Security page.")
    return [
        AccountProvider(
            "Google",
            ["gmail.com", "googlemail.com"],
            Sentence("Turn on 2-Step Verification, then create an app password at myaccount.google.com/apppasswords."),
            "imap.gmail.com:993",
            "smtp.gmail.com:465",
            calendar_help=Sentence(
                "In Google Calendar's settings, choose the calendar and copy its secret address in iCal format. "
                "Bots can read it, but not change it."
            ),
        ),
        AccountProvider(
            "iCloud",
            ["icloud.com", "me.com", "mac.com"],
            apple,
            "imap.mail.me.com:993",
            "smtp.mail.me.com:587",
            "https://caldav.icloud.com/",
            apple,
        ),
        AccountProvider(
            "Outlook",
            ["outlook.com", "hotmail.com", "live.com", "msn.com"],
            Sentence(
                "Microsoft accepts only OAuth for mail, which is not supported. Forward the mail to another account, "
                "or use an MCP server."
            ),
            calendar_help=Sentence(
                "In Outlook's settings, under Shared calendars, publish the calendar and copy its ICS link. "
                "Bots can read it, but not change it."
            ),
        ),
        AccountProvider(
            "Fastmail",
            ["fastmail.com", "fastmail.fm"],
            fastmail,
            "imap.fastmail.com:993",
            "smtp.fastmail.com:465",
            "https://caldav.fastmail.com/",
            fastmail,
        ),
        AccountProvider(
            "Yahoo",
            ["yahoo.com", "ymail.com"],
            yahoo,
            "imap.mail.yahoo.com:993",
            "smtp.mail.yahoo.com:465",
            "https://caldav.calendar.yahoo.com/",
            yahoo,
        ),
        AccountProvider("QQ Mail", ["qq.com", "foxmail.com"], code, "imap.qq.com:993", "smtp.qq.com:465"),
        AccountProvider("NetEase 163", ["163.com"], code, "imap.163.com:993", "smtp.163.com:465"),
        AccountProvider("NetEase 126", ["126.com"], code, "imap.126.com:993", "smtp.126.com:465"),
    ]
