"""The Profile folder: where each thing lives, and the lock that gives it one writer.

Clients import this too, so it stays free of heavy imports.
"""

import fcntl
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from botharness.core.errors import Refusal
from botharness.core.files import write_atomically

#: A client that asks whether a Host runs holds the lock for an instant.
_LOCK_ATTEMPTS, _LOCK_PAUSE = 10, 0.01


def new_token() -> str:
    return secrets.token_urlsafe(32)


#: Every Turn asks for the same few several times, and `pathlib` is slow to make one.
_path = lru_cache(256)(Path)


class Profile:
    def __init__(self, home: Path) -> None:
        self.home = Path(os.path.realpath(os.path.expanduser(home)))  # noqa: PTH111 (Path's raises on ~nobody)
        self.database = self.home / "botharness.db"
        self.secrets = self.home / "secrets.json"
        self.undo = self.home / "undo.db"
        self.undo_links = self.home / "undo-links"
        self.token_file = self.home / "token"
        self.sign_ins = self.home / "sign-ins.json"
        self.service_environment = self.home / "service-environment.json"
        self.log = self.home / "logs" / "host.log"
        #: What the built-in model made of a prompt. It cannot be searched, so any purge or deletion removes it.
        self.prompt_cache = self.home / "prompt-cache"
        #: Emptied at each start.
        self.temps = self.home / "tmp"
        self._lock_file = self.home / "host.lock"

    def bot_folder(self, slug: str) -> Path:
        return _path(self.home, "bots", slug)

    def memory(self, slug: str) -> Path:
        return _path(self.home, "bots", slug, "memory")

    def scratch(self, slug: str) -> Path:
        """Holds a folder for each of the Bot's Assignments that has no Grant."""
        return self.bot_folder(slug) / "scratch"

    def sandbox_home(self, slug: str) -> Path:
        """$HOME for the Bot's sandboxed commands."""
        return self.bot_folder(slug) / "home"

    def downloads(self, slug: str) -> Path:
        return self.bot_folder(slug) / "downloads"

    def spill(self, slug: str, session_id: str) -> Path:
        """Holds a Session's tool results that were too long for its prompt."""
        return self.bot_folder(slug) / "spill" / session_id

    @contextmanager
    def owned(self) -> Iterator[None]:
        """Makes this process the Profile's only Host. The kernel ends the claim however the process ends."""
        try:
            self.home.mkdir(0o700, parents=True, exist_ok=True)
            self._make_private()
            lock = os.open(self._lock_file, os.O_RDWR | os.O_CREAT, 0o600)
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            advice = "Make it writable" if os.path.exists(self.database) else "Choose another with --home"  # noqa: PTH110
            raise Refusal("bad-profile", f"Cannot use {self.home} as the Profile folder: {cause}. {advice}.") from error
        try:
            self._claim(lock)
            yield
        finally:
            os.close(lock)

    def ensure_token(self) -> str:
        with suppress(FileNotFoundError):
            if token := self.token():
                return token
        token = new_token()
        try:
            self.save_token(token)
        except OSError as error:
            raise Refusal("bad-profile", f"Cannot write {self.token_file}: {error.strerror}.") from error
        return token

    def save_token(self, token: str) -> None:
        write_atomically(self.token_file, f"{token}\n".encode())

    def token(self) -> str:
        return self.token_file.read_text("utf-8-sig").strip()

    def announce(self, url: str) -> None:
        """Tells clients where the owning Host listens."""
        with suppress(OSError):  # On a full disk the Host must still come up, to say so.
            self._lock_file.write_text(url)

    def host_url(self) -> str | None:
        """Where the running Host listens. An address left by a dead one is ignored: a stranger may have its port."""
        try:
            with self._lock_file.open() as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
                except BlockingIOError:
                    return lock.read() or None
        except OSError:
            pass
        return None

    def _make_private(self) -> None:
        if self._lock_file.exists() or self.database.exists():
            return
        is_in_use = any(entry.name not in ("lost+found", ".DS_Store") for entry in self.home.iterdir())
        if is_in_use and self.home.stat().st_mode & 0o077:
            advice = "Choose a new or empty folder with --home."
            raise Refusal("bad-profile", f"{self.home} holds other files and is open to other users. {advice}")
        self.home.chmod(0o700)

    def _claim(self, lock: int) -> None:
        for _ in range(_LOCK_ATTEMPTS):
            with suppress(BlockingIOError):
                # A dead Host's address goes first, or for an instant a client would take it for ours.
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
                os.ftruncate(lock, 0)
                return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            time.sleep(_LOCK_PAUSE)
        where = f" at {url}" if (url := self.host_url()) else ""
        raise Refusal("already-running", f"A Host is already running on {self.home}{where}.")
