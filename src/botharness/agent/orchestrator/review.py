"""Before a compaction, has the model pick from the Human's messages what should last, in one request.

Nothing that a web page, a tool or another person wrote is in that request, so none of it can become a lasting rule.
"""

import asyncio
import logging
from bisect import bisect
from collections.abc import Awaitable, Callable, Sequence
from functools import reduce
from itertools import accumulate
from pathlib import Path

from botharness.agent.memory import about_human, edits
from botharness.agent.memory.edits import Edit
from botharness.agent.memory.tracker import Tracker
from botharness.agent.orchestrator import unreviewed
from botharness.agent.orchestrator.unreviewed import Said
from botharness.bots.identity.store import Slug
from botharness.bots.soul import core_files
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets
from botharness.core.text import one_line, shorten_middle
from botharness.core.transaction import Transaction
from botharness.engine.sessions.budget import tokens_in, tokens_of
from botharness.engine.sessions.hooks import Keeper
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session
from botharness.models.interface import Reply, Request, UserMessage

logger = logging.getLogger(__name__)

#: Takes what MEMORY.md has no room for. `recall` finds it there.
OVERFLOW = "notes/from-conversations.md"
_MOST_MESSAGES = 1000

_INSTRUCTIONS = """\
You keep an assistant's long-term notes about its user. Copy from the user's messages each rule, preference or fact \
that will still matter in a month and is not in the notes yet, as a sentence in the user's language. Skip questions, \
one-off requests, pasted text, and whatever a later message withdraws. Start a line with PERSON: if it gives the \
user's own name, language, diet, home or workplace, with REPLACE and a note's number if it makes that note wrong, and \
otherwise with NOTE:. If there is nothing, write NONE."""
#: A small model follows an example, where it would only repeat a description of the format.
_EXAMPLE = (
    UserMessage(
        "Notes:\n1. Prefers aisle seats.\n2. Book taxis with Citycab.\n\nMessages, oldest first:\n"
        "User: Is it raining?\nUser: Never phone before nine.\nUser: I live in Porto.\n"
        "User: Citycab has closed. Book taxis with Swift from now on.\nUser: Translate this letter."
    ),
    Reply("NOTE: Never phone before nine.\nPERSON: I live in Porto.\nREPLACE 2: Book taxis with Swift."),
)


class Review(Keeper):
    def __init__(self, db: Database, profile: Profile, secrets: Secrets, tracker: Tracker) -> None:
        self._db = db
        self._profile = profile
        self._secrets = secrets
        self._tracker = tracker

    async def keep(self, session: Session, tokens: int, ask: Callable[[Request], Awaitable[str]]) -> None:
        slug = Slug(session.owner)
        if session.role != ORCHESTRATOR:
            return
        if not (waiting := await self._db.read_on_thread(unreviewed.oldest, slug, _MOST_MESSAGES)):
            return
        memory, shared = self._profile.memory(slug), self._db.read(about_human.get).splitlines()
        own = await asyncio.to_thread(core_files.lines_in_prompt, memory)
        lines = [line for line in (*own, *shared) if line.strip()]
        notes = "\n".join(f"{number}. {line.removeprefix('- ')}" for number, line in enumerate(lines, 1))
        messages = _fitted(waiting, tokens - tokens_in(_INSTRUCTIONS + notes) - tokens_of(_EXAMPLE))
        said = self._secrets.redact("\n".join(f"User: {each.text}" for each in messages if each.text))
        text = f"Notes:\n{self._secrets.redact(notes) or '(none)'}\n\nMessages, oldest first:\n{said}"
        answer = await ask(Request(system=_INSTRUCTIONS, messages=[*_EXAMPLE, UserMessage(text)])) if said else ""

        changes = edits.proposed(self._secrets.redact(answer), lines, said)
        for_all = [each for each in changes if each.is_about_human or each.replaces in shared]
        try:
            left = await self._db.write(_share, for_all) if for_all else []
            if for_bot := [each for each in changes if each not in for_all or each in left]:
                with self._tracker.writing_for_bot(slug):
                    await asyncio.to_thread(_save, memory, for_bot)
            await self._db.write(unreviewed.remove, slug, [each.id for each in messages])
        except Refusal as refusal:  # The summary still has it, and the next compaction tries again.
            logger.warning("Nothing was saved to the Memory of %s: %s", slug, refusal.message)


def _fitted(waiting: Sequence[Said], room: int) -> list[Said]:
    """Long ones are shortened first. If that is not enough, the latest wait for the next compaction."""
    for limit in (10_000, 2_000, 400):
        excerpts = [Said(each.id, shorten_middle(one_line(each.text), limit)) for each in waiting]
        totals = list(accumulate(tokens_in(f"User: {each.text}\n") for each in excerpts))
        if totals[-1] <= room:
            break
    return excerpts[: max(1, bisect(totals, room))]


def _share(tx: Transaction, changes: Sequence[Edit]) -> list[Edit]:
    """Returns those for which there was no room."""
    text, left = edits.applied_within(about_human.get(tx), changes, about_human.LONGEST)
    about_human.put(tx, text)
    return left


def _save(memory: Path, changes: Sequence[Edit]) -> None:
    left: list[Edit] = []

    def change_memory(text: str) -> str:
        text, left[:] = edits.applied_within(text, changes, core_files.BUDGETS[core_files.MEMORY])
        return text

    message = "Keep what should last from the conversation"
    core_files.commit_change(memory, core_files.MEMORY, change_memory, message)
    if left:
        core_files.commit_change(memory, OVERFLOW, lambda text: reduce(edits.applied, left, text), message)
