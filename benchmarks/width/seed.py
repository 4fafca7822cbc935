"""Builds the Profiles, and keeps each until the schema or the date changes.

All have a year of history, none of it read. The Bot `Atlas` and the Group `Everyone` each have a tenth of the
messages, and Atlas a fifth of the Assignments, so that calls about them meet the worst case.
"""

import asyncio
import hashlib
import random
import shutil
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from types import SimpleNamespace
from typing import NamedTuple

from benchmarks.width.words import phrase
from botharness.agent.assignments import commands, notifications
from botharness.agent.assignments import store as assignments
from botharness.agent.recall.words import scope_word, spaced
from botharness.app.host import MIGRATIONS, run_offline
from botharness.chat.messaging import channels, sending
from botharness.chat.messaging.cards import Question, QuestionCard
from botharness.chat.messaging.records import HUMAN, BotAuthor, Mention
from botharness.core.clock import timestamp
from botharness.core.profile import Profile
from botharness.core.records import to_json
from botharness.engine.sessions import log
from botharness.engine.sessions import store as sessions
from botharness.testing import Chat, ManualClock, ScriptedModel, call, running_host, send, sleep

DAYS = 365
#: A Session's log has a new Prompt this often, as compaction would leave it.
_TURNS_PER_PROMPT = 100


class Size(NamedTuple):
    bots: int
    groups: int
    messages: int
    assignments: int
    turns: int


SIZES = {
    "small": Size(5, 2, 1000, 10, 40),
    "medium": Size(100, 20, 300_000, 3000, 12_000),
    "large": Size(1000, 100, 1_000_000, 10_000, 40_000),
}


def stamp():
    schema = "".join(step.change for step in MIGRATIONS if isinstance(step.change, str))
    return f"{date.today()} {hashlib.sha256(schema.encode()).hexdigest()}"


def seeded(cache, name):
    """The cached Profile. Run a Host on a copy."""
    home, mark = cache / name, cache / f"{name}.stamp"
    if not mark.exists() or mark.read_text() != stamp():
        print(f"Seeding the {name} Profile in {home}", flush=True)
        mark.unlink(missing_ok=True)
        shutil.rmtree(home, ignore_errors=True)
        rng = random.Random(2)
        rooms = _open_rooms(home, SIZES[name], rng)
        asyncio.run(run_offline(Profile(home), lambda tx: _Year(tx, SIZES[name], rooms, rng).live()))
        mark.write_text(stamp())
    return home


def _open_rooms(home, size, rng):
    """Each Channel's members, with Atlas's DM and `Everyone` first. Atlas takes the Turn that others copy."""

    def script(request):
        if request.is_assignment:
            return call("report_to_orchestrator", state="completed", summary="Done.")
        return call("create_assignment", purpose="Look.") + send("On it.") if "Begin." in request.input else sleep()

    clock = ManualClock(datetime.now(UTC) - timedelta(days=DAYS))
    with ScriptedModel(script) as model, running_host(home, model.environment, clock=clock) as host:
        chats = [Chat(host, f"Bot {number}" if number else "Atlas") for number in range(size.bots)]
        chats[0].ask("Begin.")
        slugs = [chat.slug for chat in chats]
        teams = {"Everyone": slugs[:5]} | {f"Group {n}": rng.sample(slugs, 5) for n in range(1, size.groups)}
        groups = [(host.call("channelCreate", name=n, members=m)["channel"]["id"], m) for n, m in teams.items()]
    dms = [(chat.channel_id, [chat.slug]) for chat in chats]
    return [dms[0], groups[0], *dms[1:], *groups[1:]]


