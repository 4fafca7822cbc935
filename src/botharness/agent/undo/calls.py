"""The calls that are being recorded, and what each can tell about an edit."""

import time

import msgspec

from botharness.agent.undo import authorship
from botharness.agent.undo.authorship import Script
from botharness.agent.undo.records import ChangeId
from botharness.agent.undo.versions import ABSENT, Edit, Version, is_linked
from botharness.chat.messaging.records import ChannelId
from botharness.engine.sessions.store import Session

#: A person who has waited this long for a command may have gone back to their editor.
_LONG_COMMAND_SECONDS = 10


class Change(msgspec.Struct, eq=False):
    id: ChangeId
    session: Session
    is_job: bool
    #: What its calls are changing now.
    running: list[str] = []
    has_edits: bool = False
    channel_id: ChannelId | None = None
    is_over: bool = False
    #: By the clock of file times. What is older was not made by its calls.
    began: float = msgspec.field(default_factory=time.time)


class Call(msgspec.Struct, eq=False):
    change: Change
    paths: list[str]
    #: It names the one path that it writes, and has that to itself. A command may write anywhere in its folders.
    is_exact: bool
    script: Script | None
    started: float = 0
    #: What was at each path that it changed.
    replaced: dict[str, Version] = {}
    #: Files that came to their paths by a rename.
    renamed: set[str] = set()
    #: For its result.
    notes: list[str] = []

    def may_share(self, edit: Edit) -> bool:
        """Whether undoing the edit could take away a person's work, which putting back a deleted file cannot."""
        is_long = time.monotonic() - self.started > _LONG_COMMAND_SECONDS
        return is_long and not self.is_exact and edit.after != ABSENT

    def may_write(self, edit: Edit) -> bool:
        return self.script is None or self.script.may_write(edit.path)

    def has_moved_in(self, edit: Edit) -> bool:
        """A move between two mounts, as in a sandbox, makes a new file with the old one's time."""
        if self.is_exact or edit.after == ABSENT or edit.is_bare_folder:
            return False
        is_new_file = edit.before.inode != edit.after.inode
        if is_new_file and authorship.was_renamed_here(edit.path, self.change.began, is_linked(edit.after.digest)):
            self.renamed.add(edit.path)
            return True
        moves = self.script is not None and self.script.may_move_in
        return moves and edit.before.stamp != edit.after.stamp and authorship.is_older(edit.path, self.change.began)
