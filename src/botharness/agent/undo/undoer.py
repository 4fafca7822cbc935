"""Undoes a change, or does it again."""

import os
from collections.abc import Collection
from functools import partial

from botharness.agent.undo import changes, git_settings, reverting, telling
from botharness.agent.undo.keeper import Keeper
from botharness.agent.undo.recorder import Recorder
from botharness.agent.undo.records import ChangeId, FolderChangesChanged, LeftFile, Reverted
from botharness.bots.access import grants
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.events import Events
from botharness.core.profile import Profile
from botharness.core.sentences import encodable
from botharness.engine.files.scanning import is_within


class Undoer:
    def __init__(self, db: Database, events: Events, profile: Profile, keeper: Keeper, recorder: Recorder) -> None:
        self._db = db
        self._events = events
        self._profile = profile
        self._keeper = keeper
        self._recorder = recorder

    async def undo(
        self,
        slug: Slug,
        change_id: ChangeId | None = None,
        number: int | None = None,
        *,
        redo: bool = False,
        by_bot: bool = False,
    ) -> Reverted:
        """Without an id, the Bot's latest change that is not undone. A Bot needs its Grants still to be writable."""
        self._db.read(bots.get, slug)
        await self._recorder.recovered()
        if number is not None and change_id is None:
            raise InvalidInput("A file's number needs the id of its change.")
        chosen = await self._keeper.run(changes.latest, slug) if change_id is None else change_id
        change = await self._keeper.run(changes.get, slug, chosen)
        if change.uncertain and change_id is None:
            raise Refusal(
                "uncertain-change",
                "The latest change may include a person's own edits, so nothing was undone. "
                "Its row in the conversation has the diff and Undo. Its id is {id}.",
                id=change.id,
            )
        if number is None:
            paths = [edit.path for edit in await self._keeper.run(changes.edits, change.id)]
        else:
            paths = [(await self._keeper.run(changes.edit, change.id, number)).path]
        if by_bot:
            self._require_writable(slug, paths)
        self._recorder.end_change(change.id)
        common = [os.path.commonpath(paths).rstrip("/")] if paths else []
        granted = self._db.read(grants.writable_paths)
        revert = partial(self._revert, change.id, set(paths), granted, redo, number is None)
        reverted = await self._keeper.alone(common, revert)
        await self._keeper.keep_in_bounds()
        self._events.publish(FolderChangesChanged(slug))
        if not by_bot:
            await self._db.write(telling.tell_bot, slug, reverted, redo=redo)
        return reverted

    def _revert(
        self, change_id: ChangeId, paths: set[str], granted: Collection[str], redo: bool, is_whole: bool
    ) -> Reverted:
        store, mirror = self._keeper.store, self._keeper.mirror
        with store.transaction() as tx:
            edits = [edit.reversed() if redo else edit for edit in changes.edits(tx, change_id) if edit.path in paths]
            doubts = changes.doubts(tx, change_id) if is_whole and not redo else {}
        now = mirror.look_at(paths, self._recorder.on_edit())
        with git_settings.guarded(store, self._profile.home, granted, paths) as set_aside:
            restored, left = reverting.revert(store, edits, now, doubts)
        mirror.look_at(paths, None)  # Or a running command would be taken to have done this.
        left += [LeftFile(encodable(path), "git-setting") for path in set_aside]
        restored = [path for path in restored if path not in set_aside]
        if is_whole:
            with store.transaction() as tx:
                has_grown = any(edit.path not in paths for edit in changes.edits(tx, change_id))
                changes.set_undone(tx, change_id, not (redo or has_grown))
        return Reverted(change_id, restored, left)

    def _require_writable(self, slug: Slug, paths: list[str]) -> None:
        folders = [grant.path for grant in self._db.read(grants.active, slug) if grant.writable]
        for path in paths:
            if not any(is_within(path, folder) for folder in folders):
                raise Refusal(
                    "read-only", "You may no longer change {path}. The Human can press Undo.", path=encodable(path)
                )
