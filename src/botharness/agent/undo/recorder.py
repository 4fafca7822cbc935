"""Works out which edits are a Bot's, and gathers those of a Turn into one change.

The kernel does not say who wrote a file. So a folder is compared before and after each call that may write to it, and
what differs belongs to the call that was running. What differs between calls is the Human's. A change is
`uncertain` if someone else may well have written during one of its calls, and then only the Human can undo it. One
edit is in doubt if there is a sign that it is not the Bot's own work, and then Undo leaves it alone.
"""

import asyncio
import logging
import os
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path

from botharness.agent.undo import changes, git_folders, telling
from botharness.agent.undo.authorship import Script
from botharness.agent.undo.calls import Call, Change
from botharness.agent.undo.keeper import FAULTS, Keeper
from botharness.agent.undo.mirror import MOST_PATHS, OnEdit
from botharness.agent.undo.records import ChangeId, Doubt
from botharness.agent.undo.versions import Edit, is_linked
from botharness.bots.access import grants
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import origins
from botharness.chat.messaging.records import ChannelId
from botharness.chat.messaging.sending import tell_human
from botharness.core.clock import Clock, timestamp
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.ids import new_id
from botharness.core.sentences import Sentence
from botharness.core.services import Lifecycle, Services
from botharness.core.tasks import Tasks
from botharness.core.transaction import Transaction
from botharness.engine.files.roots import Roots
from botharness.engine.files.scanning import is_within, outermost
from botharness.engine.files.sites import ShellText, WriteObserver
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.runner import Runner
from botharness.engine.sessions.store import Session, SessionId
from botharness.engine.sessions.turn import TurnOver

logger = logging.getLogger(__name__)

#: While a call runs, the store's file is touched this often. After a crash, its time tells which edits came later.
_HEARTBEAT_SECONDS = 0.5
#: A Bot that deletes this much may have been asked to free the disk.
_NOTABLE_BYTES = 2**28


