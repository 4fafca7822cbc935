"""What a Bot is told when its Memory has changed by someone else."""

from pathlib import Path
from typing import NamedTuple

from botharness.agent.memory import ledger
from botharness.agent.memory.ledger import News
from botharness.agent.memory.scan import HEAD
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.bots.soul import core_files, places
from botharness.chat.messaging import inbox
from botharness.core.errors import Refusal
from botharness.core.secrets import Secrets
from botharness.core.text import one_line, shorten
from botharness.core.transaction import Transaction
from botharness.engine.files.files import load
from botharness.engine.files.roots import Place, Root
from botharness.engine.sessions import inputs
from botharness.engine.sessions.log import Note

_MOST_NAMED = 40


class Bulletin(NamedTuple):
    changes: str
    #: The prompt is frozen, so the new text of its files comes as a message.
    core_files: str


def compose(memory: Path, news: list[News], secrets: Secrets) -> Bulletin:
    """Blocks."""
    paths = {each.path for each in news}
    edits = [f"{each.status}: {shorten(one_line(each.path), 200)}" for each in news if each.path != HEAD]
    lines = ["Your Memory was changed outside your Turns.", *edits[:_MOST_NAMED]]
    if len(edits) > _MOST_NAMED:
        lines.append(f"… and {len(edits) - _MOST_NAMED} more files.")
    if HEAD in paths:
        lines.append(f"HEAD is now: {_head(memory)}")
    if core_files.SOUL in paths:
        paths.add(core_files.PERSONA)  # Which takes its place when it goes.
    names = [name for name in (core_files.soul_name(memory), core_files.MEMORY) if _target(memory, name) & paths]
    texts = "\n\n".join(core_files.section(memory, name) for name in names)
    return Bulletin(secrets.redact("\n".join(lines)), secrets.redact(texts))


def post(tx: Transaction, slug: Slug, bulletin: Bulletin) -> None:
    ledger.mark_known(tx, slug)
    inbox.post(tx, slug, "memory-change", body=bulletin.changes, channel_id=None, wakes=False)
    if bulletin.core_files:
        note = Note(f"This was edited, and replaces the text that you were given before.\n\n{bulletin.core_files}")
        inputs.deliver(tx, bots.get(tx, slug).orchestrator_id, note, "context-update")


def _target(memory: Path, name: str) -> set[str]:
    """The name, and the file behind it if it is a link."""
    try:
        return {name, places.locate(memory, name).path.relative_to(memory).as_posix()}
    except Refusal:
        return {name}


def _head(memory: Path) -> str:
    try:
        content = load(Place(memory / HEAD, Root(memory, writable=False), None))
    except Refusal:
        return "unreadable"
    return shorten(one_line(content.decode(errors="replace")).replace("ref: refs/heads/", "branch "), 200)
