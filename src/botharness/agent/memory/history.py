"""Commits and differences, for the Human to read. These functions block."""

from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from pygit2 import Blob, Commit, Oid, Patch, Repository, Tree
from pygit2.enums import DeltaStatus, DiffOption, SortMode

from botharness.agent.memory import checkpoints, snapshots
from botharness.agent.memory.ledger import Status
from botharness.agent.memory.records import FileDiff, Graph, GraphCommit, Line, MemoryChange, MemoryChanges
from botharness.bots.soul import repository
from botharness.core.clock import timestamp
from botharness.core.errors import InvalidInput, NotFound
from botharness.core.sentences import encodable
from botharness.core.text import shorten
from botharness.engine.files.decoding import as_utf8

T = TypeVar("T")

_MOST_CHANGES = 1000
_MOST_LINES = 5000
_LARGEST_DIFFED_BYTES = 1024 * 1024
_LAST_SECOND = 253_402_300_799
_STATUSES: dict[DeltaStatus, Status] = {DeltaStatus.ADDED: "added", DeltaStatus.DELETED: "deleted"}


class _Comparison(NamedTuple):
    old: Tree
    new: Tree
    left_out: list[str]


def _compared(
    memory: Path, commit_id: str | None, checkpoint_id: str | None, read: Callable[[_Comparison], T]
) -> T | None:
    """None is for HEAD and the files as they are."""
    if commit_id and checkpoint_id:
        raise InvalidInput("Give a commit or a checkpoint, not both.")
    if commit_id:
        with repository.opened(memory) as git:
            commit = git.get(commit_id)
            if not isinstance(commit, Commit):
                raise NotFound("This Memory has no commit {commit_id}.", commit_id=commit_id)
            before = commit.parents[0].tree if commit.parents else git[git.TreeBuilder().write()].peel(Tree)
            return read(_Comparison(before, commit.tree, []))
    if checkpoint_id:
        return checkpoints.compare(
            memory, checkpoint_id, lambda now, then: read(_Comparison(now.tree, then, now.left_out))
        )
    return None


def changes(memory: Path, commit_id: str | None, checkpoint_id: str | None) -> MemoryChanges:
    if found := _compared(memory, commit_id, checkpoint_id, _changes):
        return found
    with repository.opened(memory) as git:
        return _uncommitted(git)


def _changes(compared: _Comparison) -> MemoryChanges:
    diff = compared.old.diff_to_tree(compared.new, DiffOption.INCLUDE_TYPECHANGE)
    listed = [
        MemoryChange(_text(delta.new_file.raw_path), _STATUSES.get(delta.status, "modified"))
        for delta in islice(diff.deltas, _MOST_CHANGES)
    ]
    return MemoryChanges(listed, len(diff), compared.left_out)


def _uncommitted(git: Repository) -> MemoryChanges:
    """Only the files that are listed are read. The rest are counted."""
    repository.require_readable_rules(git)
    memory, head, paths = Path(git.workdir), repository.head_tree(git), iter(snapshots.uncommitted(git))
    listed: list[MemoryChange] = []
    left_out = []
    while len(listed) < _MOST_CHANGES and (path := next(paths, None)):
        try:
            file, old = snapshots.read(memory, path), _blob(head, path)
        except snapshots.UNREADABLE:
            left_out.append(encodable(path))
            continue
        if old is not None:
            listed.append(MemoryChange(path, "modified" if file else "deleted"))
        elif file:
            listed.append(MemoryChange(path, "added"))
    return MemoryChanges(listed, len(listed) + len(list(paths)), left_out)


def diff(memory: Path, commit_id: str | None, checkpoint_id: str | None, path: str) -> FileDiff:
    def read(compared: _Comparison) -> FileDiff:
        return _diff(_blob(compared.old, path), _blob(compared.new, path))

    if found := _compared(memory, commit_id, checkpoint_id, read):
        return found
    with repository.opened(memory) as git:
        try:
            file = snapshots.read(memory, path)
        except snapshots.UNREADABLE:
            return FileDiff([])
        if file and len(file.content) > _LARGEST_DIFFED_BYTES:
            return FileDiff([], "too-large")
        new = git[git.create_blob(file.content)].peel(Blob) if file else None
        return _diff(_blob(repository.head_tree(git), path), new)


def _diff(old: Blob | None, new: Blob | None) -> FileDiff:
    blobs = [blob for blob in (old, new) if blob is not None]
    if any(blob.size > _LARGEST_DIFFED_BYTES for blob in blobs):
        return FileDiff([], "too-large")
    patch = Patch.create_from(as_utf8(old.data) if old else b"", as_utf8(new.data) if new else b"")
    if patch.delta.is_binary:
        return FileDiff([], "binary")
    lines = []
    for hunk in patch.hunks:
        lines.append(Line("hunk", f"@@ -{hunk.old_start},{hunk.old_lines} +{hunk.new_start},{hunk.new_lines} @@"))
        for line in hunk.lines:
            text = _text(line.raw_content).rstrip("\r\n")
            match line.origin:
                case " ":
                    lines.append(Line("same", text, line.old_lineno, line.new_lineno))
                case "+":
                    lines.append(Line("added", text, new=line.new_lineno))
                case "-":
                    lines.append(Line("removed", text, old=line.old_lineno))
            if len(lines) > _MOST_LINES:
                return FileDiff(lines, "too-large")
    return FileDiff(lines)


def graph(git: Repository, limit: int) -> Graph:
    branches: defaultdict[Oid, list[str]] = defaultdict(list)
    for name in git.references:
        reference = git.references[name] if name.startswith(("refs/heads/", "refs/remotes/")) else None
        if reference and isinstance(reference.target, Oid):
            branches[reference.target].append(_text(reference.raw_shorthand))
    head = repository.head(git)
    walker = git.walk(head.id if head else None, SortMode.TOPOLOGICAL | SortMode.TIME)
    for tip in branches:
        walker.push(tip)
    commits = [
        GraphCommit(
            id=str(commit.id),
            parents=[str(parent) for parent in commit.parent_ids],
            subject=shorten(_text(commit.raw_message).strip().partition("\n")[0], 200),
            author=_text(commit.author.raw_name),
            at=timestamp(datetime.fromtimestamp(min(max(commit.commit_time, 0), _LAST_SECOND), UTC)),
            branches=sorted(branches.get(commit.id, [])),
        )
        for commit in islice(walker, limit + 1)
    ]
    return Graph(commits[:limit], len(commits) > limit, repository.head_id(git), repository.branch(git))


def _blob(tree: Tree, path: str) -> Blob | None:
    found = tree[path] if path in tree else None  # noqa: SIM401 (a Tree has no `get`)
    return found if isinstance(found, Blob) else None


def _text(raw: bytes | None) -> str:
    return (raw or b"").decode(errors="replace")
