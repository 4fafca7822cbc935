"""What a Bot's zip may hold, and what a preview says of it."""

import re
from typing import Annotated, Literal

from msgspec import Meta

from botharness.agent.schedules.cadence import Cadence
from botharness.agent.schedules.store import Prompt, Title
from botharness.bots.identity.directory import Bot
from botharness.bots.identity.store import Slug
from botharness.core.records import Arguments, Record

#: Upstream's limits, so that each product reads the other's zips.
MAX_BYTES, MOST_FILES = 100 * 2**20, 20_000
HISTORY_PATH = ".botharness/git-history.bundle"
SCHEDULES_PATH = ".botharness/schedules.json"

#: `known` is a key that this Host holds, and `file` a name such as `.env`.
SecretKind = Literal["private-key", "token", "password", "known", "file"]


class Finding(Record, frozen=True):
    """A likely secret. Its value is never part of this."""

    kind: SecretKind
    #: A file's path, a schedule's title, or a commit's id with a path.
    where: str
    line: int | None = None


class SharedSchedule(Record, frozen=True):
    """A schedule without its Channel, its history and whatever was allowed for it."""

    title: Title
    prompt: Prompt
    cadence: Cadence
    #: The command that decides whether the Bot is woken.
    check: Annotated[str, Meta(max_length=100_000)] | None = None
    verbatim: bool = False


class SkippedFile(Record, frozen=True):
    what: str
    why: str


class SharedFile(Record, frozen=True):
    path: str
    size: int
    #: `suggested` is the Soul and the skills, unless they seem to hold a secret.
    choice: Literal["required", "suggested", "optional"]
    findings: list[Finding]


class Extra(Record, frozen=True):
    count: int
    findings: list[Finding]


class SharePreview(Record, frozen=True):
    file_name: str
    files: list[SharedFile]
    #: What cannot go in a zip.
    skipped: list[SkippedFile]
    schedules: Extra


class Choice(Arguments, frozen=True):
    slug: Slug
    #: Left out, it means the suggested files.
    paths: list[str] | None = None
    history: bool = False
    schedules: bool = False
    allow_secrets: bool = False


class Imported(Record, frozen=True):
    bot: Bot
    files: int
    schedules: int
    skipped: list[SkippedFile]


def file_name(title: str, extension: str) -> str:
    """One that any system accepts."""
    stem = re.sub(r"\W+", "-", title).strip("-")[:60]
    return f"{stem or 'botharness'}.{extension}"
