"""How an approval's scope names the Grants that it was asked under."""

from collections.abc import Sequence
from typing import Literal

from botharness.bots.access.grants import Grant
from botharness.core.regex import lazy_regex

_KEY = lazy_regex(r": (orchestrator|assignment)((?: \w+@\d+)*) ?(?: on |\Z)")


def key(role: Literal["orchestrator", "assignment"], held: Sequence[Grant]) -> str:
    return f"{role} {' '.join(map(_revision, held))}"


def is_current(scope: str, held: Sequence[Grant]) -> bool:
    """Whether a Bot with these Grants could still be asked in this scope. One that names no Grants always can."""
    if not (found := _KEY.search(scope)):
        return True
    named, now = set(found[2].split()), set(map(_revision, held))
    return named == now if found[1] == "orchestrator" else named <= now


def is_narrowed(scope: str, held: Sequence[Grant]) -> bool:
    """Whether a Grant that it names has since been revoked or made read-only."""
    found = _KEY.search(scope)
    return not all(
        any(each == _revision(grant) or (grant.writable and each.startswith(f"{grant.id}@")) for grant in held)
        for each in (found[2].split() if found else ())
    )


def _revision(grant: Grant) -> str:
    return f"{grant.id}@{grant.revision}"
