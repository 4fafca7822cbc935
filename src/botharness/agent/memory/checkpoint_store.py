"""Where a Memory's checkpoints are kept: a bare repository beside it, which no Bot can reach. These functions block.

It has its own copy of every object that a checkpoint needs. A hard link would not do, since the Bot could overwrite it.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from pygit2 import Commit, GitError, Oid, Repository, init_repository
from pygit2.enums import ObjectType, RepositoryOpenFlag

from botharness.bots.soul import objects, places, repository, writing
from botharness.core import files
from botharness.core.errors import Refusal

KEPT = 200
_REFS = "refs/botharness/recovery/"


@contextmanager
def opened(memory: Path) -> Iterator[Repository]:
    """Makes it on first use. No other thread uses the Memory meanwhile."""
    with repository.exclusive(memory):
        if not places.checkpoint_list(memory).exists():
            _create(memory)
        refs = places.checkpoints(memory) / "refs"
        if not refs.is_dir():  # It holds no file, so a copy may have left it out.
            refs.mkdir()
        store = Repository(places.checkpoints(memory), RepositoryOpenFlag.NO_SEARCH | RepositoryOpenFlag.BARE)
        try:
            yield store
        finally:
            store.free()


def numbered(git: Repository) -> dict[int, Oid]:
    """Newest first."""
    names = (name.removeprefix(_REFS) for name in git.references if name.startswith(_REFS))
    numbers = sorted((int(name) for name in names if name.isascii() and name.isdigit()), reverse=True)
    targets = {number: git.references.get(f"{_REFS}{number}") for number in numbers}
    return {number: ref.target for number, ref in targets.items() if ref and isinstance(ref.target, Oid)}


def add(store: Repository, git: Repository, checkpoint: Oid, trees: list[Oid]) -> None:
    """Its `trees` must be whole. The history behind it is taken as far as `git` has it."""
    objects.copy(git, objects.reachable(git, trees, store.odb.exists), _objects(store))
    objects.copy(git, _lacking(store, git, checkpoint), _objects(store))
    earlier = numbered(store)
    number = max(earlier, default=0) + 1
    _write_list(store, kept := {number: checkpoint, **dict(list(earlier.items())[: KEPT - 1])})
    if number % KEPT == 0:
        with suppress(OSError, GitError, KeyError):  # It only makes room.
            _prune(store, list(kept.values()))


def copy_back(store: Repository, git: Repository, tips: list[Oid]) -> None:
    """Gives the Memory's repository whatever it has lost of these commits and trees."""
    lost = [oid for oid in _held(store, tips) if not _is_readable(git, oid)]
    objects.copy(store, lost, writing.draft_folder(Path(git.workdir)))
    parents = {oid: store[oid].peel(Commit).parent_ids for oid in lost if store[oid].type == ObjectType.COMMIT}
    if cut := [oid for oid in parents if not all(each in store.odb or each in git.odb for each in parents[oid])]:
        writing.mark_shallow(git, cut)
    writing.keep_objects(git)


def _create(memory: Path) -> None:
    """Moves in the checkpoints that the first release kept in the Memory's own repository."""
    with repository.opened(memory) as git:
        files.remove(folder := places.checkpoints(memory))
        folder.mkdir()
        store, moved = init_repository(folder, bare=True, initial_head="main"), {}
        try:
            for number, checkpoint in numbered(git).items():
                with suppress(GitError, KeyError):  # It was damaged.
                    objects.copy(git, _lacking(store, git, checkpoint), _objects(store))
                    moved[number] = checkpoint
            _write_list(store, moved)
        finally:
            store.free()
        for number in moved:
            with suppress(Refusal):
                writing.delete_ref(git, f"{_REFS}{number}")


def _lacking(store: Repository, git: Repository, tip: Oid) -> list[Oid]:
    """An object is stored after all that it names, so there is no need to look behind one that the store has."""
    return objects.reachable(git, [tip], lambda oid: oid in store.odb or oid not in git.odb)


def _held(store: Repository, tips: list[Oid]) -> list[Oid]:
    return objects.reachable(store, tips, lambda oid: oid not in store.odb)


def _write_list(store: Repository, checkpoints: Mapping[int, Oid]) -> None:
    """In one step and without Git's lock files, which a Host that is killed would leave behind."""
    lines = "".join(f"{oid} {_REFS}{number}\n" for number, oid in checkpoints.items())
    files.write_atomically(Path(store.path, "packed-refs"), lines.encode())


def _prune(store: Repository, kept: list[Oid]) -> None:
    folder = _objects(store)
    old = [*folder.glob("??"), *folder.glob("pack/*")]
    if objects.pack(store, _held(store, kept), folder / "pack"):
        files.sync_folder(folder / "pack")
        for path in old:
            files.remove(path)


def _is_readable(git: Repository, oid: Oid) -> bool:
    try:
        git.odb.read(oid)
    except (GitError, KeyError, OSError):
        return False
    return True


def _objects(store: Repository) -> Path:
    return Path(store.path, "objects")
