"""Git on the Host's side. libgit2 runs no hook, filter or monitor that a repository configures.

libgit2 is trusted to compare the working tree, but never to copy from or to it: it would follow a link that a Bot
swapped in meanwhile. For the same reason only `writing` changes `.git`. These functions block, and importing this
module costs several megabytes: do both on a thread, when needed.
"""

import os
import shutil
import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from pygit2 import Commit, GitError, Index, IndexEntry, Odb, Repository, Signature, Tree, init_repository
from pygit2.enums import FileMode, RepositoryOpenFlag, RepositoryState

from botharness.bots.soul import places, writing
from botharness.core.errors import Refusal, StorageUnavailable
from botharness.engine.files import files
from botharness.engine.files.roots import Place, Root

NAME, EMAIL = "BotHarness", "host@botharness.invalid"

_CONFIG = "[core]\n\trepositoryformatversion = 0\n\tbare = false\n"
_RULE_FILES = {".gitignore", ".gitattributes", ".gitmodules"}

_locks: defaultdict[Path, threading.RLock] = defaultdict(threading.RLock)


def init(memory: Path, contents: Mapping[str, str]) -> None:
    try:
        memory.mkdir(parents=True)
        git = init_repository(memory, initial_head="main")
        for name, text in contents.items():
            files.write(places.exactly(memory, name), text)
            git.index.add(name)
        git.index.write()
        author = Signature(NAME, EMAIL)
        git.create_commit("HEAD", author, author, "Start Memory", git.index.write_tree(), [])
    except (OSError, GitError, Refusal) as error:
        raise StorageUnavailable("The Memory could not be saved: {cause}", cause=error) from error


def complete(memory: Path) -> None:
    """Makes what is left of `.git`, if anything, a repository again. It replaces nothing."""
    root = Root(memory, writable=True)
    for name in ("objects/info", "objects/pack", "refs/heads", "refs/tags"):
        place = Place(memory / ".git" / name, root, None)
        with place.open_folder(place.path, create=True):
            pass
    for name, text in (("config", _CONFIG), ("HEAD", "ref: refs/heads/main\n")):
        if not os.path.lexists(path := memory / ".git" / name):
            files.write(Place(path, root, None), text)


@contextmanager
def exclusive(memory: Path) -> Iterator[None]:
    """Keeps the Host's other threads out of the Memory's repository, and makes Git's errors refusals."""
    if memory.is_symlink():  # libgit2 would resolve it, and then name objects that were drafted beside the link.
        raise Refusal(
            "git-error",
            "{memory} is a link, which is not followed. Move or mount the folder itself there.",
            memory=memory,
        )
    with _locks[memory]:
        try:
            yield
        except (OSError, GitError, KeyError, ValueError) as error:  # pygit2 raises all of these for a damaged one.
            raise Refusal("git-error", "Git cannot use this Memory: {cause}", cause=error) from error


@contextmanager
def opened(memory: Path, *, stand_in: Path | None = None) -> Iterator[Repository]:
    """Only a repository that is all inside its own folder. `stand_in` is one of the Host's, to use for `.git`."""
    with exclusive(memory):
        if not stand_in:
            _require_self_contained(memory / ".git")
        git = Repository(stand_in or memory / ".git", RepositoryOpenFlag.NO_SEARCH | RepositoryOpenFlag.BARE)
        try:
            git.workdir = str(memory)  # Whatever `core.worktree` says.
            with _drafting(git, memory, stand_in or memory / ".git"):
                yield git
        finally:
            git.free()


@contextmanager
def _drafting(git: Repository, memory: Path, git_folder: Path) -> Iterator[None]:
    draft = writing.draft_folder(memory)
    shutil.rmtree(draft, ignore_errors=True)
    objects = Odb()
    with suppress(OSError):  # Reading goes on when the disk is full. Git never writes to an alternate.
        draft.mkdir()
        objects = Odb(str(draft))
    objects.add_disk_alternate(str(git_folder / "objects"))
    git.set_odb(objects)
    try:
        yield
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def head(git: Repository) -> Commit | None:
    return None if git.head_is_unborn else git.head.peel(Commit)


def head_id(git: Repository) -> str | None:
    commit = head(git)
    return str(commit.id) if commit else None


