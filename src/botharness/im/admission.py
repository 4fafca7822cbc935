"""Turns what has arrived into Source Events, each with the Admission that its chat's policy calls for."""

import logging
from collections.abc import Sequence
from datetime import datetime, timedelta

from botharness.chat.attachments.store import Attachment
from botharness.chat.messaging import admissions, admitting, policies, sending, transcripts
from botharness.chat.messaging.admissions import SourceClass
from botharness.chat.messaging.policies import Wake
from botharness.chat.messaging.records import BridgedAuthor, ChannelId
from botharness.core.database import STORAGE_FAULTS
from botharness.core.records import Record
from botharness.core.text import one_line, shorten, shorten_middle
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.markup import defused
from botharness.im import allowance, controls, copies, grants, notices, outbox, sources, threads
from botharness.im.arrivals import is_addressed
from botharness.im.events import Destination, Edited, Posted, Recalled, RemoteFile
from botharness.im.grants import ServiceGrant, ServiceGrantId
from botharness.im.identities import ChatAppsChanged
from botharness.im.sources import Arrival, Source

logger = logging.getLogger(__name__)

_LONGEST_BODY = 200_000
#: The Bot is told when a message that reaches it this late was written.
_LATE = timedelta(hours=1)
_READERS = "Others than the Human read your answer. Tell them nothing private from your Memory or other conversations."
_RECALLED = "[Its sender deleted this message.]"


class Prepared(Record, frozen=True):
    """An arrival, with what was fetched for it."""

    seq: int
    arrival: Arrival
    context: tuple[Posted, ...] = ()
    files: tuple[Attachment, ...] = ()
    missing: tuple[str, ...] = ()


def files_of(message: Posted) -> tuple[RemoteFile, ...]:
    """Where a file cannot carry a mention, people reply to it with one."""
    return (*message.files, *(message.quoted.files if message.quoted else ()))


def admit_all(tx: Transaction, grant_id: ServiceGrantId, batch: Sequence[Prepared]) -> Posted | None:
    """Returns the last message whose sender now waits for an answer."""
    grant, awaited = grants.get(tx, grant_id), None
    for prepared in (each for each in batch if sources.take(tx, each.seq)):
        try:
            with tx.atomic():
                if isinstance(message := prepared.arrival, Posted):
                    grant = grants.rename(tx, grant, message.sender.name if grant.person_id else message.chat.name)
                    awaited = message if _admit_new(tx, grant, prepared, message) else awaited
                else:
                    _revise(tx, grant, prepared, message)
        except STORAGE_FAULTS:
            raise
        except Exception:
            # It would fail the same way for ever, and hold up everything behind it.
            logger.exception("A message from %s could not be admitted", grant.id)
    tx.emit(ChatAppsChanged(grant.slug))
    return awaited


def _admit_new(tx: Transaction, grant: ServiceGrant, prepared: Prepared, message: Posted) -> bool:
    if not (message.text.strip() or files_of(message)):
        return False
    addressed = is_addressed(message)
    channel_id = threads.ensure(tx, grant, threads.answering(message) if addressed else message.thread_id)
    for earlier in prepared.context:
        _add_context(tx, grant, channel_id, earlier)
    source = _place(tx, grant, prepared, message, channel_id, {})
    group_id = grant.group_id if grant.group_id and grants.is_in_group(tx, grant.slug, grant.group_id) else None
    is_own = addressed or not group_id or threads.is_followed(tx, grant, message.thread_id)
    wakes = is_own and _admit(tx, grant, source, channel_id)
    if group_id:
        copies.place(tx, grant, source, group_id, but_for=grant.slug if is_own else None)
    return addressed and wakes


