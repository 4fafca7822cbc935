"""Looks through the Profile's files for phrases. These functions block."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from botharness.bots.soul import places
from botharness.chat.attachments import store as attachments
from botharness.core.errors import Refusal
from botharness.core.profile import Profile
from botharness.data.deletion.phrases import Finder
from botharness.data.deletion.reports import Copy
from botharness.engine.files import tree
from botharness.engine.files.opening import open_regular


def that_stay(profile: Profile, finder: Finder, going: Collection[str]) -> Iterator[Copy]:
    """Every file of the Profile that a purge neither rewrites nor deletes. `going` are attachments."""
    files = attachments.home(profile)
    opened = (profile.home, profile.home / "bots", *map(profile.bot_folder, _slugs_on_disk(profile)), files)
    memories = [profile.memory(slug) for slug in _slugs_on_disk(profile)]
    dealt_with = {
        *opened,
        profile.undo_links,
        *map(places.checkpoints, memories),
        *_disposable_roots(profile),
        *(files / file_id for file_id in going),
    }
    for root in sorted(path for folder in opened for path in folder.glob("*")):
        if root not in dealt_with and not root.name.startswith(profile.database.name):
            yield from (Copy("file", _shown(path)) for path in _holding(root, finder))
    for memory in memories if finder else ():
        if _is_in_history(memory, finder):
            yield Copy("memory-history", str(memory))
        if _may_be_in_checkpoints(memory, finder):
            yield Copy("memory-history", str(places.checkpoints(memory)))


def disposable(profile: Profile, finder: Finder) -> Iterator[Path]:
    """Spilled results and temporary files that hold a phrase."""
    for root in _disposable_roots(profile):
        for path in _holding(root, finder):
            # The whole of a Session's folder, because a name in it may be the phrase, and is about to be recorded.
            yield root / path.relative_to(root).parts[0]


def remote_of(memory: Path) -> list[Copy]:
    from botharness.bots.soul import repository

    with suppress(Refusal), repository.opened(memory) as git:
        return [Copy("memory-remote", re.sub(r"(?<=://)[^/]*@", "", each.url)) for each in git.remotes if each.url]
    return []


def _disposable_roots(profile: Profile) -> list[Path]:
    return [profile.home / "tmp", *(profile.bot_folder(slug) / "spill" for slug in _slugs_on_disk(profile))]


def _slugs_on_disk(profile: Profile) -> list[str]:
    """With those of deleted Bots whose Memory was kept."""
    return sorted(folder.name for folder in profile.home.glob("bots/*"))


def _holding(root: Path, finder: Finder) -> Iterator[Path]:
    # Closing a descriptor of a database would drop this process's locks on it.
    if finder and ".db" not in root.name:
        with suppress(OSError), open_regular(root) as file:
            yield from [root] * finder.is_in_file(file)
    for node in tree.nodes(root) if finder else ():
        if node.kind == "file" and ".git/" not in node.path:
            with suppress(OSError), node.open() as file:
                if finder.within(_shown(node.path)) or finder.is_in_file(file):
                    yield root / node.path


def _is_in_history(memory: Path, finder: Finder) -> bool:
    """Commits are compressed, so no search of their files would find it."""
    from botharness.bots.soul import repository

    with suppress(Refusal), repository.opened(memory) as git:
        return finder.is_in_any(git.odb.read(oid)[1] for oid in git.odb)
    return False


def _may_be_in_checkpoints(memory: Path, finder: Finder) -> bool:
    """A damaged repository that a restore has put there cannot be searched."""
    from botharness.agent.memory import checkpoint_store

    if not places.checkpoint_list(memory).exists():
        return False
    with suppress(Refusal), checkpoint_store.opened(memory) as store:
        has_damaged = any(places.checkpoints(memory).glob("damaged-*"))
        return has_damaged or finder.is_in_any(store.odb.read(oid)[1] for oid in store.odb)
    return True


def _shown(path: Path | str) -> str:
    return str(path).encode(errors="replace").decode()
