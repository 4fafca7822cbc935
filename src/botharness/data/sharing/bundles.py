"""A stranger's Git bundle. It is an archive too, so its size is counted before Git expands it. These block."""

import re
import shutil
import zlib
from io import BytesIO
from pathlib import Path
from typing import IO

from pygit2 import Commit, Oid, Repository, Tree, reference_is_valid_name

from botharness.core.errors import Refusal
from botharness.core.sentences import Sentence
from botharness.data.sharing.records import MAX_BYTES, MOST_FILES

#: All versions of all files together.
MAX_EXPANDED_BYTES = 2 * 2**30
_MOST_OBJECTS, _MOST_REFS, _DEEPEST = 1_000_000, 10_000, 64
_OFFSET_DELTA, _REF_DELTA = 6, 7
_REF = re.compile(rb"([0-9a-f]{40}) (\S+)\n")


def split(bundle: Path, pack: Path) -> dict[str, str]:
    """Writes its pack, and returns its HEAD, branches and tags."""
    refs: dict[str, str] = {}
    with bundle.open("rb") as source:
        if source.readline(100) not in (b"# v2 git bundle\n", b"# v3 git bundle\n"):
            raise damaged(Sentence("it is not a Git bundle"))
        while (line := source.readline(1000)) != b"\n":
            if line == b"@object-format=sha1\n":
                continue
            if not (found := _REF.fullmatch(line)) or len(refs) > _MOST_REFS:
                raise damaged(Sentence("it is incomplete"))
            name = found[2].decode(errors="replace")
            if re.match(r"HEAD$|refs/(heads|tags)/", name) and reference_is_valid_name(name):
                refs[name] = found[1].decode()
        start = source.tell()
        try:
            _require_modest(source)
        except (IndexError, zlib.error) as error:
            raise damaged(Sentence("it is damaged")) from error
        source.seek(start)
        with pack.open("wb") as target:
            shutil.copyfileobj(source, target)
    return refs


def adopt(git: Repository, refs: dict[str, str]) -> None:
    """For a repository that has the pack."""
    branches = sorted((name for name in refs if name.startswith("refs/heads/")), key=lambda name: name[11:] != "main")
    if not branches:
        raise damaged(Sentence("it has no branch"))
    counts: dict[Oid, int] = {}
    walker = git.walk(None)
    for name, tip in refs.items():
        walker.push(git[tip].peel(Commit).id)
        if name != "HEAD":
            git.references.create(name, Oid(hex=tip))
    for commit in walker:
        _count_files(commit.tree, counts, 0)
    git.set_head(next((name for name in branches if refs[name] == refs.get("HEAD")), branches[0]))


def damaged(why: str) -> Refusal:
    return Refusal("bad-archive", "The history in the zip cannot be used: {why}. Export the Bot without it.", why=why)


def _count_files(tree: Tree, counts: dict[Oid, int], depth: int) -> int:
    """A few trees that name each other many times can stand for billions of files."""
    if tree.id not in counts:
        if depth > _DEEPEST:
            raise damaged(Sentence("it has folders nested past the limit of {deepest}", deepest=_DEEPEST))
        sizes = (_count_files(each, counts, depth + 1) if isinstance(each, Tree) else 1 for each in tree)
        counts[tree.id] = max(1, sum(sizes))
        if counts[tree.id] > MOST_FILES:
            raise _too_large(Sentence("{limit:,} files in a commit", limit=MOST_FILES))
    return counts[tree.id]


def _require_modest(pack: IO[bytes]) -> None:
    count, total = int.from_bytes(pack.read(12)[8:]), 0
    if count > _MOST_OBJECTS:
        raise _too_large(Sentence("{limit:,} objects", limit=_MOST_OBJECTS))
    for _ in range(count):
        head = _number(pack)
        kind, size = head >> 4 & 7, head >> 7 << 4 | head & 15
        if kind == _OFFSET_DELTA:
            _number(pack)
        elif kind == _REF_DELTA:
            pack.read(20)
        if size <= MAX_BYTES:
            start = BytesIO(_inflate(pack, size))
            if kind in (_OFFSET_DELTA, _REF_DELTA):  # It starts with the sizes of its base and of its result.
                size = max(size, _number(start), _number(start))
        total += size
        if size > MAX_BYTES or total > MAX_EXPANDED_BYTES:
            raise _too_large(
                Sentence(
                    "{limit} MiB a file and {other_limit} GiB in all",
                    limit=MAX_BYTES >> 20,
                    other_limit=MAX_EXPANDED_BYTES >> 30,
                )
            )


def _number(stream: IO[bytes]) -> int:
    """Seven bits a byte, the lowest first."""
    value = 0
    for shift in range(0, 70, 7):
        byte = stream.read(1)[0]
        value |= (byte & 127) << shift
        if byte < 128:
            return value
    raise damaged(Sentence("it is damaged"))


def _inflate(pack: IO[bytes], size: int) -> bytes:
    """Passes over one object, and returns its first bytes."""
    inflater, start = zlib.decompressobj(), b""
    while not inflater.eof:
        packed = pack.read(4096)
        content = inflater.decompress(packed)
        start, size = start + content[: 20 - len(start)], size - len(content)
        if not packed or size < 0:
            raise damaged(Sentence("it is damaged"))
    pack.seek(-len(inflater.unused_data), 1)
    return start


def _too_large(limit: str) -> Refusal:
    return Refusal("archive-too-large", "The history in the zip expands past the limit of {limit}.", limit=limit)