class _Year:
    """Plain messages go in as rows, for speed. All else goes through the product's own commands."""

    def __init__(self, tx, size, rooms, rng):
        self.tx, self.size, self.rooms, self.rng = tx, size, rooms, rng
        self.orchestrators = dict(tx.rows("SELECT slug, orchestrator_id FROM bots ORDER BY rowid"))
        self.slugs = list(self.orchestrators)
        self.turns = Counter()
        self.prompt, *self.turn = self._first_turn(self.orchestrators[self.slugs[0]])
        self.assignment_turn = self._first_turn(tx.value("SELECT session_id FROM assignments"))

    def live(self):
        tx, size, now = self.tx, self.size, datetime.now(UTC)
        tx.execute("PRAGMA cache_size = -1000000")
        for day in range(DAYS):

            def share(total, day=day):
                return total * (day + 1) // DAYS - total * day // DAYS

            moment = now - timedelta(days=DAYS - 1 - day)
            tx.now = timestamp(moment)
            marked = share(size.messages // 100)
            self._talk(share(size.messages) - 2 * marked)
            for _ in range(marked):
                self._mention()
                self._question()
            for _ in range(share(size.assignments)):
                self._assignment(self._bot(0.2))
            for _ in range(share(size.turns)):
                self._turn(self._bot(0.25))
            self._spend(moment.astimezone().date())
            tx.events.clear()
        tx.execute("UPDATE admissions SET state = 'handled', waits_for = NULL, due_at = NULL WHERE state != 'handled'")

    def _bot(self, chance_of_atlas):
        return self.slugs[0] if self.rng.random() < chance_of_atlas else self.rng.choice(self.slugs)

    def _room(self):
        return self.rooms[int(chance * 10)] if (chance := self.rng.random()) < 0.2 else self.rng.choice(self.rooms)

    def _text(self):
        return phrase(self.rng, self.rng.randint(3, 40))

    def _talk(self, count):
        tx, rng = self.tx, self.rng
        heads = {row[0]: row[1:] for row in tx.rows("SELECT id, revision, tally, last_seq FROM channels")}
        first = tx.value("SELECT max(seq) + 1 FROM source_events")
        rows = []
        for seq in range(first, first + count):
            channel_id, members = self._room()
            author, body = HUMAN if rng.random() < 0.3 else BotAuthor(rng.choice(members)), self._text()
            revision, tally, _ = heads[channel_id]
            revision, tally, _ = heads[channel_id] = revision + 1, tally + (author != HUMAN), seq
            event_id, scope = f"{rng.getrandbits(64):016x}", scope_word(channel_id)
            rows.append((seq, event_id, to_json(author), body, channel_id, revision, tally, scope, spaced(body)))
        for sql in (
            "source_events (seq, id, author, body, at) SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, :at",
            "placements SELECT value ->> 4, value ->> 5, value ->> 0, value ->> 6",
            "message_index (rowid, scope, words) SELECT value ->> 0, value ->> 7, value ->> 8",
        ):
            tx.execute(f"INSERT INTO {sql} FROM json_each(:rows)", {"rows": to_json(rows), "at": tx.now})
        for channel_id in {row[4] for row in rows}:
            sql = "UPDATE channels SET revision = ?, tally = ?, last_seq = ? WHERE id = ?"
            tx.execute(sql, (*heads[channel_id], channel_id))
        sql = """
            INSERT INTO admissions (bot_slug, event_seq, source_class, wakes, channel_id, state)
            SELECT bot_slug, seq, iif(channel_id GLOB 'dm-*', 'human-dm', 'group-ordinary'), 1, channel_id, 'handled'
            FROM source_events CROSS JOIN placements ON event_seq = seq CROSS JOIN channel_members USING (channel_id)
            WHERE seq >= ? AND author ->> 'slug' IS NOT bot_slug"""
        tx.execute(sql, (first,))

    def _mention(self):
        channel_id, members = self.rng.choice([self.rooms[1], self.rng.choice(self.rooms[-self.size.groups + 1 :])])
        author, mention = BotAuthor(self.rng.choice(members)), Mention(label="Human", start=0, end=6, human_id="human")
        sending.send(self.tx, author, channel_id, f"@Human {self._text()}", mentions=[mention], admit=False)

    def _question(self):
        slug, body = self._bot(0.1), self._text()
        channel_id, session_id = channels.dm_id(slug), self.orchestrators[slug]
        card = QuestionCard(session_id, [Question("q1", body, [], False)])
        message = sending.send(self.tx, BotAuthor(slug), channel_id, body, card=card).message
        sql = """
            INSERT INTO decisions (message_id, channel_id, session_id, state, fingerprint, outcome, decided_at, call)
            VALUES (?, ?, ?, 'closed', '', '{"status":"answered"}', ?, '{}')"""
        self.tx.execute(sql, (message.id, channel_id, session_id, self.tx.now))

    def _assignment(self, slug):
        tx = self.tx
        no_plan = SimpleNamespace(assign=lambda *_: None)
        session_id = commands.create(
            tx, no_plan, slug, self._text(), grant_id=None, key=None, after=[], model=None, effort=None
        )
        tx.execute("DELETE FROM session_inputs WHERE session_id = ?", (session_id,))
        self._log(session_id, self.assignment_turn)
        notifications.report(tx, assignments.get(tx, slug, session_id), "completed", self._text(), False)
        commands.end_turn(tx, assignments.get(tx, slug, session_id), log.TurnEnded("done"))

    def _turn(self, slug):
        opening = [] if self.turns[slug] % _TURNS_PER_PROMPT else [self.prompt]
        self._log(self.orchestrators[slug], opening + self.turn)
        self.turns[slug] += 1

    def _log(self, session_id, events):
        session = sessions.get(self.tx, session_id)
        for event in events:
            log.append(self.tx, session, "", log.Input(self._text()) if isinstance(event, log.Input) else event)

    def _first_turn(self, session_id):
        events = log.since_latest_prompt(self.tx, session_id, "")
        return events[: [type(event) for event in events].index(log.TurnEnded) + 1]

    def _spend(self, day):
        sql = """
            INSERT OR IGNORE INTO usage_days
                (bot_slug, day, role, provider, model, requests, failed, unreported, unpriced, input, output)
            SELECT slug, ?, ?, 'compatible', 'scripted', 20, 0, 0, 20, 90000, 4000 FROM bots"""
        for role in ("orchestrator", "assignment"):
            self.tx.execute(sql, (str(day), role))
