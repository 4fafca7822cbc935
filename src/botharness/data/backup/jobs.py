"""Backups for the web app. Each runs as the command would, in a process of its own, so it never slows a Bot."""

import asyncio
import os
import sys
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from typing import Literal

import msgspec

from botharness.core.errors import Refusal
from botharness.core.events import Broadcast, Events
from botharness.core.files import sweep
from botharness.core.profile import Profile
from botharness.core.records import Record
from botharness.core.sentence_json import restore_sentences
from botharness.core.sentences import Sentence
from botharness.core.services import Environment, Lifecycle
from botharness.core.tasks import Tasks
from botharness.data.backup.manifest import BackupSummary, Progress
from botharness.data.deletion.eraser import Erased

_LONGEST_LINE = 64 * 2**20


class BackupJob(Record, frozen=True):
    kind: Literal["export", "restore"]
    progress: Progress | None = None
    #: One of these two ends it.
    summary: BackupSummary | None = None
    error: str | None = None
    #: An export's file is on the Host until it has been downloaded once.
    downloadable: bool = False


class BackupStatus(Record, frozen=True):
    #: A new folder beside this Profile.
    suggested_home: str
    job: BackupJob | None = None


class BackupChanged(Broadcast, frozen=True):
    """`backupStatus` has a new answer."""

    topic = "backup/changed"


class _Line(Record, frozen=True):
    error: str | None = None
    progress: Progress | None = None
    summary: BackupSummary | None = None


class Jobs(Lifecycle):
    def __init__(self, profile: Profile, events: Events, environment: Environment) -> None:
        self.job: BackupJob | None = None
        self._profile = profile
        self._events = events
        self._environment = environment
        self._folder: Path | None = None
        self._task: asyncio.Task[None] | None = None
        self._sweeps = Tasks()
        events.subscribe(Erased, self._drop_export)

    async def close(self) -> None:
        await self.discard()
        await self._sweeps.wait()

    def begin(self, kind: Literal["export", "restore"]) -> Path:
        """Returns a folder for the job's file. It is under `tmp`, which a Host empties when it starts."""
        if self.job and not (self.job.summary or self.job.error):
            raise Refusal("busy", "A backup is being written or restored. Wait for it, or cancel it.")
        if kind == "restore" and self.job and self.job.downloadable:
            raise Refusal("busy", "A backup is waiting to be downloaded. Download or discard it first.")
        self.drop_file()
        self._folder = self._profile.temps / f"backup-{token_hex(6)}"
        self._folder.mkdir(0o700, parents=True)
        self._set(BackupJob(kind))
        return self._folder

    def run(self, folder: Path, *arguments: str) -> None:
        if folder == self._folder:
            self._task = asyncio.create_task(self._run(arguments))

    def fail(self, folder: Path, message: str) -> None:
        if folder == self._folder:
            self._change(error=message)
            self.drop_file()

    async def discard(self) -> None:
        if task := self._cancel():
            await asyncio.wait([task])

    def drop_file(self) -> None:
        folder, self._folder = self._folder, None
        if folder:
            self._sweeps.spawn(_sweep_after(self._task, folder))
            self._change(downloadable=False)

    def _cancel(self) -> asyncio.Task[None] | None:
        self._set(None)
        self.drop_file()
        task, self._task = self._task, None
        if task:
            task.cancel()
        return task

    def _drop_export(self, _: Erased) -> None:
        if self.job and self.job.kind == "export":
            self._cancel()

    async def _run(self, arguments: tuple[str, ...]) -> None:
        python = {name: value for name, value in os.environ.items() if name.startswith("PYTHON")}
        try:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "botharness", "backup", *arguments, "--json"),
                stdin=asyncio.subprocess.DEVNULL,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.PIPE,
                env=python | self._environment,
                limit=_LONGEST_LINE,
            )
        except OSError as error:
            self._change(error=Sentence("The backup command could not be started: {cause}.", cause=error.strerror))
            return
        assert process.stderr
        try:
            last, errors = await asyncio.gather(self._follow(process), process.stderr.read())
            await process.wait()
        finally:
            if process.returncode is None:
                process.terminate()
                await process.wait()
        is_export = arguments[0] == "export"
        if summary := last.summary:
            self._change(summary=summary, downloadable=is_export)
        else:
            last_words = errors.decode(errors="replace").strip().rpartition("\n")[2]
            self._change(
                error=last.error or last_words.removeprefix("Error: ") or Sentence("The backup command was ended.")
            )
        if not (summary and is_export):
            self.drop_file()

    async def _follow(self, process: asyncio.subprocess.Process) -> _Line:
        """Returns the last line."""
        assert process.stdout
        line = _Line()
        async for text in process.stdout:
            with suppress(msgspec.DecodeError, UnicodeError):  # A plugin may print as it is loaded.
                if (line := restore_sentences(msgspec.json.decode(text, type=_Line), text)).progress:
                    self._change(progress=line.progress)
        return line

    def _change(self, **changes: object) -> None:
        if self.job:
            self._set(msgspec.structs.replace(self.job, **changes))

    def _set(self, job: BackupJob | None) -> None:
        self.job = job
        self._events.publish(BackupChanged())


async def _sweep_after(writer: asyncio.Task[None] | None, folder: Path) -> None:
    """Until its process has ended, more of the backup could appear there."""
    if writer:
        await asyncio.wait([writer])
    await asyncio.to_thread(sweep, folder)
