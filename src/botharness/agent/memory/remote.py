"""The repository's side of a sync. These functions block."""

from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pygit2 import Commit, Oid, Repository, init_repository

from botharness.bots.soul import repository, writing
from botharness.bots.soul.transport import checked_url
from botharness.core.errors import Refusal
from botharness.core.text import one_line, shorten

_TRACKING = "refs/remotes/origin/"
#: Bounded, to keep the approval readable.
_MOST_LISTED = 30


class Plan(NamedTuple):
    url: str
    branch: str
    head: str | None
    #: The commits that the remote did not have at the last sync.
    outgoing: list[str]


def plan(memory: Path) -> Plan:
    with repository.opened(memory) as git:
        if "remote.origin.url" not in git.config or not (url := git.config["remote.origin.url"]):
            raise Refusal("no-remote", "This Memory has no remote. Its owner can run: git remote add origin <URL>")
        if git.is_shallow:
            raise Refusal("git-error", "A shallow clone cannot be synced. Its owner can run: git fetch --unshallow")
        branch, head = repository.branch(git), repository.head(git)
        if branch is None:
            raise Refusal("no-branch", "HEAD is detached. Switch to a branch first.")
        walker = git.walk(head.id if head else None)
        for tip in _tracking(git).values():
            walker.hide(tip)
        outgoing = [_line(commit) for commit in islice(walker, _MOST_LISTED + 1)]
        outgoing[_MOST_LISTED:] = ["… and older commits"] * (len(outgoing) > _MOST_LISTED)
        return Plan(checked_url(url), branch, repository.head_id(git), outgoing)


def make_stand_in(memory: Path, folder: Path) -> None:
    """A repository with the Memory's tracking refs and none of its settings, for `git` to run and write in."""
    init_repository(folder, bare=True).free()
    (folder / "objects/info/alternates").write_bytes(bytes(memory / ".git/objects"))
    with repository.opened(memory) as git:
        (folder / "packed-refs").write_text("".join(f"{tip} {name}\n" for name, tip in _tracking(git).items()))


def track(memory: Path, stand_in: Path, tips: dict[str, str]) -> None:
    with repository.opened(memory) as git:
        writing.keep_objects(git, stand_in / "objects")
        known = _tracking(git)
        for name in known.keys() - tips.keys():
            writing.delete_ref(git, name)
        for name, tip in tips.items():
            if str(known.get(name)) != tip:
                writing.set_ref(git, name, Oid(hex=tip))


def ahead_and_behind(memory: Path, ours: str, theirs: str) -> tuple[int, int]:
    with repository.opened(memory) as git:
        return git.ahead_behind(ours, theirs)


def _tracking(git: Repository) -> dict[str, Oid]:
    targets = {name: git.references[name].target for name in git.references if name.startswith(_TRACKING)}
    return {name: target for name, target in targets.items() if isinstance(target, Oid)}


def _line(commit: Commit) -> str:
    return f"{str(commit.id)[:10]} {shorten(one_line(commit.raw_message.decode(errors='replace')), 100)}"
