"""Closing and reopening a Bot. Each feature stops its own part, in the same transaction, with `events.react`."""

from typing import Literal

from botharness.bots.identity import store
from botharness.bots.identity.store import Slug
from botharness.core.events import Event
from botharness.core.transaction import Transaction
from botharness.engine.sessions import inputs
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.store import StopRequested


class BotClosed(Event, frozen=True):
    """A Bot was archived, or restored from a backup. Cancel what waits to be done for it or in its name."""

    slug: Slug


class BotReopened(Event, frozen=True):
    """A closed Bot was activated. Take new things in again, and nothing that came meanwhile."""

    slug: Slug


def close(tx: Transaction, slug: Slug, standing: Literal["archived", "cold"]) -> None:
    store.set_standing(tx, slug, standing)
    tx.emit(BotClosed(slug))
    stop_tree(tx, slug)


def reopen(tx: Transaction, slug: Slug) -> None:
    if store.get(tx, slug).closed:
        store.set_standing(tx, slug, "active")
        tx.emit(BotReopened(slug))


def stop_tree(tx: Transaction, slug: Slug) -> None:
    for session_id, state in tx.rows("SELECT id, state FROM sessions WHERE owner = ?", (slug,)):
        inputs.keep_without_waking(tx, session_id)
        if state != "idle":
            sessions.request_stop(tx, session_id)
    # Its jobs and approved commands run while it sleeps.
    tx.emit(StopRequested(store.get(tx, slug).orchestrator_id))