class Recorder(WriteObserver, Lifecycle):
    def __init__(self, db: Database, events: Events, clock: Clock, keeper: Keeper, services: Services) -> None:
        self._db = db
        self._clock = clock
        self._keeper = keeper
        self._services = services
        self._turns: dict[SessionId, Change] = {}
        #: Oldest first.
        self._calls: list[Call] = []
        self._warned: set[tuple[Slug, str]] = set()
        self._tasks = Tasks()
        self._heartbeat: asyncio.TimerHandle | None = None
        self._recovery: asyncio.Task[None] | None = None
        events.subscribe(TurnOver, self._turn_over)

    async def start(self) -> None:
        if self._keeper.store.path.exists():
            self._recovery = self._tasks.spawn(self._recover())

    async def close(self) -> None:
        while self._tasks:
            await self._tasks.wait()

    async def recovered(self) -> None:
        if self._recovery:
            await asyncio.shield(self._recovery)

    @asynccontextmanager
    async def observing(
        self,
        session: Session,
        roots: Roots,
        target: Callable[[], Path] | None,
        shell: ShellText | None,
        *,
        is_job: bool,
    ) -> AsyncIterator[list[str]]:
        paths = self._folders(session, roots)
        if paths and target:
            paths = await asyncio.to_thread(_exact_paths, target, paths)
        if not paths:
            yield []
            return
        change = Change(ChangeId(new_id()), session, is_job)
        change = change if is_job else self._turns.setdefault(session.root_id, change)
        change.running += paths
        # A task of its own does the recording, so that stopping the call cannot cut that short.
        ready, ended = asyncio.Event(), asyncio.Event()
        call = Call(change, paths, bool(target), Script(shell.text, shell.folder, paths) if shell else None)
        recording = self._tasks.spawn(self._record(call, ready, ended))
        try:
            await ready.wait()
            yield call.notes
        finally:
            ended.set()
            if ready.is_set():
                await asyncio.shield(recording)

    def on_edit(self) -> OnEdit:
        """Gives each edit to the latest call that may have made it, and to a job only if there is no other."""
        calls = sorted(self._calls, key=lambda call: (call.is_exact, not call.change.is_job))

        def assign(tx: Transaction, edit: Edit, _ctime: int) -> None:
            if able := [call for call in calls if any(is_within(edit.path, path) for path in call.paths)]:
                writers = [call for call in able if call.may_write(edit)]
                call = (writers or able)[-1]
                is_shared = not call.is_exact and any(other.change is not call.change for other in able)
                uncertain = call.change.is_job or is_shared or call.may_share(edit)
                doubt: Doubt | None = "moved-in" if call.has_moved_in(edit) else None
                if edit.is_repository:
                    # New commits may be a person's, but what was only taken away is safe to put back.
                    if (uncertain or not writers) and git_folders.has_new_objects(tx, edit):
                        doubt = "saved-meanwhile"
                elif not writers:
                    doubt = "saved-meanwhile"
                changes.add(tx, call.change.id, edit, uncertain=uncertain, doubt=doubt)
                call.replaced[edit.path] = edit.before
                call.change.has_edits = True

        return assign

    def end_change(self, change_id: ChangeId) -> None:
        """What its Turn does from now on is another change."""
        for change in [each for each in self._turns.values() if each.id == change_id]:
            self._end(change)

    def _folders(self, session: Session, roots: Roots) -> list[str]:
        held = [Path(grant.path) for grant in self._db.read(grants.active, Slug(session.owner)) if grant.writable]
        reached = (path for path in held if any(root.writable and path.is_relative_to(root.path) for root in roots.all))
        return outermost({str(path) for path in reached})

    async def _record(self, call: Call, ready: asyncio.Event, ended: asyncio.Event) -> None:
        change, keeper = call.change, self._keeper
        keeper.in_use += call.paths
        try:
            await self.recovered()
            async with AsyncExitStack() as lock:
                await lock.enter_async_context(keeper.locks.hold(call.paths))
                await asyncio.to_thread(self._before, call, self.on_edit(), [*change.running])
                call.started = time.monotonic()
                self._calls.append(call)
                self._beat()
                ready.set()
                if call.is_exact:
                    await ended.wait()
                else:
                    keeper.mirror.busy += call.paths
                    await lock.aclose()
                    await ended.wait()
                    for path in call.paths:
                        keeper.mirror.busy.remove(path)
                    await lock.enter_async_context(keeper.locks.hold(call.paths))
                on_edit = self.on_edit()
                self._calls.remove(call)
                await asyncio.to_thread(self._compare, call, on_edit)
        except FAULTS as error:  # The Bot can still work, and may be the one to free the disk.
            logger.warning("A change was not recorded: %s", error)
            self._warn(change, Sentence("Changes to your folders cannot be undone for now: {cause}", cause=str(error)))
            call.notes.append("[This was not recorded, so it cannot be undone.]")
        finally:
            ready.set()
            for path in call.paths:
                keeper.in_use.remove(path)
                change.running.remove(path)
        with suppress(*FAULTS, Refusal):
            await self._after(call)

    def _before(self, call: Call, on_edit: OnEdit, running: list[str]) -> None:
        self._compare(call, on_edit)
        change = call.change
        with self._keeper.store.transaction() as tx:
            changes.begin(tx, change.id, Slug(change.session.owner), timestamp(self._clock.now()), is_job=change.is_job)
            changes.set_running(tx, change.id, running)

    def _compare(self, call: Call, on_edit: OnEdit) -> None:
        if call.is_exact:
            self._keeper.mirror.look_at(call.paths, on_edit)
        else:
            for folder in call.paths:
                self._keeper.mirror.catch_up(folder, on_edit)

    async def _after(self, call: Call) -> None:
        change, keeper = call.change, self._keeper
        for folder in keeper.mirror.too_large.intersection(call.paths):
            self._warn(
                change,
                Sentence(
                    "{path} has over {limit} files and folders, so changes to some of them cannot be undone.",
                    path=folder,
                    limit=MOST_PATHS,
                ),
            )
        try:
            await keeper.run(changes.set_running, change.id, [*change.running])
            if change.has_edits and not (change.channel_id or change.is_job):
                change.channel_id = await self._db.write(origins.channel_of, change.session)
                await keeper.run(changes.set_channel, change.id, change.channel_id)
            await keeper.keep_in_bounds()
            if call.replaced:
                await keeper.run(self._sum_up, call)
        finally:
            # An approved call may run with no Turn open.
            if (
                change.is_over
                or change.is_job
                or self._db.read(sessions.progress, change.session.root_id).state == "idle"
            ):
                self._end(change)

    def _sum_up(self, tx: Transaction, call: Call) -> None:
        changes.clear_doubts(tx, call.change.id, call.renamed)
        if lost := [path for path in changes.lost(tx, call.change.id) if path in call.replaced]:
            call.notes.append(telling.not_kept(lost))
        linked = {each.digest for each in call.replaced.values() if each.digest and is_linked(each.digest)}
        if (size := self._keeper.store.links.held_bytes(linked)) >= _NOTABLE_BYTES:
            call.notes.append(telling.still_on_disk(size))

    def _turn_over(self, event: TurnOver) -> None:
        if change := self._turns.get(event.session.id):
            self._end(change)

    def _end(self, change: Change) -> None:
        change.is_over = True
        if self._turns.get(change.session.root_id) is change:
            del self._turns[change.session.root_id]
        if not change.running:
            shown = ExitStack()
            if change.has_edits:  # So that a Bot is not idle until its row is there.
                shown.enter_context(self._services[Runner].working_aside(change.session, "write"))
            finishing = self._tasks.spawn(self._finish(change.id, Slug(change.session.owner), change.channel_id))
            finishing.add_done_callback(lambda _: shown.close())

    async def _finish(self, change_id: ChangeId, slug: Slug, channel_id: ChannelId | None) -> None:
        with suppress(*FAULTS, Refusal):  # The next start tries again.
            if count := await self._keeper.run(changes.file_count, change_id):
                self._keeper.owners.add(slug)
                lost = len(await self._keeper.run(changes.lost, change_id))
                await self._db.write(telling.show, slug, channel_id, change_id, count, lost)
            await self._keeper.run(changes.finish, change_id)

    async def _recover(self) -> None:
        keeper = self._keeper

        def assign(change_id: ChangeId, tx: Transaction, edit: Edit, ctime: int) -> None:
            if ctime <= alive_until:
                has_commits = edit.is_repository and git_folders.has_new_objects(tx, edit)
                changes.add(tx, change_id, edit, uncertain=True, doubt="saved-meanwhile" if has_commits else None)

        try:
            alive_until = keeper.store.path.stat().st_mtime_ns + int(_HEARTBEAT_SECONDS * 1e9)
            for change in await keeper.run(changes.unfinished):
                for path in change.running:
                    await keeper.alone([path], partial(keeper.mirror.look_at, [path], partial(assign, change.id)))
                await self._finish(change.id, change.slug, change.channel_id)
            await keeper.prune()
            await keeper.keep_in_bounds()
        except FAULTS as error:
            logger.warning("The undo store cannot be read: %s", error)

    def _beat(self) -> None:
        if self._heartbeat:
            self._heartbeat.cancel()
        if self._calls:
            with suppress(OSError):
                os.utime(self._keeper.store.path)
            self._heartbeat = asyncio.get_running_loop().call_later(_HEARTBEAT_SECONDS, self._beat)

    def _warn(self, change: Change, sentence: str) -> None:
        if (key := (Slug(change.session.owner), sentence)) not in self._warned:
            self._warned.add(key)
            self._tasks.spawn(self._db.write(tell_human, *key))


def _exact_paths(target: Callable[[], Path], folders: Sequence[str]) -> list[str]:
    """The file, or the first folder that will be made for it. None if it is in no Grant, or in Git's own files."""
    path = target()
    if ".git" in path.parts or not any(path.is_relative_to(folder) for folder in folders):
        return []
    while not os.path.lexists(path.parent):
        path = path.parent
    return [str(path)]
