from typing import Annotated

from msgspec import Meta

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.method import method
from botharness.core.records import Record
from botharness.core.transaction import Reader, Transaction
from botharness.tools.gui import audit, store
from botharness.tools.gui.audit import AuditEntry
from botharness.tools.gui.device import Device, DeviceName, named
from botharness.tools.gui.guard import DeviceGuard


class HandStatus(Record, frozen=True):
    access: bool
    paused: bool


class Audit(Record, frozen=True):
    entries: list[AuditEntry]


@method
def hand_status(db: Reader, devices: list[Device], /, slug: Slug, hand: DeviceName) -> HandStatus:
    """Whether a Bot may use the Browser or the Computer, and whether the Human has paused that."""
    bots.get(db, slug)
    return HandStatus(store.has_access(db, slug, hand), store.is_paused(db, named(devices, hand), slug))


@method
def hand_access_set(tx: Transaction, /, slug: Slug, hand: DeviceName, access: bool) -> None:
    """Turns a Bot's Access on or off. Off also ends its approvals, and what it is doing."""
    if access != store.has_access(tx, bots.get(tx, slug).slug, hand):
        store.set_access(tx, slug, hand, access)
        audit.add(tx, slug, hand, "access-on" if access else "access-off")


@method
async def hand_pause(guard: DeviceGuard, devices: list[Device], /, slug: Slug, hand: DeviceName) -> None:
    """Stops a Bot's actions and observations, and lets the Human use the viewer. On the Computer, every Bot's.

    Answers once a step that was under way has ended.
    """
    await guard.pause(named(devices, hand), slug)


@method
async def hand_resume(guard: DeviceGuard, devices: list[Device], /, slug: Slug, hand: DeviceName) -> None:
    """Hands it back, and wakes the Bots that were waiting. Each must observe before it acts."""
    await guard.resume(named(devices, hand), slug)


@method
def hand_audit(
    db: Reader,
    /,
    slug: Slug,
    hand: DeviceName,
    before: Annotated[int, Meta(ge=0, le=1 << 62)] | None = None,
    limit: Annotated[int, Meta(ge=1, le=500)] = 100,
) -> Audit:
    """What a Bot observed and did, newest first. `before` is a `seq`."""
    return Audit(audit.page(db, bots.get(db, slug).slug, hand, before, limit))
