"""One agent of a peer, gathered as the files and schedules of a Bot. All of this blocks, and only reads the source."""

import os
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from botharness.agent.memory import scan
from botharness.agent.skills import front_matter
from botharness.core.errors import Refusal
from botharness.core.secrets import MASK
from botharness.core.sentences import Sentence
from botharness.data.importers import settings
from botharness.data.sharing import secret_scan, unpacking
from botharness.data.sharing.records import MAX_BYTES, MOST_FILES, SharedSchedule, SkippedFile
from botharness.data.sharing.secret_scan import Redact

_DEEPEST_SKILL, _DEEPEST = 3, 32


class File(NamedTuple):
    content: bytes
    is_executable: bool = False


@dataclass
class Agent:
    id: str
    folder: Path
    peer_name: str
    redact: Redact
    name: str = ""
    description: str = ""
    files: dict[str, File] = field(default_factory=dict)
    skills: list[str] = field(default_factory=list)
    schedules: list[SharedSchedule] = field(default_factory=list)
    skipped: list[SkippedFile] = field(default_factory=list)
    #: What comes over, but will not be quite as it was.
    notes: list[str] = field(default_factory=list)
    _size: int = 0

    def skip(self, what: Path | str, why: str) -> None:
        if isinstance(what, Path):
            what = str(what).removeprefix(f"{self.folder}/") + "/" * os.path.isdir(what)  # noqa: PTH112
        self.skipped.append(SkippedFile(what.encode(errors="replace").decode(), why))

    def without_secrets(self, where: str, text: str) -> str:
        masked = secret_scan.masked(text, self.redact)
        if count := masked.count(MASK) - text.count(MASK):
            self.skip(
                Sentence("{count} in {where}", count=count, where=where),
                Sentence("Likely secrets were replaced by {mask}.", mask=MASK),
            )
        if doubtful := secret_scan.in_text(where, masked.encode(), str):
            self.notes.append(
                Sentence(
                    "{where} may hold a password, at line {line}. It is copied as it is.",
                    where=where,
                    line=doubtful[0].line,
                )
            )
        return masked

    def text(self, file: Path) -> str:
        """Of a file that becomes part of another."""
        if (found := settings.decoded(file)).doubt:
            self.notes.append(
                Sentence(
                    "{name} has too little text to be sure of its encoding, and is read as {encoding}. If it arrives "
                    "garbled, save it as UTF-8 and import again.",
                    name=file.name,
                    encoding=found.encoding,
                )
            )
        return self.without_secrets(file.name, found.text).strip()

    def write(self, path: str, text: str) -> None:
        self.files[path] = File(f"{text}\n".encode() if text else b"")

    def take(self, source: Path, path: str, within: Path | None = None) -> None:
        """A file or a folder. A link is followed only to Markdown, or to a file that is inside what is being taken."""
        real = Path(os.path.realpath(source))
        within = within or real
        try:
            if not scan.matters(path) or unpacking.git_folders([path]):
                self.skip(source, Sentence("It is a cache, a Git folder or a stray file."))
            elif real.is_file() and any(map(secret_scan.is_secret_file, (path, real.name))):
                self.skip(source, Sentence("Credentials are never imported."))
            elif real != within and source.is_symlink() and not _is_safe_link(real, within):
                self.skip(source, Sentence("It is a link to something elsewhere."))
            elif not source.is_dir():
                self._take_file(source, path)
            elif path.count("/") > _DEEPEST or path in unpacking.git_folders(
                f"{path}/{each.name}" for each in source.iterdir()
            ):
                self.skip(source, Sentence("It is a Git folder, or lies too deep."))
            else:
                for child in sorted(source.iterdir()):
                    self.take(child, f"{path}/{child.name}", within)
        except OSError as error:
            self.skip(source, Sentence("It cannot be read: {cause}.", cause=error.strerror))

    def take_skills(
        self, folder: Path, off: Container[str], is_stock: Callable[[str, Path], bool] | None = None, depth: int = 0
    ) -> None:
        """Of two with one name, the first is kept. Folders that only group skills are flattened."""
        for child in sorted(folder.iterdir()) if folder.is_dir() else ():
            if child.name.startswith("."):
                self.skip(child, Sentence("It is {peer_name}'s own bookkeeping.", peer_name=self.peer_name))
            elif not child.is_dir():
                self.skip(child, Sentence("It is in no skill's folder."))
            elif head := next((each for each in child.iterdir() if each.name.lower() == "skill.md"), None):
                self._take_skill(head, off, is_stock)
            elif depth < _DEEPEST_SKILL and child.name != "node_modules":
                self.take_skills(child, off, is_stock, depth + 1)
            else:
                self.skip(child, Sentence("It has no SKILL.md."))

    def _take_skill(self, head: Path, off: Container[str], is_stock: Callable[[str, Path], bool] | None) -> None:
        folder = head.parent
        try:
            name = front_matter.parse(settings.text(head), folder.name).name
        except Refusal as refusal:
            name = folder.name
            self.notes.append(
                Sentence(
                    "The skill {name!r} is copied, but is not used until it is fixed. {reason}",
                    name=name,
                    reason=refusal.sentence,
                )
            )
        if name in off or folder.name in off:
            self.skip(folder, Sentence("The skill is turned off."))
        elif is_stock and is_stock(name, folder):
            self.skip(
                folder,
                Sentence("The skill came with {peer_name}, and is written for its tools.", peer_name=self.peer_name),
            )
        elif name in self.skills:
            self.skip(folder, Sentence("Another skill has its name, and comes first."))
        else:
            path = f"skills/{folder.name}"
            while any(other.casefold().startswith(f"{path}/".casefold()) for other in self.files):
                path += "-2"
            before = len(self.files)
            self.take(folder, path)
            self.skills += [name] * (len(self.files) > before)

    def _take_file(self, source: Path, path: str) -> None:
        try:
            content = settings.read(source)
        except Refusal as refusal:
            return self.skip(source, refusal.sentence)
        if secret_scan.in_text(path, content, self.redact):
            text = content.decode(errors="replace")
            if "\0" not in text and text.encode() == content:
                content = self.without_secrets(path, text).encode()
            elif secret_scan.masked(readable := text.replace("\0", ""), self.redact) != readable:
                return self.skip(
                    source, Sentence("It seems to hold a secret, which cannot be removed because it is not text.")
                )
        if self._size + len(content) > MAX_BYTES or len(self.files) >= MOST_FILES:
            limit = Sentence("{limit} MiB or {other_limit:,} files", limit=MAX_BYTES >> 20, other_limit=MOST_FILES)
            raise Refusal(
                "too-large",
                "{id} has more than the limit of {limit} to import, at {source}.",
                id=self.id,
                limit=limit,
                source=source,
            )
        self._size += len(content)
        self.files[path] = File(content, os.access(source, os.X_OK))
        return None


def _is_safe_link(real: Path, within: Path) -> bool:
    return real.is_file() and (real.is_relative_to(within) or real.suffix.lower() == ".md")
