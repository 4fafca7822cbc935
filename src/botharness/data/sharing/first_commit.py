"""Makes a folder of files a Git repository, while no Bot can reach it yet. These functions block."""

from collections.abc import Mapping
from pathlib import Path

from pygit2 import GitError, Signature, init_repository

from botharness.bots.soul import repository, writing
from botharness.core.errors import Refusal
from botharness.data.sharing import bundles


def init(memory: Path) -> Path:
    """Returns the place for a pack."""
    init_repository(memory, initial_head="main").free()
    return memory / ".git/objects/pack/pack-imported.pack"


def commit(memory: Path, refs: Mapping[str, str] | None, message: str) -> None:
    """On top of the history that `refs` names, if the files differ from its last commit."""
    with repository.opened(memory) as git:
        if refs is not None:
            try:
                bundles.adopt(git, dict(refs))
            except (GitError, KeyError, ValueError) as error:
                raise bundles.damaged(str(error)) from error
        parent = repository.head(git)
        if parent:
            git.index.read_tree(parent.tree)
        try:
            git.index.add_all()
        except GitError as error:
            raise Refusal("bad-archive", "Git cannot hold these files: {cause}.", cause=error) from error
        git.index.write()
        tree = git.index.write_tree()
        if parent is None or parent.tree_id != tree:
            author = Signature(repository.NAME, repository.EMAIL)
            git.create_commit("HEAD", author, author, message, tree, [parent.id] if parent else [])
        writing.keep_objects(git)