def head_tree(git: Repository) -> Tree:
    commit = head(git)
    return commit.tree if commit else git[git.TreeBuilder().write()].peel(Tree)


def branch(git: Repository) -> str | None:
    """None when HEAD is detached."""
    target = git.references["HEAD"].target
    return target.removeprefix("refs/heads/") if isinstance(target, str) else None


def require_settled(git: Repository) -> None:
    if git.state() != RepositoryState.NONE:
        raise Refusal("git-busy", "A merge or rebase is under way in this Memory. Finish or abort it first.")


def require_readable_rules(git: Repository) -> None:
    """libgit2 would wait for ever on a .gitignore that is a named pipe."""
    for folder, _, names in os.walk(git.workdir):
        for name in _RULE_FILES.intersection(names):
            if Path(folder, name).is_fifo():
                raise Refusal(
                    "git-error", "{folder} is a named pipe, so Git was not used. Remove it.", folder=Path(folder, name)
                )


def save(git: Repository, place: Place, content: bytes, message: str, *, by_human: bool = True) -> None:
    """Writes one file and commits it, with nothing else that happens to be staged. An ignored file is only written."""
    require_settled(git)
    require_readable_rules(git)
    path = _path_of(place)
    with writing.changed_index(git) as index:
        files.write(place, content)
        if path not in index and git.path_is_ignored(path):
            return
        mode = FileMode.BLOB_EXECUTABLE if os.access(place.path, os.X_OK) else FileMode.BLOB
        index.add(entry := IndexEntry(path, git.create_blob(content), mode))
    _commit(git, message, added=entry, by_human=by_human)


def move(git: Repository, source: Place, target: Place | None, message: str) -> None:
    """Renames one file, or without a `target` deletes it, and commits only that. Unstaged edits stay uncommitted."""
    require_settled(git)
    old, entry = _path_of(source), None
    with writing.changed_index(git) as index:
        files.move(source, target)
        if old in index:
            staged = index[old]
            index.remove(old)
            if target:
                index.add(entry := IndexEntry(_path_of(target), staged.id, staged.mode))
    _commit(git, message, added=entry, removed=old, by_human=True)
    with suppress(OSError):  # As Git does, it removes the folders that this has left empty.
        for emptied in source.path.parents[: old.count("/")]:
            with source.open_folder(emptied.parent) as above:
                os.rmdir(emptied.name, dir_fd=above)


def _path_of(place: Place) -> str:
    return place.path.relative_to(place.root.path).as_posix()


def _commit(git: Repository, message: str, *, added: IndexEntry | None, removed: str = "", by_human: bool) -> None:
    parent, alone = head(git), Index()
    alone.read_tree(head_tree(git))
    if removed and removed in alone:
        alone.remove(removed)
    if added:
        alone.add(added)
    tree = alone.write_tree(git)
    if parent is None or parent.tree_id != tree:
        author = Signature("Human", "human@botharness.invalid") if by_human else Signature(NAME, EMAIL)
        old, host, name = parent.id if parent else None, Signature(NAME, EMAIL), branch(git)
        commit = git.create_commit(None, author, host, message, tree, [old] if old else [])
        name = f"refs/heads/{name}" if name else "HEAD"
        writing.set_ref(git, name, commit, expected=old or "")
        writing.log_move(git, name, old, commit, host, f"commit: {message}")


def _require_self_contained(git_folder: Path) -> None:
    """Each of these would let a Bot have the Host read or write another repository, or any file."""
    pointers = (git_folder / "commondir", git_folder / "objects/info/alternates")
    stray = git_folder if git_folder.is_symlink() else next(filter(os.path.lexists, pointers), None)
    if stray := stray or _odd_entry(git_folder):
        raise Refusal("git-error", "{stray} may lead out of the Memory, so Git was not used. Remove it.", stray=stray)


def _odd_entry(folder: Path) -> Path | None:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                with suppress(FileNotFoundError):  # Git has just tidied it away.
                    if entry.name != "hooks" and (found := _odd_entry(Path(entry))):
                        return found
            elif not entry.is_file(follow_symlinks=False) and not entry.name.endswith(".ipc"):
                return Path(entry)
    return None
