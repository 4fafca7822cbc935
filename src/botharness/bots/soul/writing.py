"""How the Host changes a Memory's `.git`, where a running command may swap any name for a link. These functions block.

libgit2 opens files by path, and would follow the link. So it writes only to a draft folder, which no Bot can reach.
What is to be kept is put in place from there, through descriptors that follow none, and under Git's own lock files.
"""

import errno
import os
import re
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pygit2 import Index, Oid, Repository, Signature, reference_is_valid_name

from botharness.core.errors import Refusal, StorageUnavailable
from botharness.core.ids import new_id
from botharness.core.sentences import Sentence
from botharness.engine.files import files
from botharness.engine.files.roots import Place, Root

_NO_COMMIT = "0" * 40
#: A mode that Git never gives a lock file. The Host works on a Memory from one thread at a time, so if it finds such a
#: lock, a Host that was killed has left it.
_OUR_LOCK = stat.S_IRUSR


def draft_folder(memory: Path) -> Path:
    return memory.with_name(f"{memory.name}.draft")


def keep_objects(git: Repository, source: Path | None = None) -> None:
    """Those made since `git` was opened are dropped unless this is called, as it must be before anything names them."""
    source = source or draft_folder(Path(git.workdir))
    # Git takes a pack for whole once its index is there.
    for file in sorted([*source.glob("??/*"), *source.glob("pack/pack-*")], key=lambda each: each.suffix == ".idx"):
        with _folder(git, f"objects/{file.parent.name}") as folder:
            _move(file, folder)


@contextmanager
def changed_index(git: Repository) -> Iterator[Index]:
    draft = draft_folder(Path(git.workdir)) / "index"
    draft.parent.mkdir(exist_ok=True)  # If there was no room for it, this says so before anything is changed.
    with _locked(git, "index") as folder:
        before = None
        with suppress(FileNotFoundError):
            before = os.stat("index", dir_fd=folder, follow_symlinks=False)
            draft.write_bytes(files.read_bytes(folder, "index", 2**30))
        index = Index(str(draft))
        yield index
        index.write()
        if before:  # Git reads again each file that is as new as the index, and must go on doing so.
            os.utime(draft, ns=(before.st_atime_ns, before.st_mtime_ns))
        keep_objects(git)
        _move(draft, folder)
    git.index.read()


def set_ref(git: Repository, name: str, target: Oid | str, *, expected: Oid | str | None = None) -> None:
    """A `target` that is a string names another ref. With `expected`, which is "" for none, the ref must be that."""
    _require_valid(name)
    if isinstance(target, str):
        _require_valid(target)
    keep_objects(git)
    if isinstance(target, Oid):
        require_saved(git, target)
    with _locked(git, name):
        now = git.references.get(name)
        if expected is not None and str(now.target if now else "") != str(expected):
            raise Refusal("git-busy", "Git made another commit in this Memory meanwhile. Try again.")
        files.write(_place(git, name), f"ref: {target}\n" if isinstance(target, str) else f"{target}\n")


def require_saved(git: Repository, commit: Oid) -> None:
    """libgit2 names a commit even if it could not write it."""
    if commit not in git.odb:
        raise StorageUnavailable("The commit could not be saved. Check that the disk has room.")


def delete_ref(git: Repository, name: str) -> None:
    _require_valid(name)
    with _locked(git, name) as folder, _locked(git, "packed-refs") as top:
        with suppress(FileNotFoundError):
            packed = files.read_bytes(top, "packed-refs")
            rest = re.sub(rb"(?m)^[0-9a-f]+ %b\n(\^.*\n)?" % re.escape(name.encode()), b"", packed)
            if rest != packed:
                (draft := draft_folder(Path(git.workdir)) / "packed-refs").write_bytes(rest)
                _move(draft, top)
        with suppress(FileNotFoundError):
            os.unlink(Path(name).name, dir_fd=folder)
    with suppress(OSError):  # An empty folder would be in the way of a ref by its name.
        for emptied in Path(name).parents[:-3]:
            with _folder(git, str(emptied.parent)) as above:
                os.rmdir(emptied.name, dir_fd=above)


def mark_shallow(git: Repository, commits: list[Oid]) -> None:
    """Tells Git not to look for their parents, as in a shallow clone."""
    with _locked(git, "shallow") as top:
        known = ""
        with suppress(FileNotFoundError):
            known = files.read_bytes(top, "shallow").decode()
        files.write(_place(git, "shallow"), "".join(f"{each}\n" for each in {*known.split(), *map(str, commits)}))


def log_move(git: Repository, name: str, old: Oid | None, new: Oid, who: Signature, why: str) -> None:
    """For `git reflog`, which is no reason to fail."""
    line = f"{old or _NO_COMMIT} {new} {who.name} <{who.email}> {who.time} +0000\t{' '.join(why.split())}\n"
    flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK
    for log in {Path("logs", name), Path("logs/HEAD")}:
        with (
            suppress(OSError),
            _folder(git, str(log.parent)) as folder,
            os.fdopen(os.open(log.name, flags, 0o666, dir_fd=folder), "wb") as file,
        ):
            file.write(line.encode())


def _move(draft: Path, folder: int) -> None:
    """It keeps its name, mode and times, and appears whole, even in a Memory that is a mount of its own."""
    try:
        os.replace(draft, draft.name, dst_dir_fd=folder)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        status, copy = draft.stat(), f"tmp_{new_id()}"
        descriptor = os.open(copy, os.O_WRONLY | os.O_CREAT | os.O_EXCL, stat.S_IMODE(status.st_mode), dir_fd=folder)
        try:
            with os.fdopen(descriptor, "wb") as target, draft.open("rb") as source:
                shutil.copyfileobj(source, target)
                target.flush()
                os.utime(descriptor, ns=(status.st_atime_ns, status.st_mtime_ns))
            os.replace(copy, draft.name, src_dir_fd=folder, dst_dir_fd=folder)
        except OSError:
            os.unlink(copy, dir_fd=folder)
            raise
        draft.unlink()


def _require_valid(name: str) -> None:
    """A checkpoint names its branch, which a Bot can choose."""
    if not (name == "HEAD" or (name.startswith("refs/") and reference_is_valid_name(name))):
        raise Refusal("git-error", "{name!r} cannot be the name of a branch.", name=name)


def _place(git: Repository, name: str) -> Place:
    memory = Path(git.workdir)
    return Place(memory / ".git" / name, Root(memory, writable=True), None)


@contextmanager
def _folder(git: Repository, name: str) -> Iterator[int]:
    place = _place(git, name)
    with place.open_folder(place.path, create=True) as folder:
        yield folder


@contextmanager
def _locked(git: Repository, name: str) -> Iterator[int]:
    """Yields the folder that holds `name`."""
    lock = Path(f"{name}.lock")
    with _folder(git, str(lock.parent)) as folder:
        with suppress(FileNotFoundError):
            if stat.S_IMODE(os.lstat(lock.name, dir_fd=folder).st_mode) == _OUR_LOCK:
                os.unlink(lock.name, dir_fd=folder)
        try:
            os.close(os.open(lock.name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, _OUR_LOCK, dir_fd=folder))
        except FileExistsError as error:
            advice = Sentence("Try again, or delete .git/{lock} if it is not.", lock=lock)
            raise Refusal("git-busy", "Git is running in this Memory. {advice}", advice=advice) from error
        try:
            yield folder
        finally:
            os.unlink(lock.name, dir_fd=folder)
