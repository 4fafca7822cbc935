"""Recovery checkpoints, which outlast whatever happens to the Memory's own `.git`. These functions block.

A checkpoint is a commit. As with a stash, its tree is the working tree, and its parents are the index and then HEAD.
"""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

import msgspec
from pygit2 import Commit, GitError, Oid, Repository, Signature, Tree

from botharness.agent.memory import checkpoint_store, snapshots
from botharness.agent.memory.records import Checkpoint, Origin, Restored
from botharness.agent.memory.snapshots import Snapshot
from botharness.bots.soul import places, repository, writing
from botharness.core.clock import timestamp
from botharness.core.errors import NotFound, Refusal
from botharness.core.ids import new_id
from botharness.core.records import Record, to_json
from botharness.core.sentences import Sentence, encodable

T = TypeVar("T")
#: Takes a notice for the Human.
Tell = Callable[[Sentence], None]

_MOST_NAMED = 3


class _Message(Record, frozen=True):
    origin: Origin
    branch: str | None
    changed: list[str]
    changed_count: int
    left_out: list[str]


class _Stored(msgspec.Struct, frozen=True):
    commit: Commit
    message: _Message

    @property
    def index(self) -> Tree:
        return self.commit.parents[0].tree

    @property
    def head(self) -> Oid | None:
        return self.commit.parent_ids[1] if len(self.commit.parent_ids) > 1 else None

    @property
    def state(self) -> tuple[object, ...]:
        return self.commit.tree_id, self.index.id, self.head, self.message.branch, self.message.left_out


def capture(memory: Path, origin: Origin, now: datetime, tell: Tell) -> None:
    """Adds a checkpoint, unless the latest is the Memory as it is."""
    with checkpoint_store.opened(memory) as store:
        _capture(memory, store, origin, now, tell)


def mend(memory: Path) -> None:
    """Gives a Memory that has lost its repository an empty one. Only a restore brings commits back."""
    if places.lacks_repository(memory):
        with suppress(Refusal), repository.exclusive(memory):  # If something is in the way, a restore moves it.
            repository.complete(memory)


def every(memory: Path) -> list[Checkpoint]:
    with checkpoint_store.opened(memory) as store:
        return [
            Checkpoint(
                id=str(each.commit.id),
                at=timestamp(datetime.fromtimestamp(each.commit.commit_time, UTC)),
                **msgspec.structs.asdict(each.message),
            )
            for each in _stored(store)
        ]


def compare(memory: Path, checkpoint_id: str, read: Callable[[Snapshot, Tree], T]) -> T:
    """`read` is given the files as they are, and the checkpoint's."""
    with checkpoint_store.opened(memory) as store:
        target = _find(store, checkpoint_id).commit.tree
        return _with_git(memory, lambda git, _: read(_working_tree(git, store), target))


def restore(memory: Path, checkpoint_id: str, expected_current_id: str, now: datetime, tell: Tell) -> Restored:
    with checkpoint_store.opened(memory) as store:
        target = _find(store, checkpoint_id)
        is_damaged = _capture(memory, store, "host-observation", now, tell)
        current = next(_stored(store))
        if str(current.commit.id) != expected_current_id:
            raise Refusal("memory-changed", "The Memory has changed since you looked. Check it again before restoring.")
        if is_damaged:
            _replace_repository(memory, tell)
        with repository.opened(memory) as git:
            repository.require_settled(git)
            checkpoint_store.copy_back(store, git, [oid for oid in (target.index.id, target.head, current.head) if oid])
        with repository.opened(memory) as git:  # Again, or it might not see the packs that have just come.
            restored = _put_back(git, current, target)
        _capture(memory, store, "human-command", now, tell)
        return restored


def _with_git(memory: Path, work: Callable[[Repository, bool], T]) -> T:
    """If the Memory's repository is damaged, `work` is told so, and sees the files as if none had been committed."""
    try:
        with repository.opened(memory) as git:
            repository.head_tree(git)
            return work(git, False)
    except Refusal as refusal:
        if refusal.code != "git-error":
            raise
    with repository.opened(memory, stand_in=places.checkpoints(memory)) as git:
        return work(git, True)


