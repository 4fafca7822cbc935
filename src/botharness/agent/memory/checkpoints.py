"""Recovery checkpoints: commits under private refs, on no branch. These functions block.

As with a stash, a checkpoint's tree is the working tree, and its parents are the index and then HEAD.
"""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice

import msgspec
from pygit2 import Commit, GitError, Oid, Repository, Signature, Tree

from botharness.agent.memory import snapshots
from botharness.agent.memory.records import Checkpoint, Origin, Restored
from botharness.agent.memory.snapshots import Snapshot
from botharness.bots.soul import repository, writing
from botharness.core.clock import timestamp
from botharness.core.errors import NotFound, Refusal
from botharness.core.records import Record, to_json
from botharness.core.sentences import encodable

REFS = "refs/botharness/recovery/"
KEPT = 200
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


def capture(git: Repository, origin: Origin, now: datetime) -> None:
    """Adds a checkpoint, unless the latest is the Memory as it is."""
    latest, snapshot = next(_stored(git), None), working_tree(git)
    index, head, branch = snapshots.staged(git), repository.head(git), repository.branch(git)
    state = (snapshot.tree.id, index.id, head.id if head else None, branch, snapshot.left_out)
    if latest and state == latest.state:
        return
    changed = [delta.new_file.path for delta in latest.commit.tree.diff_to_tree(snapshot.tree).deltas] if latest else []
    named = [encodable(path) for path in changed[:_MOST_NAMED]]
    message = to_json(_Message(origin, branch, named, len(changed), snapshot.left_out))
    host = Signature(repository.NAME, repository.EMAIL, int(now.timestamp()), 0)
    parents = [git.create_commit(None, host, host, "Index of a checkpoint", index.id, []), *([head.id] if head else [])]
    numbers = _numbers(git)
    commit = git.create_commit(None, host, host, f"Checkpoint\n\n{message}", snapshot.tree.id, parents)
    writing.set_ref(git, f"{REFS}{max(numbers, default=0) + 1}", commit)
    for number in numbers[KEPT - 1 :]:
        writing.delete_ref(git, f"{REFS}{number}")


def working_tree(git: Repository) -> Snapshot:
    repository.require_readable_rules(git)
    latest, head = next(_stored(git), None), repository.head(git)
    # After a commit or a switch, other files may be tracked in spite of .gitignore.
    usable = latest is not None and latest.head == (head.id if head else None)
    return snapshots.take(git, latest.commit.tree if latest and usable else None)


def every(git: Repository) -> list[Checkpoint]:
    return [
        Checkpoint(
            id=str(each.commit.id),
            at=timestamp(datetime.fromtimestamp(each.commit.commit_time, UTC)),
            **msgspec.structs.asdict(each.message),
        )
        for each in islice(_stored(git), KEPT)
    ]


def tree_of(git: Repository, checkpoint_id: str) -> Tree:
    return _find(git, checkpoint_id).commit.tree


def restore(git: Repository, checkpoint_id: str, expected_current_id: str, now: datetime) -> Restored:
    repository.require_settled(git)
    target = _find(git, checkpoint_id)
    capture(git, "host-observation", now)
    current = next(_stored(git))
    if str(current.commit.id) != expected_current_id:
        raise Refusal("memory-changed", "The Memory has changed since you looked. Check it again before restoring.")
    as_it_is = Snapshot(current.commit.tree, current.message.left_out)
    with writing.changed_index(git) as index:
        snapshots.put_back(git, as_it_is, target.commit.tree, spared=target.message.left_out)
        index.read_tree(target.index)
    kept_branch = _move_head(git, target)
    if target.head and target.head != current.head:
        name = f"refs/heads/{target.message.branch}" if target.message.branch else "HEAD"
        host = Signature(repository.NAME, repository.EMAIL)
        writing.log_move(git, name, current.head, target.head, host, "restore: a checkpoint")
    capture(git, "human-command", now)
    return Restored(kept_branch)


def _move_head(git: Repository, target: _Stored) -> str | None:
    if target.message.branch is None:
        writing.set_ref(git, "HEAD", target.commit.parent_ids[1])
        return None
    name, kept_branch = f"refs/heads/{target.message.branch}", None
    reference = git.references.get(name)
    tip = reference.peel(Commit).id if reference else None
    if tip and tip != target.head and not (target.head and git.descendant_of(target.head, tip)):
        kept_branch = f"before-restore-{str(tip)[:7]}"
        writing.set_ref(git, f"refs/heads/{kept_branch}", tip)
    if target.head:
        writing.set_ref(git, name, target.head)
    elif reference:
        writing.delete_ref(git, name)
    writing.set_ref(git, "HEAD", name)
    return kept_branch


def _find(git: Repository, checkpoint_id: str) -> _Stored:
    if found := next((each for each in _stored(git) if str(each.commit.id) == checkpoint_id), None):
        return found
    raise NotFound("There is no such checkpoint. Only the latest {kept} are kept.", kept=KEPT)


def _numbers(git: Repository) -> list[int]:
    names = (name.removeprefix(REFS) for name in git.references if name.startswith(REFS))
    return sorted((int(name) for name in names if name.isascii() and name.isdigit()), reverse=True)


def _stored(git: Repository) -> Iterator[_Stored]:
    """Newest first, passing over any that was damaged."""
    for number in _numbers(git):
        with suppress(GitError, KeyError, ValueError, msgspec.DecodeError):
            commit = git.references[f"{REFS}{number}"].peel(Commit)
            if commit.parents:
                yield _Stored(commit, msgspec.json.decode(commit.message.partition("\n\n")[2], type=_Message))
