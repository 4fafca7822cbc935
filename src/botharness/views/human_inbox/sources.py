"""The actions that come from cards, Assignments, Groups, spend caps and restores."""

from botharness.agent.assignments import store as assignments
from botharness.agent.decisions.actions import Action, ActionSource
from botharness.agent.usage import caps
from botharness.agent.usage.days import day_of
from botharness.core.clock import Clock
from botharness.core.sentences import Sentence
from botharness.core.text import shorten
from botharness.core.transaction import Reader

_LONGEST_ASK = 2000

_LAST_LOGGED = "(SELECT max(seq) FROM session_events WHERE session_id = b.orchestrator_id)"
_LAST_ACTIVE = f"coalesce((SELECT at FROM session_events WHERE seq = {_LAST_LOGGED}), b.created_at)"


class Cards(ActionSource):
    def waiting(self, db: Reader) -> list[Action]:
        sql = """
            SELECT e.id, e.card ->> 'kind', s.owner, e.at, substr(e.body, 1, 301), d.channel_id, s.id
            FROM decisions d JOIN source_events e ON e.id = d.message_id JOIN sessions s ON s.id = d.session_id
            WHERE d.state = 'pending' AND e.card IS NOT NULL"""
        return [
            Action(f"card:{message_id}", kind, slug, at, shorten(body, 300), channel_id, message_id, session_id)
            for message_id, kind, slug, at, body, channel_id, session_id in db.rows(sql)
        ]


class Asks(ActionSource):
    """An ask that is neither of these two is for the Orchestrator alone."""

    def waiting(self, db: Reader) -> list[Action]:
        return [
            Action(
                id=f"ask:{ask.id}",
                kind="blocked" if ask.state == "blocked" else "waiting",
                slug=each.slug,
                at=ask.at,
                summary=shorten(ask.summary, _LONGEST_ASK),
                session_id=each.session_id,
                subject=ask.id,
            )
            for each in assignments.asking(db)
            if (ask := each.open_ask) and ask.state in ("blocked", "waiting-human")
        ]


class JoinRequests(ActionSource):
    holds_up = False

    def waiting(self, db: Reader) -> list[Action]:
        sql = """
            SELECT r.id, r.bot_slug, r.created_at, c.id, c.name
            FROM group_requests r JOIN channels c ON c.id = r.channel_id
            WHERE r.kind = 'join' AND r.state = 'pending'"""
        return [
            Action(
                f"join:{request}",
                "join-request",
                slug,
                at,
                Sentence("It asks to join {name}.", name=name),
                channel_id,
                subject=request,
            )
            for request, slug, at, channel_id, name in db.rows(sql)
        ]


class SpentCaps(ActionSource):
    def __init__(self, clock: Clock) -> None:
        self._clock = clock

    def waiting(self, db: Reader) -> list[Action]:
        today = day_of(db, self._clock.now()).isoformat()
        sql = f"""
            SELECT b.slug, {_LAST_ACTIVE}
            FROM spend_caps c JOIN bots b ON b.slug = c.bot_slug WHERE c.reached_on = ?"""
        summary = Sentence("It has reached its daily spend cap. It continues at midnight, or when you raise the cap.")
        return [
            Action(f"cap:{slug}:{today}:{cap.dollars}", "repair", slug, at, summary, code="spend-cap")
            for slug, at in db.rows(sql, (today,))
            if (cap := caps.get(db, slug))
        ]


class RestoredBots(ActionSource):
    def waiting(self, db: Reader) -> list[Action]:
        sql = f"SELECT slug, {_LAST_LOGGED}, {_LAST_ACTIVE} FROM bots b WHERE standing = 'cold'"
        summary = Sentence("It was restored from a backup, and does nothing until you activate it.")
        return [
            Action(f"restored:{slug}:{seq}", "repair", slug, at, summary, code="restored")
            for slug, seq, at in db.rows(sql)
        ]
