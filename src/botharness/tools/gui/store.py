"""Who has Access, and what the Human has paused."""

from botharness.agent.decisions import store as decisions
from botharness.agent.decisions.store import Outcome
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.cards import ApprovalCard
from botharness.core.errors import Refusal
from botharness.core.events import Broadcast, Event
from botharness.core.settings import Setting
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import waits
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.waits import Declined
from botharness.tools.gui.device import Device, DeviceName

#: Kept, so that a restart does not hand a half-finished sign-in back to the Bot.
_PAUSED = Setting[frozenset[str]]("hands.paused", frozenset[str], frozenset())


class HandChanged(Broadcast, frozen=True):
    """`handStatus`, or the Browser's or the Computer's own status, has a new answer."""

    topic = "hands/changed"
    hand: DeviceName


class Revoked(Event, frozen=True):
    """Every approval to use a device has ended: one Bot's, or with no `slug` everybody's."""

    device: DeviceName
    slug: Slug | None


def has_access(db: Reader, slug: Slug, device: DeviceName) -> bool:
    return bool(db.row("SELECT 1 FROM hand_access WHERE bot_slug = ? AND hand = ?", (slug, device)))


def with_access(db: Reader, device: DeviceName) -> list[Slug]:
    return db.column("SELECT bot_slug FROM hand_access WHERE hand = ?", (device,))


def require_access(db: Reader, slug: Slug, device: DeviceName) -> None:
    bots.require_open(db, slug)
    if not has_access(db, slug, device):
        raise Refusal(
            "no-access", "{hand} Access is off. The Human can turn it on in this Bot's settings.", hand=device.title()
        )


def set_access(tx: Transaction, slug: Slug, device: DeviceName, on: bool) -> None:
    if on:
        tx.execute("INSERT OR IGNORE INTO hand_access VALUES (?, ?)", (bots.require_open(tx, slug).slug, device))
        tx.emit(HandChanged(device))
    else:
        tx.execute("DELETE FROM hand_access WHERE bot_slug = ? AND hand = ?", (bots.get(tx, slug).slug, device))
        revoke(tx, device, slug)


def revoke(tx: Transaction, device: DeviceName, slug: Slug | None = None) -> None:
    """Call it whenever the target changes. It cancels the cards that wait, and makes every Session ask again."""
    for decision in decisions.in_state(tx, "pending"):
        card = decision.card
        is_for_device = isinstance(card, ApprovalCard) and card.approval.scope.startswith(f"{device}:")
        if is_for_device and slug in (None, decision.session.owner):
            _withdraw(tx, decision, device)
    tx.emit(Revoked(device, slug))
    tx.emit(HandChanged(device))


def is_paused(db: Reader, device: Device, slug: Slug) -> bool:
    return _holder(device, slug) in _PAUSED.get(db)


def is_paused_for(db: Reader, device: DeviceName, slug: Slug) -> bool:
    """`is_paused`, for a device that is not shared."""
    return f"{device}:{slug}" in _PAUSED.get(db)


def forget_pause(tx: Transaction, device: DeviceName, slug: Slug) -> None:
    _PAUSED.set(tx, _PAUSED.get(tx) - {f"{device}:{slug}"})


def set_paused(tx: Transaction, device: Device, slug: Slug, paused: bool) -> bool:
    """Returns whether that is a change."""
    before, holder = _PAUSED.get(tx), {_holder(device, slug)}
    _PAUSED.set(tx, after := before | holder if paused else before - holder)
    tx.emit(HandChanged(device.name))
    return after != before


def _holder(device: Device, slug: Slug) -> str:
    return device.name if device.shared else f"{device.name}:{slug}"


def _withdraw(tx: Transaction, decision: decisions.Decision, device: DeviceName) -> None:
    why = f"The {device.title()}'s target or Access changed before the Human answered, so nothing was done."
    decisions.close(tx, decision, Outcome("cancelled"))
    if decision.session.role == ORCHESTRATOR:
        decisions.tell_orchestrator(tx, decision, why, wakes=False)
    else:
        waits.resolve(tx, decision.session.id, Declined("revoked", why))
