"""Short files that the Human names come with their message, which saves a call and keeps a small model on track.

Only for a model on their own machine or network. To name a file is not to ask that a provider be sent it.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from botharness.chat.messaging.inbox import Item
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.secrets import Secrets
from botharness.engine.files import env_files, files, naming
from botharness.engine.files.changes import as_shown
from botharness.engine.files.decoding import decode
from botharness.engine.files.roots import Authority, Roots
from botharness.engine.sessions.hooks import Router
from botharness.engine.sessions.log import Input
from botharness.engine.sessions.markup import tagged
from botharness.engine.sessions.store import Session
from botharness.models.service import Models

_MOST_FILES, _MOST_BYTES = 2, 2000


class NamedFiles:
    def __init__(self, db: Database, authority: Authority, router: Router, models: Models, secrets: Secrets) -> None:
        self._db = db
        self._authority = authority
        self._router = router
        self._models = models
        self._secrets = secrets

    async def shown(self, session: Session, item: Item) -> list[Input]:
        if item.source_class == "human-dm" and (paths := naming.paths_named_in(item.body)):
            with suppress(Refusal):  # The Turn meets the same fault, and reports it.
                if all(map(self._models.is_local, self._db.read(self._router.routes, session))):
                    return await asyncio.to_thread(_shown, self._secrets, self._authority.roots(session), paths)
        return []


def _shown(secrets: Secrets, roots: Roots, paths: Sequence[str]) -> list[Input]:
    """Not scripts: a small model that is shown one guesses its output, and does not run it."""
    texts = {}
    for typed in paths:
        with suppress(Refusal):
            place = roots.locate(naming.existing(roots, typed))
            if place.root in roots.granted and not env_files.is_one(str(place.path)):
                decoded = decode(files.load(place, _MOST_BYTES), place.path.name)
                if not (decoded.doubt or decoded.text.startswith("#!")):
                    texts[str(place.path)] = as_shown(decoded.text).rstrip("\n")
    if texts:
        env_files.learn(secrets, roots, texts)  # The Turn masks them in all that it takes in.
    items = [tagged("inbox-item", text, {"kind": "file", "path": path}) for path, text in texts.items()]
    return [Input(item) for item in items[:_MOST_FILES]]
