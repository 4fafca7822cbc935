"""A fork's history speaks of files, so it may read those that its source had."""

from collections.abc import Sequence

from botharness.bots.access import grants
from botharness.chat.messaging.loans import Loans
from botharness.core.profile import Profile
from botharness.core.transaction import Reader, Transaction
from botharness.engine.files.roots import Lender, Root
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.hooks import Briefer
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session, SessionId


def record(tx: Transaction, fork_id: SessionId, source_id: SessionId) -> None:
    sql = "INSERT INTO fork_sources SELECT ?1, source_id FROM fork_sources WHERE fork_id = ?2 ORDER BY rowid"
    tx.execute(sql, (fork_id, source_id))
    tx.execute("INSERT INTO fork_sources VALUES (?, ?)", (fork_id, source_id))


class Inheritance(Lender, Briefer):
    def __init__(self, profile: Profile, loans: Loans) -> None:
        self._profile = profile
        self._loans = loans

    def lent(self, db: Reader, session: Session) -> Sequence[Root]:
        folders = []
        for source in _sources(db, session):
            folders += [self._profile.scratch(source.owner) / source.id, self._profile.spill(source.owner, source.id)]
            folders += [root.path for root in self._loans.lent(db, source)]
        return [Root(folder, writable=False) for folder in folders]

    def briefing(self, db: Reader, session: Session) -> str | None:
        if not (sources := _sources(db, session)) or grants.bound_to(db, session.root_id):
            return None
        folders = ", ".join(str(self._profile.scratch(source.owner) / source.id) for source in sources)
        return f"Your folder started empty. Files from before the fork are in {folders}: read them, or copy them here."


def _sources(db: Reader, session: Session) -> list[Session]:
    if session.role == ORCHESTRATOR:
        return []
    sql = "SELECT source_id FROM fork_sources WHERE fork_id = ? ORDER BY rowid DESC"
    return [sessions.get(db, source_id) for source_id in db.column(sql, (session.root_id,))]
