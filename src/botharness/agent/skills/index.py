"""What a Session is told of skills: an index in its prompt, and for an Orchestrator the changes since."""

import asyncio
from collections.abc import Iterable, Sequence

import msgspec

from botharness.agent.skills import catalog
from botharness.agent.skills.catalog import Catalog
from botharness.agent.skills.variables import Variables
from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.errors import StorageUnavailable
from botharness.core.profile import Profile
from botharness.core.records import to_json
from botharness.core.secrets import Secrets
from botharness.core.text import one_line, shorten
from botharness.core.transaction import Reader, Transaction
from botharness.engine.files.roots import Lender, Root
from botharness.engine.sessions import inputs
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.hooks import FamilyFilter, Preparer, PromptPart
from botharness.engine.sessions.log import Note
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session

#: How many characters of the prompt the index may take.
BUDGET = 12_000

_WRITING = (
    "To keep a procedure for reuse, write skills/<name>/SKILL.md: YAML front matter with name and description "
    "(when to use it), then the steps."
)
_CORRECTING = "Correct a skill that fails you."
_READING = "When a task fits one of these, read its file first and follow it. Its paths start at its folder."
_READING_BY_TOOL = "When a task fits one of these, first get it with skill_read(name), and follow it."


class SkillIndex(PromptPart, Preparer, Lender, FamilyFilter):
    def __init__(self, db: Database, profile: Profile, secrets: Secrets, variables: Variables) -> None:
        self._variables = variables
        self._db = db
        self._profile = profile
        self._secrets = secrets

    async def text(self, session: Session) -> str | None:
        found = await self._load(session)
        if session.role != ORCHESTRATOR:
            return _by_name(found)
        by_path = _lines(found)
        if by_path != self._db.read(_told, session):
            await self._db.write_when_there_is_room(_remember, session, by_path)
        lines = ["# Skills", f"{_WRITING} {_CORRECTING}", _READING, *_fitted(by_path.values())]
        return "\n".join(lines) if by_path else None

    async def text_for_side_room(self, session: Session) -> str | None:
        return _by_name(Catalog(catalog.shared((await self._load(session)).skills), []))

    async def prepare(self, session: Session) -> None:
        if session.role != ORCHESTRATOR or not self._db.read(sessions.progress, session.id).inputs_seen:
            return
        now, told = _lines(await self._load(session)), self._db.read(_told, session)
        if now != told:
            changed = [line for path, line in now.items() if told.get(path) != line]
            gone = [f"- Removed: {one_line(path)}" for path in told if path not in now]
            note = Note("\n".join([f"Your skills have changed. {_READING} {_CORRECTING}", *_fitted([*changed, *gone])]))
            try:
                await self._db.write(_remember, session, now, note)
            except StorageUnavailable:
                return  # The Turn itself reports a full disk, and the next one tries this again.

    def useless(self, db: Reader, session: Session) -> tuple[str, ...]:
        return () if catalog.may_have_any(self._profile, session.owner) else ("skills",)

    def lent(self, db: Reader, session: Session) -> Sequence[Root]:
        folder = catalog.shared_folder(self._profile)
        return [Root(folder, writable=False)] if folder.is_dir() else []

    async def _load(self, session: Session) -> Catalog:
        if not catalog.may_have_any(self._profile, session.owner):
            return Catalog([], [])
        held = self._db.read(self._variables.names, Slug(session.owner))
        found = await asyncio.to_thread(catalog.load, self._profile, session.owner, held)
        return msgspec.json.decode(self._secrets.redact(to_json(found)), type=Catalog)


def _by_name(found: Catalog) -> str | None:
    """For a Session that may not read the files."""
    lines = [f"- {skill.name}: {_about(skill)}" for skill in found.skills]
    return "\n".join(["# Skills", _READING_BY_TOOL, *_fitted(lines)]) if lines else None


def _about(skill: catalog.Skill) -> str:
    lacks = f"[It lacks {', '.join(skill.lacks)}: ask with secret_request before you use it.] " if skill.lacks else ""
    return lacks + skill.description


def _lines(found: Catalog) -> dict[str, str]:
    usable = {skill.path: f"- {skill.name} ({skill.path}): {_about(skill)}" for skill in found.skills}
    return usable | {each.path: f"- Skipped {each.path}: {each.reason}" for each in found.skipped}


def _fitted(lines: Iterable[str]) -> list[str]:
    """Shortens the descriptions before it drops a skill."""
    whole = [one_line(line) for line in lines]
    for longest in (2000, 400, 200, 120):
        fitted = [shorten(line, max(longest, line.find("): ") + 40)) for line in whole]
        if sum(map(len, fitted)) <= BUDGET:
            return fitted
    kept, room = [], BUDGET
    for line in fitted:
        if (room := room - len(line)) >= 0:
            kept.append(line)
    return [*kept, f"[{len(whole) - len(kept)} more are left out. Find them with skill_search.]"]


def _told(db: Reader, session: Session) -> dict[str, str]:
    stored = db.value("SELECT lines FROM skill_indexes WHERE bot_slug = ?", (session.owner,))
    return msgspec.json.decode(stored or "{}", type=dict[str, str])


def _remember(tx: Transaction, session: Session, lines: dict[str, str], note: Note | None = None) -> None:
    tx.execute("INSERT OR REPLACE INTO skill_indexes VALUES (?, ?)", (session.owner, to_json(lines)))
    if note:
        inputs.deliver(tx, session.id, note, "context-update")