def _capture(memory: Path, store: Repository, origin: Origin, now: datetime, tell: Tell) -> bool:
    """Returns whether the Memory's repository is damaged."""
    latest = next(_stored(store), None)

    def work(git: Repository, is_damaged: bool) -> bool:
        has_lost_history = latest and latest.head and (is_damaged or latest.head not in git.odb)
        snapshot = _working_tree(git, store)
        index, head, branch = snapshots.staged(git), repository.head(git), repository.branch(git)
        if latest and latest.state == (
            snapshot.tree.id,
            index.id,
            head.id if head else None,
            branch,
            snapshot.left_out,
        ):
            return is_damaged
        deltas = latest.commit.tree.diff_to_tree(snapshot.tree).deltas if latest else ()
        changed = [delta.new_file.path for delta in deltas]
        named = [encodable(path) for path in changed[:_MOST_NAMED]]
        message = to_json(_Message(origin, branch, named, len(changed), snapshot.left_out))
        host = Signature(repository.NAME, repository.EMAIL, int(now.timestamp()), 0)
        staged = git.create_commit(None, host, host, "Index of a checkpoint", index.id, [])
        parents = [staged, head.id] if head else [staged]
        commit = git.create_commit(None, host, host, f"Checkpoint\n\n{message}", snapshot.tree.id, parents)
        writing.require_saved(git, commit)
        checkpoint_store.add(store, git, commit, [snapshot.tree.id, index.id])
        if has_lost_history:
            tell(
                Sentence(
                    "This Bot's Memory has lost its Git history. To get it back, open the Memory and restore an "
                    "earlier checkpoint. If you meant to erase it, delete {folder} too, which still holds it.",
                    folder=places.checkpoints(memory),
                )
            )
        return is_damaged

    return _with_git(memory, work)


def _working_tree(git: Repository, store: Repository) -> Snapshot:
    """From here on `git` also finds the store's objects, so it must commit nothing to the Memory."""
    repository.require_readable_rules(git)
    git.odb.add_disk_alternate(str(Path(store.path, "objects")))
    latest, head = next(_stored(store), None), repository.head(git)
    # After a commit or a switch, other files may be tracked in spite of .gitignore.
    usable = latest is not None and latest.head == (head.id if head else None)
    return snapshots.take(git, latest.commit.tree if latest and usable else None)


def _replace_repository(memory: Path, tell: Tell) -> None:
    if os.path.lexists(memory / ".git"):
        shutil.move(memory / ".git", folder := places.checkpoints(memory) / f"damaged-{new_id()}")
        tell(
            Sentence(
                "Git could not use this Memory's .git, so the restore made a new one. The old one, with its other "
                "branches and its remote, is now {folder}.",
                folder=folder,
            )
        )
    repository.complete(memory)


def _put_back(git: Repository, current: _Stored, target: _Stored) -> Restored:
    as_it_is = Snapshot(current.commit.tree, current.message.left_out)
    with writing.changed_index(git) as index:
        snapshots.put_back(git, as_it_is, target.commit.tree, spared=target.message.left_out)
        index.read_tree(target.index)
    kept_branch = _move_head(git, target)
    if target.head and target.head != current.head:
        name = f"refs/heads/{target.message.branch}" if target.message.branch else "HEAD"
        host = Signature(repository.NAME, repository.EMAIL)
        writing.log_move(git, name, current.head, target.head, host, "restore: a checkpoint")
    return Restored(kept_branch)


def _move_head(git: Repository, target: _Stored) -> str | None:
    if target.message.branch is None:
        writing.set_ref(git, "HEAD", target.commit.parent_ids[1])
        return None
    name, kept_branch = f"refs/heads/{target.message.branch}", None
    reference = git.references.get(name)
    tip = reference.peel(Commit).id if reference and reference.resolve().target in git.odb else None
    if tip and tip != target.head and not (target.head and git.descendant_of(target.head, tip)):
        kept_branch = f"before-restore-{str(tip)[:7]}"
        writing.set_ref(git, f"refs/heads/{kept_branch}", tip)
    if target.head:
        writing.set_ref(git, name, target.head)
    elif reference:
        writing.delete_ref(git, name)
    writing.set_ref(git, "HEAD", name)
    return kept_branch


def _find(store: Repository, checkpoint_id: str) -> _Stored:
    if found := next((each for each in _stored(store) if str(each.commit.id) == checkpoint_id), None):
        return found
    raise NotFound("There is no such checkpoint. Only the latest {kept} are kept.", kept=checkpoint_store.KEPT)


def _stored(store: Repository) -> Iterator[_Stored]:
    """Newest first, passing over any that was damaged."""
    for oid in checkpoint_store.numbered(store).values():
        with suppress(GitError, KeyError, ValueError, msgspec.DecodeError):
            commit = store[oid].peel(Commit)
            if commit.parents:
                yield _Stored(commit, msgspec.json.decode(commit.message.partition("\n\n")[2], type=_Message))
