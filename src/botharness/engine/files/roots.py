"""Where a Session may read and write, and how to get there without being led elsewhere.

A path is first resolved and checked by name. Then it is opened one component at a time, following no link, so a
link swapped in after the check is refused instead of followed.
"""

import errno
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, Protocol

import msgspec

from botharness.core.errors import InvalidInput, Refusal
from botharness.core.regex import lazy_regex
from botharness.core.sentences import Sentence
from botharness.core.transaction import Reader
from botharness.engine.files import repositories
from botharness.engine.files.addresses import Address
from botharness.engine.files.paths import STEP
from botharness.engine.sessions.store import Session

_TEMP = lazy_regex(r"(?:\$TMPDIR|\$\{TMPDIR\}|/tmp)(?:/+|\Z)")


class Root(msgspec.Struct, frozen=True):
    path: Path
    writable: bool


class Place(msgspec.Struct, frozen=True):
    """A resolved path that passed the check."""

    path: Path
    root: Root
    #: A folder inside the root that is off limits all the same.
    fenced: os.stat_result | None

    def is_fenced(self, folder: int) -> bool:
        # By identity, not by name: a file system that ignores case gives one folder many names.
        return self.fenced is not None and os.path.samestat(os.fstat(folder), self.fenced)

    @contextmanager
    def open_folder(self, path: Path, *, create: bool = False) -> Iterator[int]:
        """A descriptor for `path`, which is this place or one of its parents."""
        folder = os.open("/", STEP)
        try:
            for depth, name in enumerate(path.parts[1:], start=1):
                if create and depth >= len(self.root.path.parts):
                    with suppress(FileExistsError):
                        os.mkdir(name, dir_fd=folder)
                parent, folder = folder, os.open(name, STEP, dir_fd=folder)
                os.close(parent)
                if self.is_fenced(folder):
                    raise PermissionError(errno.EACCES, "The Profile folder is never accessible")
            yield folder
        finally:
            os.close(folder)


class Scope(NamedTuple):
    """What a saved approval is tied to."""

    #: Changes whenever the permissions do.
    key: str
    #: Completes "Always allow this for …".
    label: str

    def on(self, site: str | None) -> "Scope":
        """What was allowed on one machine says nothing about another."""
        return (
            Scope(f"{self.key} on {site}", Sentence("{label}, on {site}", label=self.label, site=site))
            if site
            else self
        )


_UNSCOPED = Scope("", "")


class Roots(msgspec.Struct, frozen=True, kw_only=True):
    #: Relative paths start here.
    cwd: Root
    others: tuple[Root, ...] = ()
    #: Off limits, except for roots that lie inside it.
    profile: Path
    scope: Scope = _UNSCOPED
    #: The Human has waived the sandbox and its approvals.
    full_access: bool = False
    #: Folders on other machines, by the name of a worker or pool. All the above are on this one.
    remote: Mapping[str, tuple[Root, ...]] = msgspec.field(default_factory=dict)
    #: The one of those on which the Session works. Relative paths then start in its first folder, not in `cwd`.
    base: str | None = None
    #: What its commands know as $TMPDIR.
    temp: Path | None = None

    @property
    def all(self) -> tuple[Root, ...]:
        return (self.cwd, *self.others)

    @property
    def granted(self) -> tuple[Root, ...]:
        """The Human's folders, besides the working directory."""
        return tuple(root for root in self.others if root.path.name and not self._is_in_profile(root))

    def route(self, typed: str) -> Address:
        """Which machine a path is on, and what it is called there."""
        address = Address.parse(typed)
        if address.site and address.site not in self.remote:
            raise Refusal("outside-roots", f"{typed} is on {address.site}, where you have no folder.")
        if address.site or not self.base:
            return address
        is_here = any(Path(os.path.normpath(typed)).is_relative_to(root.path) for root in self.all)
        return Address(None if is_here else self.base, typed)

    def locate(self, typed: str, *, write: bool = False, may_ask: bool = False) -> Place:
        """Blocks. With `may_ask`, the caller checks `needs_approval` itself."""
        if "\0" in typed:
            raise InvalidInput("A path cannot hold a NUL character.")
        if site := self.route(typed).site:
            raise Refusal("on-a-worker", f"{typed} is on {site}, and this tool reaches only the Host's files.")
        try:
            path = Path(os.path.realpath(self.cwd.path / self._expanded(typed)))
        except (OSError, RuntimeError) as error:
            raise Refusal("file-error", f"Cannot resolve {typed}: {error}") from error
        temp = [Root(self.temp, writable=True)] if self.temp else []
        holding = [root for root in (*self.all, *temp) if path.is_relative_to(root.path)]
        if not holding:
            allowed = ", ".join(str(root.path) for root in (self.cwd, *self.granted))
            advice = "If you have request_workspace_grant, it asks the Human for another."
            raise Refusal("outside-roots", f"{typed} is outside the folders you may use: {allowed}. {advice}")
        root = max(holding, key=lambda root: (self._is_in_profile(root), root.writable, len(root.path.parts)))
        if write and not root.writable:
            raise Refusal("read-only", self.why_read_only(root))
        place = Place(path, root, None if self._is_in_profile(root) else self.profile.stat())
        if write and not may_ask and self.needs_approval(place):
            raise Refusal("read-only", f"Git would run what is put at {typed}. Use `write`, which asks the Human.")
        return place

    def why_read_only(self, root: Root) -> str:
        """What to do after trying to change something in it."""
        if self._is_in_profile(root):
            return f"{root.path} is read-only. Work on a copy in a folder that you can change."
        return (
            f"{root.path} is read-only, and only the Human can make it writable. If it has to change, "
            "call request_workspace_grant with this path, or say so if you do not have that tool."
        )

    def needs_approval(self, place: Place) -> bool:
        """Blocks."""
        return not self.full_access and repositories.is_git_setting(place.root.path, place.path)

    def _expanded(self, typed: str) -> Path:
        """A sandbox may show $TMPDIR as /tmp."""
        if self.temp and (start := _TEMP.match(typed)):
            path = self.temp / typed[start.end() :]
            is_granted = any(Path(typed).is_relative_to(root.path) for root in self.all)
            if typed.startswith("$"):
                self.temp.mkdir(0o700, parents=True, exist_ok=True)
                return path
            if not is_granted and typed[start.end() :] and os.path.lexists(path):
                return path
        return Path(typed).expanduser()

    def _is_in_profile(self, root: Root) -> bool:
        return root.path.is_relative_to(self.profile)


class Authority(Protocol):
    def roots(self, session: Session) -> Roots:
        """What the Session may touch right now."""


def still_holds(authority: Authority, session: Session, site: str | None, then: Roots) -> bool:
    """Whether the Session may still do all that it could in the Human's folders on that machine."""
    used = then.remote[site] if site else [root for root in then.all if not root.path.is_relative_to(then.profile)]
    if not used:
        return True
    try:
        now = authority.roots(session)
    except Refusal:
        return False
    held = now.remote.get(site, ()) if site else now.all
    return all(any(root.path == each.path and root.writable >= each.writable for root in held) for each in used)


class Lender(ABC):
    @abstractmethod
    def lent(self, db: Reader, session: Session) -> Sequence[Root]:
        """Further folders for the Session, each holding just one lent file. Asked at every call."""
