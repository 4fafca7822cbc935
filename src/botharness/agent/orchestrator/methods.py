from botharness.agent.orchestrator import wakes
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.method import method
from botharness.core.records import Empty
from botharness.core.transaction import Transaction
from botharness.engine.sessions import compaction
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.hooks import RetryAsked
from botharness.engine.sessions.runner import Runner


@method
async def turn_stop(db: Database, runner: Runner, /, slug: Slug) -> Empty:
    """Ends a Bot's current Turn and its commands at once. Its Assignments go on, and unseen messages wake it."""
    session_id = db.read(bots.get, slug).orchestrator_id

    def stop(tx: Transaction) -> None:
        if wakes.withdraw_retry(tx, session_id) or sessions.progress(tx, session_id).state != "idle":
            sessions.request_stop(tx, session_id)
        else:
            tx.emit(sessions.StopRequested(session_id))  # Its jobs and approved commands run while it sleeps.

    await runner.stop(session_id, stop)
    return Empty()


@method
def turn_retry(tx: Transaction, /, slug: Slug) -> Empty:
    """Has a Bot carry on after a failure row, or ask a silent model again. Otherwise does nothing."""
    session_id = bots.get(tx, slug).orchestrator_id
    wakes.retry(tx, session_id)
    tx.emit(RetryAsked(session_id))
    return Empty()


@method
def conversation_compact(tx: Transaction, /, slug: Slug) -> Empty:
    """Has a Bot save what should last to its Memory, and summarise all but its latest messages.

    Returns at once. A system row in the Bot's DM says when it is done.
    """
    compaction.request(tx, bots.require_open(tx, slug).orchestrator_id, "older")
    return Empty()


@method
def conversation_restart(tx: Transaction, /, slug: Slug) -> Empty:
    """Has a Bot save what should last to its Memory, and start afresh. It can still `recall` every earlier message.

    Returns at once. A system row in the Bot's DM says when it is done.
    """
    compaction.request(tx, bots.require_open(tx, slug).orchestrator_id, "all")
    return Empty()
