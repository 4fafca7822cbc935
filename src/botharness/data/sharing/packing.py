"""A Memory's files into a zip. The Bot may be changing them, so what is checked is what is written. This blocks."""

import os
import re
import shutil
import stat
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from botharness.agent.memory import scan
from botharness.bots.identity.store import Identity
from botharness.bots.soul import descriptor, places, repository
from botharness.bots.soul.descriptor import Descriptor
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.sentences import Sentence
from botharness.data.sharing import history, secret_scan
from botharness.data.sharing.records import (
    HISTORY_PATH,
    MAX_BYTES,
    MOST_FILES,
    SCHEDULES_PATH,
    Choice,
    Extra,
    Finding,
    SharedFile,
    SharedSchedule,
    SharePreview,
    SkippedFile,
    file_name,
)
from botharness.data.sharing.secret_scan import Redact
from botharness.engine.files.files import load

#: What a Bot is, as opposed to what it has learnt of its Human.
_SUGGESTED = re.compile(r"(SOUL|PERSONA)\.md|(\.agents/)?skills/.*|\.botharness/(avatar|banner)[^/]*", re.DOTALL)
_MADE_HERE = (descriptor.PATH, HISTORY_PATH, SCHEDULES_PATH)


@dataclass(frozen=True)
class Packer:
    memory: Path
    identity: Identity
    schedules: list[SharedSchedule]
    redact: Redact

    def preview(self) -> SharePreview:
        files, skipped = list[SharedFile](), list[SkippedFile]()
        for path, content, _ in self._contents(self._paths(skipped), skipped):
            findings = secret_scan.in_file(path, content, self.redact)
            if path == descriptor.PATH:
                files.append(SharedFile(path, len(content), "required", findings))
            else:
                is_suggested = _SUGGESTED.fullmatch(path) and not findings
                files.append(SharedFile(path, len(content), "suggested" if is_suggested else "optional", findings))
        name = file_name(self.identity.display_name, "zip")
        return SharePreview(name, files, skipped, Extra(len(self.schedules), self._in_schedules()))

    def preview_history(self) -> Extra:
        return history.preview(self.memory, self.redact)

    def pack(self, choice: Choice, output: Path) -> None:
        """`output` is in a folder of its own, which the caller removes."""
        chosen, findings, size = self._chosen(choice), list[Finding](), 0
        with zipfile.ZipFile(output, "w") as archive:
            for path, content, mode in self._contents(chosen, None):
                findings += secret_scan.in_file(path, content, self.redact)
                _require_within_limit(size := size + len(content))
                archive.writestr(_info(path, mode), content)
            if choice.schedules and self.schedules:
                findings += self._in_schedules()
                archive.writestr(_info(SCHEDULES_PATH), msgspec.json.format(msgspec.json.encode(self.schedules)))
            if choice.history:
                header, pack, found = history.bundle(self.memory, output.parent, self.redact)
                findings += found
                with archive.open(_info(HISTORY_PATH), "w") as entry, pack.open("rb") as packed:
                    entry.write(header)
                    shutil.copyfileobj(packed, entry)
        _require_within_limit(max(output.stat().st_size, sum(info.file_size for info in archive.infolist())))
        if findings and not choice.allow_secrets:
            where = ", ".join(list(dict.fromkeys(finding.where for finding in findings))[:5])
            raise Refusal(
                "likely-secret", "There seems to be a secret in {where}. Leave it out, or allow it.", where=where
            )

    def _chosen(self, choice: Choice) -> list[str]:
        if choice.paths is None or choice.history:
            files = self.preview().files
            offered = [file.path for file in files]
            suggested = [file.path for file in files if file.choice == "suggested"]
        else:
            offered, suggested = self._paths([]), []
        wanted = {descriptor.PATH, *(suggested if choice.paths is None else choice.paths)}
        if unknown := wanted.difference(offered):
            raise InvalidInput(
                "{unknown} is not among the files that can be shared. Look at the preview again.", unknown=min(unknown)
            )
        if choice.history and (left := set(offered) - wanted):
            raise InvalidInput(
                "The history would reveal what is left out, such as {left}. Choose every file.", left=min(left)
            )
        return [path for path in offered if path in wanted]

    def _paths(self, skipped: list[SkippedFile]) -> list[str]:
        paths = []
        with repository.opened(self.memory) as git:
            repository.require_readable_rules(git)

            def is_offered(path: str, suffix: str = "") -> bool:
                if not scan.matters(path) or path == ".git" or path.startswith(".git/") or path in _MADE_HERE:
                    return False
                if is_ignored := git.path_is_ignored(path + suffix):
                    skipped.append(SkippedFile(path + suffix, Sentence("Git ignores it.")))
                return not is_ignored

            for folder, children, names in os.walk(self.memory):
                prefix = f"{folder}/".removeprefix(f"{self.memory}/")
                links = [name for name in children if Path(folder, name).is_symlink()]
                children[:] = [name for name in children if name not in links and is_offered(prefix + name, "/")]
                paths += [prefix + name for name in names + links if is_offered(prefix + name)]
                if len(paths) > MOST_FILES - len(_MADE_HERE):
                    raise Refusal(
                        "too-large", "This Memory has more than the limit of {limit:,} files.", limit=MOST_FILES
                    )
        return [*sorted(paths, key=lambda path: ("/" in path, path)), descriptor.PATH]

    def _contents(self, paths: list[str], skipped: list[SkippedFile] | None) -> Iterator[tuple[str, bytes, int]]:
        """Without `skipped`, a file that cannot be read is an error."""
        for path in paths:
            try:
                yield (path, self._descriptor(), 0o644) if path == descriptor.PATH else (path, *self._read(path))
            except Refusal as refusal:
                if skipped is None:
                    raise Refusal(
                        refusal.code, "{path} cannot be shared. {reason}", path=path, reason=refusal.sentence
                    ) from refusal
                skipped.append(SkippedFile(path, refusal.sentence))

    def _read(self, path: str) -> tuple[bytes, int]:
        """A link to a file inside the Memory is shared as a copy of it."""
        place = places.exactly(self.memory, path)
        if place.path.is_symlink():
            place = places.locate(self.memory, path)
            if place.path.is_dir():
                raise Refusal("link", "It is a link to a folder.")
        return load(place), 0o755 if os.access(place.path, os.X_OK) else 0o644

    def _descriptor(self) -> bytes:
        try:
            old, _ = self._read(descriptor.PATH)
        except Refusal:
            old = b""
        identity = self.identity
        return descriptor.rewritten(old, Descriptor(identity.display_name, tuple(identity.roles), identity.description))

    def _in_schedules(self) -> list[Finding]:
        texts = ((each.title, f"{each.prompt}\n{each.check or ''}\n{each.title}") for each in self.schedules)
        return [found for title, text in texts for found in secret_scan.in_text(title, text.encode(), self.redact)]


def _info(path: str, mode: int = 0o644) -> zipfile.ZipInfo:
    info = zipfile.ZipInfo(path, time.localtime()[:6])
    info.compress_type, info.external_attr = zipfile.ZIP_DEFLATED, (stat.S_IFREG | mode) << 16
    return info


def _require_within_limit(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(
            "too-large", "That is over the limit of {limit} MiB for one Bot. Choose less.", limit=MAX_BYTES >> 20
        )
