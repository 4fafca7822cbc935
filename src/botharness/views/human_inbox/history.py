"""The actions that the Human has settled, read from where each answer is kept."""

from typing import Any

from botharness.agent.decisions.actions import Action
from botharness.core.text import shorten
from botharness.core.transaction import Reader
from botharness.views.human_inbox.items import Place, Wanted, place_at

_LONGEST = 300

#: Each gives the columns of `_action`, and has an index on `handled_at`.
_ANSWERS = (
    f"""SELECT 'card:' || e.id AS item, coalesce(e.card ->> 'kind', 'question'), s.owner AS slug,
            d.decided_at AS handled_at, substr(e.body, 1, {_LONGEST + 1}), d.channel_id AS channel, e.id, s.id, NULL,
            iif(d.outcome ->> 'stopped', 'stopped', d.outcome ->> 'status'), NULL
        FROM decisions d CROSS JOIN source_events e ON e.id = d.message_id CROSS JOIN sessions s ON s.id = d.session_id
    """,
    f"""SELECT 'ask:' || e.id AS item, iif(r.state = 'blocked', 'blocked', 'waiting'), s.owner AS slug,
            r.answered_at AS handled_at, substr(e.body, 1, {_LONGEST + 1}), NULL AS channel, NULL, s.id, e.id,
            'answered', substr(r.answer, 1, {_LONGEST + 1})
        FROM assignment_reports r CROSS JOIN source_events e ON e.id = r.report_id
        CROSS JOIN sessions s ON s.id = r.session_id""",
    """SELECT 'join:' || id AS item, 'join-request', bot_slug AS slug, decided_at AS handled_at, '',
            channel_id AS channel, NULL, NULL, id, state, NULL
        FROM group_requests WHERE kind = 'join' AND state IN ('accepted', 'declined') AND decided_by = 'human'""",
)


def handled(db: Reader, wanted: Wanted) -> list[Action]:
    """One past the limit, if there are more."""
    page = f"""
        handled_at {wanted.beyond}= :at AND (handled_at, item) {wanted.beyond} (:at, :id)
        AND slug = coalesce(:slug, slug) AND (:channel IS NULL OR :channel = coalesce(channel, 'dm-' || slug))
        ORDER BY handled_at {wanted.direction}, item {wanted.direction} LIMIT :limit + 1"""
    values = place_at(wanted)._asdict() | {"slug": wanted.slug, "channel": wanted.channel_id, "limit": wanted.limit}
    actions = (_action(row) for each in _ANSWERS for row in db.rows(f"SELECT * FROM ({each}) WHERE {page}", values))
    return sorted(actions, key=Place.of, reverse=wanted.newest_first)[: wanted.limit + 1]


def _action(row: Any) -> Action:
    item_id, kind, slug, at, text, channel_id, message_id, session_id, subject, outcome, answer = row
    summary, answer = shorten(text, _LONGEST), answer and shorten(answer, _LONGEST)
    return Action(item_id, kind, slug, at, summary, channel_id, message_id, session_id, None, subject, outcome, answer)
