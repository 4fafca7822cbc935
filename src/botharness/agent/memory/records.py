"""A Memory as clients see it. Kept apart from the code that fills them, which imports Git."""

from typing import Annotated, Literal

from msgspec import Meta

from botharness.agent.memory.ledger import Status
from botharness.bots.soul.core_files import CoreFile
from botharness.core.clock import Timestamp
from botharness.core.records import Record

CommitId = Annotated[str, Meta(pattern="^[0-9a-f]{40}$")]
Origin = Literal["agent-session", "host-observation", "human-command"]


class MemorySummary(Record, frozen=True):
    #: What the next prompt takes of SOUL.md and MEMORY.md.
    core_files: list[CoreFile]


class Entry(Record, frozen=True):
    name: str
    kind: Literal["folder", "file", "link"]


class MemoryFolder(Record, frozen=True):
    entries: list[Entry]
    total: int


class File(Record, frozen=True):
    size: int
    #: With `version`, what `memorySave` needs in order to overwrite nothing unseen.
    head: CommitId | None
    version: str | None
    #: Absent, with the reason in `problem`, when the file cannot be edited as text.
    text: str | None = None
    problem: Literal["binary", "not-utf8", "too-large"] | None = None


class MemoryChange(Record, frozen=True):
    path: str
    status: Status


class MemoryChanges(Record, frozen=True):
    changes: list[MemoryChange]
    total: int
    #: Files that are too large or unreadable, and so were not compared.
    left_out: list[str]


class Line(Record, frozen=True):
    kind: Literal["hunk", "same", "added", "removed"]
    text: str
    old: int | None = None
    new: int | None = None


class FileDiff(Record, frozen=True):
    lines: list[Line]
    #: Why there are no lines, or not all of them.
    problem: Literal["binary", "too-large"] | None = None


class GraphCommit(Record, frozen=True):
    id: CommitId
    parents: list[CommitId]
    subject: str
    author: str
    at: Timestamp
    branches: list[str]


class Graph(Record, frozen=True):
    #: Children come before their parents.
    commits: list[GraphCommit]
    has_more: bool
    head: CommitId | None
    branch: str | None


class Checkpoint(Record, frozen=True):
    id: CommitId
    at: Timestamp
    origin: Origin
    branch: str | None
    #: A few of the files that differ from the checkpoint before, and how many do.
    changed: list[str]
    changed_count: int
    left_out: list[str]


class Checkpoints(Record, frozen=True):
    #: Newest first. The first is the Memory as it is now.
    checkpoints: list[Checkpoint]


class Restored(Record, frozen=True):
    #: A new branch with the commits that the restore would otherwise have dropped.
    kept_branch: str | None = None