def _revise(tx: Transaction, grant: ServiceGrant, prepared: Prepared, change: Edited | Recalled) -> None:
    """A revision takes the place of what the Bot has not yet answered. Otherwise it wakes nobody."""
    message_id = change.message_id if isinstance(change, Recalled) else change.message.message_id
    before = sources.latest_version(tx, grant, message_id)
    if isinstance(change, Edited) and (not before or (is_addressed(change.message) > is_addressed(before.message))):
        if before:
            _withdraw(tx, grant, before)
        _admit_new(tx, grant, prepared, change.message)
        return
    if not (before and before.channel_id):
        return
    if isinstance(change, Recalled):
        message = Posted(before.message.chat, message_id, before.message.sender, tx.now, _RECALLED)
    elif _is_unchanged(tx, before, _body(message := change.message)):
        return  # A link's preview, a new reply under it, or the platform's own transcript.
    standing = _withdraw(tx, grant, before)
    labels: dict[str, str] = {"recall_of" if isinstance(change, Recalled) else "edit_of": before.event_id}
    source = _place(tx, grant, prepared, message, before.channel_id, labels, before)
    if isinstance(change, Edited) and standing in ("unseen", "unanswered"):
        _admit(tx, grant, source, before.channel_id)
    elif standing in ("unanswered", "done"):
        _into_inbox(tx, grant, source, "group-ordinary", before.channel_id, Wake("silent"))
        admissions.release_one(tx, grant.slug, source.event_seq)
    copies.revise(tx, grant, before, source)


def _is_unchanged(db: Reader, before: Source, body: str) -> bool:
    return body == before.message.text or transcripts.was_sent_as(db, before.event_seq, body)


def _withdraw(tx: Transaction, grant: ServiceGrant, source: Source) -> str | None:
    """Takes a message back if the Bot has not seen it. Returns how far it had got."""
    sql = """
        SELECT CASE WHEN state IN ('deferred', 'pending') THEN iif(wakes OR state = 'deferred', 'unseen', 'done')
                    WHEN state = 'observed' AND wakes AND NOT answered THEN 'unanswered' ELSE 'done' END
        FROM admissions WHERE bot_slug = ? AND event_seq = ?"""
    standing: str | None = tx.value(sql, (grant.slug, source.event_seq))
    admissions.revoke(tx, grant.slug, source.event_seq)
    return standing


def _admit(tx: Transaction, grant: ServiceGrant, source: Source, channel_id: ChannelId) -> bool:
    """Says whether it wakes the Bot now."""
    message, policy = source.message, grants.policy_of(tx, grant)
    source_class: SourceClass = "group-ordinary"
    if is_addressed(message):
        source_class = "human-dm" if grant.is_owners_own else "outside-dm" if grant.person_id else "group-mention"
        wake = policies.effective(tx, grant.slug, source_class)
        threads.set_led_by_guest(tx, channel_id, source.from_guest)
        if message.opens_thread and not message.thread_id:
            _carry_over(tx, grant, channel_id)
    else:
        followed = threads.is_followed(tx, grant, message.thread_id)
        wake = Wake("immediate" if followed else policy.wake, policy.count, policy.interval_seconds)
        if source.from_guest:
            threads.set_led_by_guest(tx, channel_id, True)
    if wake.wake == "immediate" and not allowance.spend(tx, grant, source):
        wake = Wake("mentions")
        if is_addressed(message):
            route = Destination(grant.chat.id, threads.answering(message), message.message_id)
            notices.say_once_in_a_row(tx, grant, route, notices.TOO_OFTEN)
    _into_inbox(tx, grant, source, source_class, channel_id, wake)
    return wake.wake == "immediate"


def _into_inbox(
    tx: Transaction, grant: ServiceGrant, source: Source, source_class: SourceClass, channel_id: ChannelId, wake: Wake
) -> None:
    admitting.admit(
        tx,
        grant.slug,
        source.event_seq,
        source_class,
        channel_id,
        wake,
        from_human=grants.is_owner(tx, grant.identity, source.message.sender.id),
        has_guests=_has_guests(tx, grant, channel_id),
    )


def _carry_over(tx: Transaction, grant: ServiceGrant, channel_id: ChannelId) -> None:
    """The talk that led up to a mention is on the main timeline, and its answer is in a new thread."""
    main = threads.channel_id(grant, None)
    talk = f"state = 'deferred' AND bot_slug = ? AND {admissions.waits_in(['mention', 'digest'])}"
    if tx.value(f"SELECT 1 FROM {admissions.DEFERRED} WHERE {talk} AND among_guests", (grant.slug, main)):
        threads.note_guest(tx, channel_id)
    admissions.carry_over(tx, grant.slug, main, channel_id, has_guests=_has_guests(tx, grant, channel_id))


