"""A Bot's rule for each Source class, with how many of its messages have lately called for a Turn."""

from datetime import timedelta

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import policies
from botharness.chat.messaging.policies import Editable, Policy, When
from botharness.core.clock import Clock, timestamp
from botharness.core.records import Record
from botharness.core.transaction import Reader

_MOST_COUNTED = 2000


class Source(Record, frozen=True):
    source_class: Editable
    policy: Policy
    #: What `wake` may be set to.
    wakes: list[When]
    has_delivery: bool
    #: Waking Admissions in the last seven days, among the Bot's latest 2,000. One Turn may take several.
    recent_wakes: int


class Sources(Record, frozen=True):
    sources: list[Source]


def of_bot(db: Reader, clock: Clock, slug: Slug) -> Sources:
    sql = """
        SELECT source_class, count(*)
        FROM (SELECT * FROM admissions WHERE bot_slug = ? ORDER BY event_seq DESC LIMIT ?)
        JOIN source_events ON seq = event_seq WHERE wakes AND at >= ? GROUP BY source_class"""
    since = timestamp(clock.now() - timedelta(days=7))
    counts = dict(db.rows(sql, (bots.get(db, slug).slug, _MOST_COUNTED, since)))
    return Sources(
        [
            Source(
                source_class=source_class,
                policy=policies.describe(db, slug, source_class),
                wakes=list(choices),
                has_delivery=source_class in policies.WITH_DELIVERY,
                recent_wakes=counts.get(source_class, 0),
            )
            for source_class, choices in policies.CHOICES.items()
        ]
    )
