from typing import Annotated

from msgspec import Meta

from botharness.core.errors import NotFound
from botharness.core.method import method
from botharness.core.plugins import installed
from botharness.core.records import Record
from botharness.core.secrets import Secrets
from botharness.core.transaction import Reader, Transaction
from botharness.im import platforms
from botharness.plugins import store
from botharness.plugins.store import ALLOWED, DetailRead


class InstalledPlugin(Record, frozen=True):
    name: str
    version: str
    hooks: list[str]
    #: The names of its tools, providers and platforms.
    adds: list[str]
    reads_details: bool
    problems: list[str]


class InstalledPlugins(Record, frozen=True):
    plugins: list[InstalledPlugin]


class DetailReads(Record, frozen=True):
    reads: list[DetailRead]


@method
def plugins(db: Reader, secrets: Secrets, /) -> InstalledPlugins:
    """The plugins that were installed when the Host started, and whatever of them was skipped."""
    if any("im_platforms" in each.hooks for each in installed()):
        platforms.every()  # They are collected on first use.
    return InstalledPlugins(
        [
            InstalledPlugin(
                name=each.name,
                version=each.version,
                hooks=sorted(each.hooks),
                adds=[name for names in each.adds.values() for name in names],
                reads_details=each.name in ALLOWED.get(db),
                problems=[secrets.redact(problem) for problem in each.problems],
            )
            for each in installed()
        ]
    )


@method
def plugin_details_set(tx: Transaction, /, name: str, allowed: bool) -> None:
    """Lets a plugin read the arguments and results of tool calls, or stops it, from its next read on."""
    before = ALLOWED.get(tx)
    if name not in before and all(each.name != name for each in installed()):
        raise NotFound("There is no plugin {name!r}. After installing one, restart the Host.", name=name)
    ALLOWED.set(tx, [each for each in before if each != name] + [name] * allowed)


@method
def plugin_audit(
    db: Reader,
    /,
    before: Annotated[int, Meta(ge=0, le=2**62)] | None = None,
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100,
) -> DetailReads:
    """Plugins' attempts to read tool details in the last 30 days, newest first. `before` is a `seq`."""
    return DetailReads(store.page(db, before, limit))
