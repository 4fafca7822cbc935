"""How often each Memory was committed to. These functions block."""

from collections import Counter
from datetime import date, datetime, time, tzinfo
from itertools import islice
from pathlib import Path

from botharness.bots.identity.store import Slug
from botharness.core.errors import Refusal
from botharness.core.records import Record

_MOST_WALKED = 10_000


class MemoryActivity(Record, frozen=True):
    slug: Slug
    #: For each day. Absent if Git cannot read this Memory, which is not the same as no commits.
    commits: list[int] | None = None
    uncommitted: bool = False


def read(slug: Slug, memory: Path, days: list[date], zone: tzinfo) -> MemoryActivity:
    """Counts the commits on any local branch, by their committer's time. Checkpoints are on no branch."""
    from botharness.bots.soul import repository

    start, end = (datetime.combine(*moment, zone).timestamp() for moment in ((days[0], time.min), (days[-1], time.max)))
    try:
        with repository.opened(memory) as git:
            head = repository.head(git)
            # Unsorted, libgit2 goes newest first and loads only as much history as is asked for.
            walker = git.walk(head.id if head else None)
            for name in git.references:
                if name.startswith("refs/heads/"):
                    walker.push(git.references[name].resolve().target)
            times = (commit.commit_time for commit in islice(walker, _MOST_WALKED))
            made = Counter(datetime.fromtimestamp(at, zone).date() for at in times if start <= at <= end)
            repository.require_readable_rules(git)
            return MemoryActivity(slug, [made[day] for day in days], bool(git.status(untracked_files="normal")))
    except Refusal:
        return MemoryActivity(slug)
