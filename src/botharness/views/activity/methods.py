import asyncio
from typing import Annotated

from msgspec import Meta

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.records import EventId
from botharness.core.database import Database
from botharness.core.method import method
from botharness.core.profile import Profile
from botharness.core.records import Record
from botharness.core.transaction import Reader
from botharness.engine.sessions import store
from botharness.engine.sessions.hooks import Hold
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.runner import Runner
from botharness.engine.sessions.store import SessionId
from botharness.models.interface import Image
from botharness.views.activity import admissions, directory, log_pages, trajectory
from botharness.views.activity.admissions import InboxPage
from botharness.views.activity.directory import SessionSummary
from botharness.views.activity.entries import Entry
from botharness.views.activity.log_pages import END
from botharness.views.activity.tracker import ActivitySnapshot, Tracker

Position = Annotated[int, Meta(ge=0, le=END)]
PageSize = Annotated[int, Meta(ge=1, le=200)]

_MOST_SUBAGENTS = 50


class SessionList(Record, frozen=True):
    sessions: list[SessionSummary]
    #: Set if there are more. Pass it as `offset`.
    next_offset: int | None = None


class SessionDetail(Record, frozen=True):
    session: SessionSummary
    #: The latest 50, newest first.
    subagents: list[SessionSummary]
    #: The oldest of its cards that the Human has not answered.
    open_card: EventId | None = None


class Trajectory(Record, frozen=True):
    #: Oldest first.
    entries: list[Entry]
    has_older: bool
    has_newer: bool


@method
def activity_snapshot(tracker: Tracker, /) -> ActivitySnapshot:
    """What each Bot that is not idle is doing now, and how much of each Bot's waits for the Human."""
    return tracker.snapshot()


@method
def sessions(
    db: Reader,
    profile: Profile,
    runner: Runner,
    holds: list[Hold],
    /,
    slug: Slug,
    range: directory.Range = "all",
    limit: PageSize = 50,
    offset: Position = 0,
) -> SessionList:
    """A Bot's Orchestrator, on the first page, and then `limit` of its Assignments, newest first.

    `current` leaves out the archived, and all but the latest three of those that completed or were stopped.
    """
    first = [bots.get(db, slug).orchestrator_id] * (offset == 0)
    ids, statuses = directory.assignment_ids(db, slug, range, limit=limit + 1, offset=offset), runner.statuses()
    listed = [directory.summary(db, profile, statuses, holds, each) for each in first + ids[:limit]]
    return SessionList(listed, offset + limit if len(ids) > limit else None)


@method
def session_detail(
    db: Reader, profile: Profile, runner: Runner, holds: list[Hold], /, session_id: SessionId
) -> SessionDetail:
    """One Session, and its Subagents."""
    ids, statuses = [session_id, *directory.subagent_ids(db, session_id, limit=_MOST_SUBAGENTS)], runner.statuses()
    session, *subagents = (directory.summary(db, profile, statuses, holds, each) for each in ids)
    return SessionDetail(session, subagents, directory.open_card(db, session_id))


@method
async def session_events(
    db: Database,
    /,
    session_id: SessionId,
    before: Position = END,
    start: Position | None = None,
    limit: PageSize = 50,
    characters: Annotated[int, Meta(ge=100, le=200_000)] = 4000,
) -> Trajectory:
    """A page of a Session's trajectory: the entries just `before` a `seq`, or those from `start` on.

    Only the last entry can still change, so to follow a Session pass its `seq` as `start`. A text over `characters`
    loses its middle, and its entry is `clipped`. A page of large entries has fewer than `limit`.
    """
    has_inbox = db.read(store.get, session_id).role == ORCHESTRATOR
    page = db.read(log_pages.read, session_id, start=start, before=before, limit=limit)
    shown = await asyncio.to_thread(
        lambda: [trajectory.entry(rows, characters, has_inbox=has_inbox) for rows in page.entries]
    )
    return Trajectory(shown, page.has_older, page.has_newer)


@method
def session_image(db: Reader, /, session_id: SessionId, seq: Position, index: Position = 0) -> Image:
    """A picture that the call result at `seq` showed to the model."""
    return log_pages.image(db, session_id, seq, index)


@method
def bot_inbox(
    db: Reader, /, slug: Slug, view: admissions.View = "all", cursor: Position = END, limit: PageSize = 20
) -> InboxPage:
    """What was admitted to a Bot's Inbox, newest first, with its reasons for any silence."""
    return admissions.page(db, bots.get(db, slug).slug, view, cursor, limit)
