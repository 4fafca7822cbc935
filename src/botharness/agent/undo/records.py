"""Changes as clients see them."""

from typing import Literal, NewType

from botharness.bots.identity.store import Slug
from botharness.core.clock import Timestamp
from botharness.core.events import Broadcast
from botharness.core.records import Record

ChangeId = NewType("ChangeId", str)
#: `saved-meanwhile`: someone else seems to have written it during a command. `moved-in`: it came from outside the
#: Grants, so there may be no other copy.
Doubt = Literal["saved-meanwhile", "moved-in"]


class FolderChange(Record, frozen=True):
    """What one Turn, or one background job, changed in granted folders."""

    id: ChangeId
    at: Timestamp
    file_count: int
    #: How many of those cannot be put back, because no copy was kept.
    not_kept: int
    #: It may include others' edits: a job, a long command or another Session's was running, or the Host went down.
    uncertain: bool
    undone: bool


class ChangedFile(Record, frozen=True):
    #: Names the file to `folderChangeDiff`, `folderChangeUndo` and `folderChangeRedo`.
    number: int
    path: str
    status: Literal["added", "modified", "deleted"]
    #: Whether it can be put back.
    kept: bool
    #: Why it is undone only when it is picked by its `number`.
    doubt: Doubt | None = None


class LeftFile(Record, frozen=True):
    path: str
    #: `only-copy`: it was moved or copied from a path that is left alone. `git-setting`: a Bot may have written
    #: this hook or setting, so it is kept as `*.unapproved`. For the last two, see `ChangedFile.doubt`.
    reason: Literal["changed-since", "not-kept", "only-copy", "failed", "git-setting", "saved-meanwhile", "moved-in"]


class Reverted(Record, frozen=True):
    change_id: ChangeId
    #: The paths that were put back or removed.
    restored: list[str]
    left: list[LeftFile]


class FolderChangesChanged(Broadcast, frozen=True):
    """`folderChanges` has a new answer for this Bot."""

    topic = "folder-changes/changed"
    slug: Slug
