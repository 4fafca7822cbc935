"""Attachments that a Session's file tools and shell can reach in place.

An Orchestrator may read the latest of those that it was sent or has opened, and change one only until its Turn ends. An
Assignment has one for its whole life. Either loses it at once if the Bot may no longer use the file.
"""

from collections.abc import Sequence
from pathlib import Path

from botharness.bots.access import grants
from botharness.bots.identity.store import Slug
from botharness.chat.attachments import store
from botharness.chat.attachments.store import Attachment, FileId
from botharness.chat.messaging import attached
from botharness.chat.messaging.records import BotAuthor
from botharness.core.profile import Profile
from botharness.core.transaction import Reader, Transaction
from botharness.engine.files.roots import Lender, Root
from botharness.engine.sessions.hooks import Briefer
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session

#: Each is a folder that every sandbox has to mount.
_MOST_FOR_AN_ORCHESTRATOR = 30


def lend(tx: Transaction, profile: Profile, session: Session, attachment: Attachment, *, writable: bool) -> Path:
    path = store.require_present(profile, attachment)
    sql = """
        INSERT INTO file_loans VALUES (?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET writable = writable OR excluded.writable, lent_at = excluded.lent_at"""
    tx.execute(sql, (session.id, attachment.file_id, writable, tx.now))
    if session.role == ORCHESTRATOR:
        sql = """
            DELETE FROM file_loans WHERE session_id = ?1 AND lent_at < (
                SELECT lent_at FROM file_loans WHERE session_id = ?1 ORDER BY lent_at DESC LIMIT 1 OFFSET ?2)"""
        tx.execute(sql, (session.id, _MOST_FOR_AN_ORCHESTRATOR - 1))
    return path


def hand_over(tx: Transaction, profile: Profile, worker: Session, file_ids: Sequence[FileId]) -> None:
    """Lets a worker read files that its Bot may use."""
    for attachment in attached.usable(tx, BotAuthor(Slug(worker.owner)), file_ids):
        lend(tx, profile, worker, attachment, writable=False)


def named_in(db: Reader, session: Session, text: str) -> list[FileId]:
    """The files that a Session holds and a text speaks of: by path, or else the latest of each name."""
    sql = """
        SELECT a.id, a.name FROM file_loans l JOIN attachments a ON a.id = l.file_id
        WHERE l.session_id = ? AND instr(?, a.name) ORDER BY instr(?2, a.id) > 0, a.rowid"""
    by_name = {name: file_id for file_id, name in db.rows(sql, (session.id, text))}
    return [file_id for file_id in by_name.values() if attached.may_use(db, Slug(session.owner), file_id)]


class Loans(Lender, Briefer):
    def __init__(self, profile: Profile) -> None:
        self._profile = profile

    def lent(self, db: Reader, session: Session) -> Sequence[Root]:
        return [Root(path.parent, writable) for path, writable in self._held(db, session)]

    def briefing(self, db: Reader, session: Session) -> str | None:
        if session.role == ORCHESTRATOR or not (held := self._held(db, session)):
            return None
        paths = [f"- {path}" for path, _ in held]
        if (bound := grants.bound_to(db, session.root_id)) and bound.granted.site:
            copies = (f"- $TMPDIR/{path.relative_to(self._profile.home)}" for path, _ in held)
            paths += ["Those paths are for read and grep. Your commands run on another machine, with copies:", *copies]
        return "\n".join(("You were handed these files, to read only. Put what you make in your own folder.", *paths))

    def _held(self, db: Reader, session: Session) -> list[tuple[Path, bool]]:
        """A Subagent may read what its root was lent."""
        sql = """
            SELECT a.id, a.name, a.mime, a.size, l.writable AND l.session_id = ?
            FROM file_loans l JOIN attachments a ON a.id = l.file_id WHERE l.session_id = ? ORDER BY a.rowid"""
        return [
            (store.path_of(self._profile, Attachment(*record)), bool(writable))
            for *record, writable in db.rows(sql, (session.id, session.root_id))
            if attached.may_use(db, Slug(session.owner), record[0])
        ]


def end_writing(tx: Transaction, session: Session) -> None:
    """An Orchestrator may change an original only until its Turn ends."""
    tx.execute("UPDATE file_loans SET writable = 0 WHERE session_id = ? AND writable", (session.id,))
