"""A Bot's Inbox as a person audits it: what arrived, how far it has got, and why any of it went unanswered."""

from typing import Literal

import msgspec

from botharness.bots.identity.store import Slug
from botharness.chat.messaging.admissions import SourceClass
from botharness.chat.messaging.records import AdmissionState, Author, ChannelId, EventId
from botharness.chat.messaging.source_events import decode_author
from botharness.core.clock import Timestamp
from botharness.core.records import Record
from botharness.core.text import shorten
from botharness.core.transaction import Reader
from botharness.engine.sessions.store import SessionId

View = Literal["all", "deferred", "pending", "observed", "handled", "not-notified"]

_LONGEST_EXCERPT = 300
_LONGEST_REASON = 2000


class Admission(Record, frozen=True):
    source_event_id: EventId
    source_class: SourceClass
    at: Timestamp
    author: Author
    excerpt: str
    state: AdmissionState
    #: The Bot has since spoken in the Channel that this came from.
    answered: bool
    #: Set if it is a message there.
    channel_id: ChannelId | None = None
    #: The Session that it is about.
    session_id: SessionId | None = None
    #: Why the Bot chose to say nothing, one reason a line.
    not_notified: str | None = None


class InboxPage(Record, frozen=True):
    #: Newest first.
    items: list[Admission]
    #: Set if there are older ones. Pass it as `cursor`.
    older_cursor: int | None = None


def page(db: Reader, slug: Slug, view: View, cursor: int, limit: int) -> InboxPage:
    condition = {"all": "true", "not-notified": "a.not_notified IS NOT NULL"}.get(view, "a.state = :view")
    # Left to itself SQLite takes the primary key, and reads all of a Bot's Inbox to find the little that is pending.
    index = {"all": "", "not-notified": "INDEXED BY admissions_unanswered"}.get(view, "INDEXED BY admissions_by_state")
    sql = f"""
        SELECT e.seq, e.id, a.source_class, e.at, e.author, substr(e.body, 1, {_LONGEST_EXCERPT + 1}), a.state,
            a.answered, (SELECT channel_id FROM placements WHERE event_seq = e.seq), e.labels, a.not_notified
        FROM admissions a {index} JOIN source_events e ON e.seq = a.event_seq
        WHERE a.bot_slug = :slug AND a.event_seq < :cursor AND {condition} ORDER BY a.event_seq DESC LIMIT :limit"""
    rows = db.rows(sql, {"slug": slug, "cursor": cursor, "view": view, "limit": limit + 1})
    items = [
        Admission(
            source_event_id=event_id,
            source_class=source_class,
            at=at,
            author=decode_author(author),
            excerpt=shorten(body, _LONGEST_EXCERPT),
            state=state,
            answered=bool(answered),
            channel_id=channel_id,
            session_id=msgspec.json.decode(labels or "{}").get("session_id"),
            not_notified=reasons and shorten(reasons, _LONGEST_REASON),
        )
        for _, event_id, source_class, at, author, body, state, answered, channel_id, labels, reasons in rows[:limit]
    ]
    return InboxPage(items, rows[limit - 1][0] if len(rows) > limit else None)
