"""Approved emails. Each is on disk before its server is called, and stays there until it is sent or given up."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple, assert_never

from botharness.agent.decisions.actions import Action, ActionsChanged, ActionSource
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels, inbox, sending
from botharness.core.clock import Timestamp, timestamp
from botharness.core.errors import NotFound, Refusal
from botharness.core.events import Event
from botharness.core.ids import new_id
from botharness.core.outbox import Accepted, Deferred, Failed, Outcome, State, Unknown, Verdict
from botharness.core.records import Record
from botharness.core.sentences import Sentence, joined
from botharness.core.text import shorten
from botharness.core.transaction import Reader, Transaction
from botharness.tools.accounts import store
from botharness.tools.accounts.store import AccountsChanged

#: After this, what it says may be out of date, so the Human decides.
_TRIED_FOR = timedelta(days=1)
_LISTED_FOR = timedelta(days=7)
_OPEN = "state IN ('pending', 'started')"
_UNSENT = "id IN (SELECT send_id FROM unsent_mail)"


class MailSend(Record, frozen=True):
    id: str
    slug: Slug
    account_id: str
    recipients: list[str]
    subject: str
    state: State
    reason: str | None
    needs_human: bool
    approved_at: Timestamp
    changed_at: Timestamp


class Mail(NamedTuple):
    message_id: str
    content: str
    bcc_header: str
    #: The id of the email that it answers, or nothing.
    answers: str


class MailWaiting(Event, frozen=True):
    send_id: str


class UnsentMail(ActionSource):
    def waiting(self, db: Reader) -> list[Action]:
        held_up = f"{_UNSENT} AND reason IS NOT NULL"
        return [
            Action(
                id=f"mail-unsent:{send.id}:{send.approved_at}:{send.needs_human}",
                kind="repair",
                code="mail-unsent",
                subject=send.id,
                slug=send.slug,
                at=send.approved_at,
                summary=_status(send),
            )
            for send in _select(db, held_up)
        ]


def accept(
    tx: Transaction, slug: Slug, account_id: str, recipients: Sequence[str], subject: str, digest: str, mail: Mail
) -> str:
    """`digest` is of all that the card showed. The email takes the place of the same one that miscarried."""
    if states_of_same(tx, digest) & {"pending", "started"}:
        raise Refusal("already-sending", "This very email is already in the Outbox. It goes out by itself.")
    for earlier in _select(tx, "digest = ? AND needs_human", digest):
        _set(tx, earlier, earlier.state, earlier.reason)
    sql = "DELETE FROM mail_sends WHERE changed_at < ? AND id NOT IN (SELECT send_id FROM unsent_mail)"
    tx.execute(sql, (timestamp(tx.moment - _LISTED_FOR),))
    tx.execute(
        """INSERT INTO mail_sends (id, bot_slug, account_id, recipients, subject, digest, approved_at, changed_at)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?7)""",
        (send_id := new_id(), slug, store.get(tx, account_id).id, " ".join(recipients), subject, digest, tx.now),
    )
    tx.execute("INSERT INTO unsent_mail VALUES (?, ?, ?, ?, ?)", (send_id, *mail))
    tx.emit(AccountsChanged())
    tx.emit(MailWaiting(send_id))
    return send_id


def require_allowed(db: Reader, send: MailSend, now: datetime) -> None:
    if bots.get(db, send.slug).closed or send.slug not in store.bots_with(db, send.account_id):
        raise Refusal("no-account", "The Bot is archived, or no longer has that account.")
    if now - datetime.fromisoformat(send.approved_at) > _TRIED_FOR:
        raise Refusal("too-late", "It could not be sent within a day.")


def start(tx: Transaction, send_id: str) -> None:
    """The last check before the server is given the content."""
    require_allowed(tx, send := _pending(tx, send_id), tx.moment)
    _set(tx, send, "started", send.reason)


def record(tx: Transaction, send_id: str, outcome: Outcome, *, tell: bool) -> None:
    """With `tell`, the Bot is woken by an outcome that is final."""
    for send in _select(tx, f"id = ? AND {_OPEN}", send_id):
        match outcome:
            case Accepted():
                _set(tx, send, "accepted", None)
            case Deferred(reason):
                _set(tx, send, "pending", reason)
                return
            case Failed(reason) | Unknown(reason):
                _set(tx, send, "failed" if isinstance(outcome, Failed) else "unknown", reason, needs_human=True)
            case _:
                assert_never(outcome)
        if tell:
            _tell_bot(tx, send_id, wakes=True)


def resolve(tx: Transaction, send_id: str, verdict: Verdict) -> None:
    send = get(tx, send_id)
    if verdict == "drop" and send.state == "pending":
        _set(tx, send, "failed", Sentence("The Human took it back."))
    elif not send.needs_human or (verdict == "arrived" and send.state != "unknown"):
        raise Refusal("already-decided", "That send is already settled: {state}.", state=send.state)
    elif verdict == "drop":
        _set(tx, send, send.state, send.reason)
        return
    elif verdict == "arrived":
        _set(tx, send, "accepted", None)
    else:
        tx.execute("UPDATE mail_sends SET approved_at = ? WHERE id = ?", (tx.now, send.id))
        require_allowed(tx, get(tx, send.id), tx.moment)
        _set(tx, send, "pending", None)
        tx.emit(MailWaiting(send.id))
        return
    _tell_bot(tx, send.id, wakes=False)


def get(db: Reader, send_id: str) -> MailSend:
    for send in _select(db, "id = ?", send_id):
        return send
    raise NotFound("There is no send {intent_id!r}.", intent_id=send_id)


def waiting(db: Reader, send_id: str) -> tuple[MailSend, Mail]:
    """The content may be large."""
    send = _pending(db, send_id)
    row = db.row("SELECT message_id, content, bcc_header, answers FROM unsent_mail WHERE send_id = ?", (send_id,))
    if not row or not "".join((*row[:3], *send.recipients)).isascii():  # Only a purge puts anything else there.
        raise Refusal("erased", "Some of its text has been erased.")
    return send, Mail(*row)


def unfinished(db: Reader) -> list[MailSend]:
    return _select(db, _OPEN)


def unsent(db: Reader, account_id: str) -> list[MailSend]:
    """Those that may yet be sent, by themselves or by the Human."""
    return _select(db, f"account_id = ? AND {_UNSENT}", account_id)


def require_none_unsent(db: Reader, account_id: str) -> None:
    if sends := unsent(db, account_id):
        raise Refusal(
            "unsent-mail",
            "This account has unsent email: {subjects}. Send or drop each one first. To correct the password or a"
            " server, add the same address again, which keeps the email.",
            subjects=shorten(", ".join(f"“{each.subject or each.recipients[0]}”" for each in sends), 500),
        )


def tell_of_loss_in_restore(tx: Transaction) -> None:
    for send in _select(tx, _UNSENT):
        notice = Sentence(
            "The email “{subject}” to {recipients} was in the Outbox when the backup was made, and will not be sent"
            " from here. Look in your Sent folder, and ask for it again if it is not there.",
            subject=send.subject,
            recipients=", ".join(send.recipients),
        )
        sending.tell_human(tx, send.slug, notice)


def of_bot(db: Reader, slug: Slug) -> list[MailSend]:
    return _select(db, "bot_slug = ?", bots.get(db, slug).slug)[::-1]


def states_of_same(db: Reader, digest: str) -> set[State]:
    return set(db.column("SELECT state FROM mail_sends WHERE digest = ?", (digest,)))


def for_bot(db: Reader, send_id: str) -> str:
    send = get(db, send_id)
    advice = {
        "pending": " It goes out by itself, and you will be told. Do not send it again.",
        "unknown": " Tell the Human, who settles it in their Inbox. Do not send it again.",
    }
    return _status(send) + advice.get(send.state, "")


def _status(send: MailSend) -> str:
    fates = {
        "accepted": Sentence("was sent"),
        "failed": Sentence("was not sent"),
        "unknown": Sentence("may not have arrived"),
    }
    status = Sentence(
        "The email “{subject}” to {recipients} {fate}.",
        subject=send.subject,
        recipients=", ".join(send.recipients),
        fate=fates.get(send.state) or Sentence("waits in the Outbox"),
    )
    return joined([status, send.reason or ""])


def _tell_bot(tx: Transaction, send_id: str, *, wakes: bool) -> None:
    slug = get(tx, send_id).slug
    inbox.post(tx, slug, "outbox", body=for_bot(tx, send_id), channel_id=channels.ensure_dm(tx, slug), wakes=wakes)


def _pending(db: Reader, send_id: str) -> MailSend:
    if (send := get(db, send_id)).state != "pending":
        raise Refusal("already-decided", "That send is already settled: {state}.", state=send.state)
    return send


def _set(tx: Transaction, send: MailSend, state: State, reason: str | None, *, needs_human: bool = False) -> None:
    sql = "UPDATE mail_sends SET state = ?, reason = ?, needs_human = ?, changed_at = ? WHERE id = ?"
    tx.execute(sql, (state, reason, needs_human, tx.now, send.id))
    if not needs_human and state not in ("pending", "started"):
        tx.execute("DELETE FROM unsent_mail WHERE send_id = ?", (send.id,))
    tx.emit(AccountsChanged())
    tx.emit(ActionsChanged())


def _select(db: Reader, where: str, *parameters: str) -> list[MailSend]:
    sql = f"""
        SELECT id, bot_slug, account_id, recipients, subject, state, reason, needs_human, approved_at, changed_at
        FROM mail_sends WHERE {where} ORDER BY rowid"""
    return [
        MailSend(send_id, slug, account_id, recipients.split(), subject, state, reason, bool(needs_human), *times)
        for send_id, slug, account_id, recipients, subject, state, reason, needs_human, *times in db.rows(
            sql, parameters
        )
    ]