def _has_guests(db: Reader, grant: ServiceGrant, channel_id: ChannelId) -> bool:
    return grant.access == "guests" and threads.has_guests(db, channel_id)


def _add_context(tx: Transaction, grant: ServiceGrant, channel_id: ChannelId, message: Posted) -> None:
    is_own = message.sender.id == grant.identity.account.user_id
    if is_own or not (message.text.strip() or message.files) or controls.is_control(tx, grant, message):
        return
    known = sources.latest_version(tx, grant, message.message_id)
    if known and known.channel_id == channel_id:
        return
    if seq := sources.record(tx, grant, message.message_id, sources.CONTEXT, None):
        source = _place(tx, grant, Prepared(seq, message), message, channel_id, {"context": "earlier in this thread"})
        _into_inbox(tx, grant, source, "group-ordinary", channel_id, Wake("mentions"))


def _place(
    tx: Transaction,
    grant: ServiceGrant,
    prepared: Prepared,
    message: Posted,
    channel_id: ChannelId,
    labels: dict[str, str],
    revises: Source | None = None,
) -> Source:
    is_owner = grants.is_owner(tx, grant.identity, message.sender.id)
    name = defused(grants.tidy(message.sender.name)) or message.sender.id
    author = BridgedAuthor(grant.identity.platform, message.sender.id, name, grant.chat.name, is_owner)
    fetched = {each.name for each in prepared.files}
    facts = {
        "chat": grant.title,
        "readers": _READERS if is_addressed(message) and not grant.is_owners_own else "",
        "quoting": shorten(one_line(_quoted(tx, grant, message)), 1000),
        "remote_files": "; ".join(each.name for each in files_of(message) if each.name not in fetched),
        "written": message.at if tx.moment - datetime.fromisoformat(message.at) > _LATE else "",
        "missing": " ".join(prepared.missing),
    }
    sent = sending.send(
        tx,
        author,
        channel_id,
        _body(message),
        reply_to=revises.event_id if revises else None,
        attachments=[each.file_id for each in prepared.files],
        labels={name: value for name, value in facts.items() if value} | labels,
        admit=False,
    )
    from_guest = not is_owner and grant.access != "trusted"
    if grant.access == "guests" and (from_guest or _quotes_guest(tx, grant, message)):
        threads.note_guest(tx, channel_id)
    sources.link(tx, prepared.seq, message, sent.seq, channel_id, from_guest=from_guest)
    source = sources.find(tx, sent.message.id)
    assert source
    return source


def _body(message: Posted) -> str:
    """Defused here, so that it is harmless wherever a Bot later reads it."""
    files = ", ".join(file.name for file in files_of(message))
    return defused(shorten_middle(message.text if message.text.strip() else f"[{files or 'empty'}]", _LONGEST_BODY))


def _quotes_guest(db: Reader, grant: ServiceGrant, message: Posted) -> bool:
    """A quote whose sender is not known counts."""
    if not (quoted := message.quoted) or outbox.behind(db, grant, quoted.message_id):
        return False
    kept = sources.latest_version(db, grant, quoted.message_id)
    sender = kept.message.sender if kept else quoted.sender
    return not (sender and grants.is_owner(db, grant.identity, sender.id))


def _quoted(db: Reader, grant: ServiceGrant, message: Posted) -> str:
    """What it replies to: a quoted message, or the Bot's own at the head of its thread."""
    quoted = message.quoted
    if own := outbox.behind(db, grant, quoted.message_id if quoted else message.thread_id):
        return f"you: {outbox.text_of(db, own, 1000)}"
    if not quoted:
        return ""
    kept = sources.latest_version(db, grant, quoted.message_id)
    text = quoted.text or (kept.message.text if kept else "") or ("a file" if quoted.files else "(could not be read)")
    return f"{quoted.sender.name}: {text}" if quoted.sender and quoted.sender.name else text
