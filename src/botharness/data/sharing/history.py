"""The history of a Memory's current branch, as a Git bundle. These functions block."""

from pathlib import Path

from pygit2 import Blob, Commit, Oid, PackBuilder, Repository, Tree
from pygit2.enums import SortMode

from botharness.bots.soul import repository
from botharness.core.errors import Refusal
from botharness.data.sharing import secret_scan
from botharness.data.sharing.records import Extra, Finding
from botharness.data.sharing.secret_scan import Redact

_MOST_FINDINGS = 50


def preview(memory: Path, redact: Redact) -> Extra:
    with repository.opened(memory) as git:
        commits = _commits(git)
        return Extra(len(commits), _findings(git, commits, redact))


def bundle(memory: Path, folder: Path, redact: Redact) -> tuple[bytes, Path, list[Finding]]:
    """The bundle's header, and the pack that follows it. No other branch, checkpoint or setting is in them."""
    with repository.opened(memory) as git:
        commits = _commits(git)
        builder = PackBuilder(git)
        for commit_id in commits:
            builder.add_recur(commit_id)
        builder.write(folder)
        tip, branch = commits[-1], repository.branch(git) or "main"
        header = f"# v2 git bundle\n{tip} HEAD\n{tip} refs/heads/{branch}\n\n".encode()
        return header, next(folder.glob("*.pack")), _findings(git, commits, redact)


def _commits(git: Repository) -> list[Oid]:
    """Oldest first."""
    head = repository.head(git)
    if head is None or git.is_shallow:
        raise Refusal("no-history", "This Memory has no complete history to share.")
    return [commit.id for commit in git.walk(head.id, SortMode.TOPOLOGICAL | SortMode.REVERSE)]


def _findings(git: Repository, commits: list[Oid], redact: Redact) -> list[Finding]:
    """Every version of every file is read once. A line that stays through many versions is named once."""
    seen: set[tuple[str, Oid]] = set()
    findings: dict[tuple[str, str], Finding] = {}

    def note(commit: Commit, path: str, found: list[Finding]) -> None:
        for each in found:
            findings.setdefault((path, each.kind), Finding(each.kind, f"{commit.short_id} {path}".strip(), each.line))

    for commit_id in commits:
        commit = git[commit_id].peel(Commit)
        note(commit, "", secret_scan.in_text("", commit.raw_message, redact))
        waiting = [("", commit.tree)]
        while waiting and len(findings) < _MOST_FINDINGS:
            prefix, tree = waiting.pop()
            for entry in tree:
                name = (entry.raw_name or b"").decode(errors="replace")
                if (name, entry.id) in seen:
                    continue
                seen.add((name, entry.id))
                if isinstance(entry, Tree):
                    waiting.append((f"{prefix}{name}/", entry))
                elif isinstance(entry, Blob):
                    note(commit, prefix + name, secret_scan.in_file(prefix + name, entry.data, redact))
    return list(findings.values())[:_MOST_FINDINGS]
