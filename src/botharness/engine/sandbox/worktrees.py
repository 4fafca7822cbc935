"""A linked Git worktree keeps its objects and branches in its main repository's `.git`, which its commands need."""

from collections.abc import Iterator

import msgspec

from botharness.engine.files.repositories import content_of, target_of
from botharness.engine.files.roots import Root, Roots
from botharness.engine.sandbox.view import is_under


def with_git_folders(roots: Roots) -> Roots:
    """Blocks."""
    return msgspec.structs.replace(roots, others=(*roots.others, *_git_folders(roots)))


def _git_folders(roots: Roots) -> Iterator[Root]:
    for root in roots.all:
        marker = root.path / ".git"
        if is_under(root.path, [roots.profile]) or not content_of(marker):
            continue
        own = target_of(marker)
        common = own.parent.parent
        # The repository must name this worktree too, or a `.git` file could open any repository.
        is_linked = own.parent.name == "worktrees" and target_of(own / "gitdir") == marker
        if (
            is_linked
            and content_of(common / "HEAD")
            and not is_under(common, [roots.profile, *(r.path for r in roots.all)])
        ):
            yield Root(common, root.writable)
