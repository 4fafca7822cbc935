"""Each Bot's downloads, in a folder that its Sessions can read and only the Host can write."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from botharness.chat.attachments import names
from botharness.core.errors import InvalidInput
from botharness.core.ids import new_id
from botharness.core.profile import Profile
from botharness.core.transaction import Reader
from botharness.engine.files.roots import Lender, Root
from botharness.engine.sessions.store import Session

#: A page can start downloads unasked, and must not be able to fill the disk.
_MOST_BYTES = 1 << 30


class Downloads(Lender):
    def __init__(self, profile: Profile) -> None:
        self._profile = profile

    def lent(self, db: Reader, session: Session) -> Sequence[Root]:
        folder = self._profile.downloads(session.owner)
        return [Root(folder, writable=False)] if folder.is_dir() else []

    def place_for(self, slug: str, suggested: str) -> Path:
        """In a folder of its own, so that it keeps its name. Makes room by removing the oldest. Blocks."""
        try:
            name = names.on_disk(names.cleaned(suggested))
        except InvalidInput:
            name = "download"
        kept, total = [(file.stat(), file) for file in self._profile.downloads(slug).glob("*/*")], 0
        for status, file in sorted(kept, key=lambda each: -each[0].st_mtime_ns):
            if (total := total + status.st_size) > _MOST_BYTES:
                shutil.rmtree(file.parent, ignore_errors=True)
        return self._profile.downloads(slug) / new_id()[:6] / name
