"""The gate that every Browser and Computer tool passes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal

import msgspec

from botharness.bots.identity.lifecycle import BotClosed
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import inbox
from botharness.chat.messaging.records import SYSTEM
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.secrets import Secrets
from botharness.core.sentences import Sentence
from botharness.core.transaction import Transaction
from botharness.engine.sessions.approval import Approver
from botharness.engine.sessions.store import SessionId
from botharness.engine.sessions.toolbox import ToolCall
from botharness.engine.sessions.waits import Approval
from botharness.tools.gui import audit, store
from botharness.tools.gui.device import Device, DeviceName, Target
from botharness.tools.gui.store import Revoked

#: An `act` relies on what was last observed. `other` does not, and shows nothing of the screen.
Kind = Literal["observe", "act", "other"]

#: How long Pause waits for a step that is under way.
_DRAIN_SECONDS = 20
_PAUSED = "The Human has paused the {} and may be using it. Do not retry: you are told when they resume."
_MAYBE_DONE = " This call was under way, and part of it may have happened."


class Use(msgspec.Struct, eq=False):
    """One call that has passed the gate."""

    device: DeviceName
    slug: Slug
    #: For the audit. A tool may make it more exact as it learns more.
    summary: str
    interruption: Refusal | None = None
    over: asyncio.Event = msgspec.field(default_factory=asyncio.Event)
    _waits: list[asyncio.Timeout] = msgspec.field(default_factory=list)

    def check(self) -> None:
        """Call it before each step of anything long. Raises once the Human has paused or revoked."""
        if self.interruption:
            raise self.interruption

    @asynccontextmanager
    async def interruptible(self) -> AsyncIterator[None]:
        """For a wait that is safe to cut off at any point, so that Pause need not sit it out."""
        self.check()
        try:
            async with asyncio.timeout(None) as wait:
                self._waits.append(wait)
                try:
                    yield
                finally:
                    self._waits.remove(wait)
        except TimeoutError:
            self.check()
            raise

    def interrupt(self, why: Refusal) -> None:
        if not self.interruption and self._waits:
            self._waits[0].reschedule(0)
        self.interruption = why


class DeviceGuard:
    def __init__(self, db: Database, events: Events, approver: Approver, secrets: Secrets) -> None:
        self._db = db
        self._approver = approver
        self._secrets = secrets
        #: Not stored: after a restart every Session asks again.
        self._approved: dict[tuple[DeviceName, Slug], set[tuple[SessionId, str]]] = {}
        self._must_observe: set[tuple[DeviceName, Slug]] = set()
        self._running: set[Use] = set()
        events.subscribe(Revoked, self._revoked)

    @asynccontextmanager
    async def use(
        self, call: ToolCall, device: Device, kind: Kind, summary: str, *, detail: str = ""
    ) -> AsyncIterator[Use]:
        """Wraps a tool's whole work. `summary` goes in the audit. `detail` is shown on the approval card alone."""
        use = Use(device.name, Slug(call.session.owner), summary)
        self._db.read(store.require_access, use.slug, device.name)
        if not self._db.read(store.is_paused, device, use.slug):
            self._require_approval(call, device, use.slug, f"{call.tool} {detail or summary}".strip())
        seq, outcome = None, "interrupted"
        self._running.add(use)
        try:
            entry = (call.tool, self._secrets.redact(summary), "started", call.session.id)
            was_paused = self._db.read(store.is_paused, device, use.slug)
            seq = await self._db.write(audit.add, use.slug, device.name, *entry)
            self._require_turn(use, kind, was_paused or self._db.read(store.is_paused, device, use.slug))
            yield use
            use.check()  # What it saw after the Human took over is not the Bot's to see.
            outcome = "ok"
            if kind == "observe":
                self._must_observe.discard((device.name, use.slug))
        except Exception as error:
            outcome = error.code if isinstance(error, Refusal) else "tool-failed"
            raise
        finally:
            self._running.discard(use)
            use.over.set()
            if seq is not None:
                await self._db.write(audit.finish, use.slug, seq, self._secrets.redact(use.summary), outcome)

    async def pause(self, device: Device, slug: Slug) -> None:
        """Returns once no Bot is acting on the screen."""
        await self._db.write(_pause, device, slug)
        for use in self._uses(device, slug):
            use.interrupt(Refusal("paused", _PAUSED.format(device.name.title()) + _MAYBE_DONE))
        await self.drained(device, slug)

    async def drained(self, device: Device, slug: Slug) -> None:
        if uses := self._uses(device, slug):
            try:
                async with asyncio.timeout(_DRAIN_SECONDS):
                    await asyncio.gather(*(use.over.wait() for use in uses))
            except TimeoutError as error:
                raise Refusal("busy", "It is paused, but the Bot's last step has not ended yet.") from error

    async def resume(self, device: Device, slug: Slug) -> None:
        if not self._db.read(store.is_paused, device, slug):
            return
        held = self._db.read(store.with_access, device.name) if device.shared else [slug]
        self._must_observe |= {(device.name, each) for each in held}
        waiting = {use.slug for use in self._uses(device, slug)}
        if (device.name, slug) in self._approved:  # It may have asked the Human to sign in, and made no call since.
            waiting.add(slug)
        await self._db.write(_resume, device, slug, held, waiting)

    def _uses(self, device: Device, slug: Slug) -> list[Use]:
        return [use for use in self._running if use.device == device.name and (device.shared or use.slug == slug)]

    def _require_approval(self, call: ToolCall, device: Device, slug: Slug, first: str) -> None:
        target = self._db.read(device.target, slug)
        if (consent := (call.session.root_id, target.key)) not in self._approved.get((device.name, slug), ()):
            self._approver.require(call, _approval(device.name, target, first))
            self._approved.setdefault((device.name, slug), set()).add(consent)

    def _require_turn(self, use: Use, kind: Kind, paused: bool) -> None:
        if paused:
            raise Refusal("paused", _PAUSED.format(use.device.title()))
        use.check()
        if kind == "act" and (use.device, use.slug) in self._must_observe:
            raise Refusal("observe-first", f"The Human has used the {use.device.title()}. Observe it before you act.")

    def _revoked(self, event: Revoked) -> None:
        for device, slug in list(self._approved):
            if device == event.device and event.slug in (None, slug):
                del self._approved[device, slug]
        for use in self._running:
            if use.device == event.device and event.slug in (None, use.slug):
                use.interrupt(Refusal("revoked", f"The {use.device.title()}'s target or Access changed.{_MAYBE_DONE}"))


def _approval(device: DeviceName, target: Target, first: str) -> Approval:
    action = Sentence("use {label} for the rest of this Session, starting with this", label=target.label)
    return Approval(action, first, "text", f"{device}:{target.key}", Sentence("use of {label}", label=target.label))


def _pause(tx: Transaction, device: Device, slug: Slug) -> None:
    store.require_access(tx, slug, device.name)
    if store.set_paused(tx, device, slug, True):
        audit.add(tx, slug, device.name, "pause")


def _resume(tx: Transaction, device: Device, slug: Slug, held: list[Slug], waiting: set[Slug]) -> None:
    if store.set_paused(tx, device, slug, False):
        waiting = waiting | audit.turned_away(tx, device.name, held)
        audit.add(tx, slug, device.name, "resume")
        body = f"The Human has handed the {device.name.title()} back. If work was waiting for it, observe it and go on."
        for each in sorted(waiting):
            inbox.post(tx, each, "decision", author=SYSTEM, body=body, labels={}, channel_id=None, wakes=True)


def revoke_both(tx: Transaction, event: BotClosed) -> None:
    store.revoke(tx, "browser", event.slug)
    store.revoke(tx, "computer", event.slug)
