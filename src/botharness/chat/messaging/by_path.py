"""Lets a model name the files of a message by their paths, where a message needs attachments' ids."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeVar

from botharness.bots.identity.store import Slug
from botharness.chat.attachments import copies
from botharness.chat.attachments.intake import Intake
from botharness.chat.attachments.store import Attachment, FileId
from botharness.chat.messaging import attached
from botharness.core.database import Database
from botharness.core.regex import lazy_regex
from botharness.core.services import Services
from botharness.core.transaction import Transaction
from botharness.engine.files.naming import existing
from botharness.engine.files.roots import Authority
from botharness.engine.files.sites import Sites
from botharness.engine.sessions.store import Session
from botharness.engine.sessions.toolbox import Outside

T = TypeVar("T")

_ID = lazy_regex(r"[a-z2-7]{16}")


def with_file_ids(
    tx: Transaction,
    services: Services,
    session: Session,
    files: Sequence[str],
    command: Callable[[Transaction, Sequence[FileId]], T],
) -> T:
    """Runs `command` at once if `files` are all ids. Otherwise the call goes on `Outside`, to copy them first."""
    attached.require_few(files)
    if not (paths := [file for file in files if not _ID.fullmatch(file)]):
        return command(tx, [FileId(file) for file in files])

    async def work() -> T:
        made: dict[str, FileId] = {}
        try:
            for path in paths:
                made[path] = (await take_in(services, session, path)).file_id
            return await services[Database].write(command, [made.get(file, FileId(file)) for file in files])
        finally:
            for file_id in made.values():  # Those that a message has stay.
                await services[Intake].discard(file_id, Slug(session.owner))

    raise Outside(work)


async def take_in(services: Services, session: Session, path: str) -> Attachment:
    roots = services[Authority].roots(session)  # type: ignore[type-abstract]
    if roots.route(path).site:
        return await copies.fetch(services[Intake], services[Sites], session, path)
    place = await asyncio.to_thread(lambda: roots.locate(existing(roots, path)))
    return await copies.take_in(services[Intake], place, Slug(session.owner))
