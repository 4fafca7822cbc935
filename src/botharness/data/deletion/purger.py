"""Previews a purge, and runs one while the Bots that it touches are held still."""

import asyncio
from collections.abc import Sequence

from botharness.agent.assignments import store as assignments
from botharness.agent.undo.keeper import Keeper
from botharness.bots.identity import lifecycle
from botharness.bots.identity import store as bots
from botharness.bots.identity.closer import Closer
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import admissions, erasing
from botharness.core.database import Database
from botharness.core.events import Events
from botharness.core.profile import Profile
from botharness.core.services import Services
from botharness.core.text import one_line, shorten
from botharness.core.transaction import Reader, Transaction
from botharness.data.deletion import copies, purge, stopping
from botharness.data.deletion.eraser import Eraser, old_databases
from botharness.data.deletion.logs import Cut
from botharness.data.deletion.phrases import Finder
from botharness.data.deletion.purge import Plan
from botharness.data.deletion.reports import Copy, LogCut, Named, PurgeReport, Quotation, QuotedIn
from botharness.engine.files.temp import TempFolders
from botharness.engine.sessions.hooks import Hold, PinnedContext
from botharness.engine.sessions.runner import Runner
from botharness.engine.sessions.store import Session, Woken
from botharness.im import owner as chat_apps

_MOST_QUOTES = 100


class Purger(Hold):
    def __init__(self, db: Database, events: Events, profile: Profile, eraser: Eraser, services: Services) -> None:
        self._db = db
        self._events = events
        self._profile = profile
        self._eraser = eraser
        self._services = services
        self._held: set[str] = set()

    def holds(self, db: Reader, session: Session) -> bool:
        return session.owner in self._held

    async def report(self, plan: Plan) -> PurgeReport:
        changes = {slug: await self._services[Keeper].count_since(slug, plan.since) for slug in plan.cuts}
        return await self._db.read_on_thread(self._report, plan, set(self._services[Runner].statuses()), changes)

    async def run(self, plan: Plan) -> None:
        await self._eraser.run(lambda: self._run(plan))

    async def _run(self, plan: Plan) -> None:
        readers = [self._db.read(bots.get, slug) for slug in plan.cuts]
        self._held = set(plan.cuts)
        try:
            await self._db.write(_stop, list(plan.cuts))
            for slug in plan.cuts:
                await self._services[Closer].bring_to_rest(slug)
            finder = await asyncio.to_thread(Finder, plan.masked)
            await self._services[Keeper].erase(plan.cuts, plan.since, finder.is_in if finder else None)
            keepers = self._services[list[PinnedContext]]
            temp = [self._services[TempFolders].of(Session(bot.orchestrator_id, bot.slug, "")) for bot in readers]
            await purge.carry_out(self._db, self._eraser, self._profile, plan, finder, keepers, temp)
            await self._eraser.remove_files()
        finally:
            self._held = set()
            for bot in readers:
                self._events.publish(Woken(bot.orchestrator_id))

    def _report(self, db: Reader, plan: Plan, working: set[str], changes: dict[Slug, int]) -> PurgeReport:
        going = erasing.files_of(db, plan.seqs, shared=False)
        readers = [Named(slug, bots.get(db, slug).identity.display_name) for slug in plan.cuts]
        quotes = [
            Quotation(
                phrase,
                [
                    QuotedIn(table, names.total(), sorted(filter(None, names)))
                    for table, names in sorted(places.items())
                ],
                phrase in plan.masked,
            )
            for phrase, places in sorted(plan.places.items(), key=lambda item: (item[0] in plan.masked, item[0]))
        ]
        return PurgeReport(
            token=plan.token,
            messages=len(plan.seqs),
            attachments=list(going.values()),
            since=plan.since,
            logs=[_loss_to(db, bot, plan.cuts[bot.slug], bot.slug in working, changes[bot.slug]) for bot in readers],
            quotes=quotes[:_MOST_QUOTES],
            quote_count=len(quotes),
            old_databases=[path.name for path in old_databases(self._profile)],
            copies=[
                *copies.that_stay(self._profile, Finder(plan.masked | plan.places.keys()), going),
                *(copy for bot in readers for copy in copies.remote_of(self._profile.memory(bot.slug))),
                *(Copy("attachment", name) for name in erasing.files_of(db, plan.seqs, shared=True).values()),
                *(Copy("record", table) for table in sorted(plan.fixed_in)),
                *(Copy("own-words", bot.display_name) for bot in readers if plan.cuts[bot.slug]),
                *(Copy("chat-app", chat) for chat in chat_apps.chats_holding(db, plan.seqs)),
                Copy("model-provider"),
                Copy("backups"),
            ],
        )


def _loss_to(db: Reader, bot: Named, cuts: list[Cut], is_working: bool, changes: int) -> LogCut:
    purposes = [shorten(one_line(each.purpose), 80) for each in assignments.still_open(db, bot.slug)]
    cards = len(stopping.open_cards(db, bot.slug))
    return LogCut(bot, len(cuts), sum(cut.entries for cut in cuts), is_working, purposes, cards, changes)


def _stop(tx: Transaction, slugs: Sequence[Slug]) -> None:
    for slug in slugs:
        # A stopped Turn settles what it has read, and this one is about to be forgotten as well.
        admissions.show_again(tx, slug)
        stopping.stop_work(tx, slug)
        lifecycle.stop_tree(tx, slug)
