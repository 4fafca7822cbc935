"""The Orchestrator's tools for delegating."""

import posixpath
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Annotated, Literal

from msgspec import Meta, structs

from botharness.agent.assignments import commands, store
from botharness.agent.assignments.store import Activity, ReportState, StoredAssignment
from botharness.agent.assignments.watch import Watch
from botharness.bots.access import grants
from botharness.bots.access.authority import folder_of
from botharness.bots.access.grants import GrantId
from botharness.bots.identity.store import Slug
from botharness.bots.plans.delegation import AssignmentRoutes
from botharness.chat.attachments.store import FileId
from botharness.chat.messaging import inbox, loans, origins
from botharness.chat.messaging.attached import MOST_PER_MESSAGE
from botharness.chat.messaging.records import EventId
from botharness.core.clock import Clock, Timestamp
from botharness.core.database import Database
from botharness.core.deadline import deadline
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.profile import Profile
from botharness.core.records import Record
from botharness.core.text import shorten
from botharness.core.tool import described, tool
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import log
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.inputs import Mode
from botharness.engine.sessions.store import SessionId
from botharness.engine.sessions.toolbox import ToolCall, spec_of

_PAGE = 20
_REPORT_PAGE = 2000
_RECENT_EVENTS = 4

Offset = Annotated[int, Meta(ge=0, le=10**9)]


class Acknowledged(Record, frozen=True):
    session_id: SessionId
    activity: Activity
    folder: str | None = None
    reused: bool = False


class Described(Record, frozen=True):
    session_id: SessionId
    purpose: str
    activity: Activity
    key: str | None = None
    open_ask: EventId | None = None
    waits_for_human: bool = False
    report_state: ReportState | None = None
    report: str | None = None
    next_report_offset: int | None = None
    recent_events: list[str] | None = None
    minutes_old: int | None = None
    minutes_since_last_step: int | None = None


class Waited(Record, frozen=True):
    ended_by: Literal["assignment", "new-input", "timeout"]
    activity: Activity


@tool()
def delegate(
    tx: Transaction,
    call: ToolCall,
    profile: Profile,
    routes: AssignmentRoutes,
    /,
    task: Annotated[str, described("The worker's whole brief")],
    folder: str | None = None,
) -> Acknowledged:
    """Hand a long project over to a background worker.

    It starts an Assignment in a granted `folder`, named by its path, or else in a scratch folder. It may read the
    attachments that `task` names. Its report wakes you.
    """
    files = loans.named_in(tx, call.session, task)[:MOST_PER_MESSAGE]
    started: Acknowledged = create_assignment.function(tx, call, profile, routes, task, folder, attachments=files)
    call.declare(spec_of(send_assignment_request), spec_of(stop_assignment))
    return started


@tool(family="assignments")
def create_assignment(
    tx: Transaction,
    call: ToolCall,
    profile: Profile,
    routes: AssignmentRoutes,
    /,
    purpose: str,
    grant_id: GrantId | None = None,
    key: str | None = None,
    after: list[SessionId] | None = None,
    attachments: list[FileId] | None = None,
    model: str | None = None,
    reasoning_effort: str | None = None,
) -> Acknowledged:
    """Start a background worker, with more choices than `delegate`. `purpose` is its whole brief. It works in the
    folder of `grant_id`, which may be the folder's path; without one it gets a scratch folder that you can read. The
    same `key` later continues the same worker. With `after` it starts once those Assignments complete, and gets their
    reports. `attachments` are file ids that it may read.
    """
    slug = Slug(call.session.owner)
    grant_id = grant_id and _grant_of(tx, slug, grant_id)
    if holder := key and store.holding_key(tx, slug, key):
        if after:
            raise InvalidInput("That key continues an existing Assignment, which cannot be given `after`.")
        origins.follow(tx, holder.session, call, is_busy=holder.activity != "idle")
        commands.reuse(tx, holder, purpose, grant_id)
        _switch_model(tx, routes, holder, model, reasoning_effort)
        session_id = holder.session_id
    else:
        session_id = commands.create(
            tx,
            routes,
            slug,
            purpose,
            grant_id=grant_id,
            key=key,
            after=after or [],
            model=model,
            effort=reasoning_effort,
            origin=origins.of_call(tx, call),
        )
    assignment = store.get(tx, slug, session_id)
    loans.hand_over(tx, profile, assignment.session, attachments or ())
    return Acknowledged(session_id, assignment.activity, str(folder_of(tx, profile, assignment.session)), bool(holder))


@tool(family="assignments")
def send_assignment_request(
    tx: Transaction,
    call: ToolCall,
    profile: Profile,
    routes: AssignmentRoutes,
    /,
    session_id: SessionId,
    text: str,
    mode: Mode = "next-step",
    answer_to: EventId | None = None,
    attachments: list[FileId] | None = None,
    model: str | None = None,
    reasoning_effort: str | None = None,
) -> Acknowledged:
    """Correct, answer or resume an Assignment.
    `next-step` steers it now, `next-turn` waits for its report, and `context-update` informs it without waking it.
    `answer_to` is the report whose question this answers.
    """
    assignment = _own(tx, call, session_id)
    origins.follow(tx, assignment.session, call, is_busy=assignment.activity != "idle")
    commands.request(tx, assignment, text, mode, answer_to)
    loans.hand_over(tx, profile, assignment.session, attachments or ())
    _switch_model(tx, routes, assignment, model, reasoning_effort)
    return Acknowledged(session_id, _own(tx, call, session_id).activity)


@tool(family="assignments")
def list_assignments(db: Reader, call: ToolCall, /, offset: Offset = 0) -> list[Described]:
    """List your Assignments with their latest reports, newest first, 20 at a time."""
    page = store.newest(db, Slug(call.session.owner), limit=_PAGE, offset=offset)
    return [_described(db, each, characters=200) for each in page]


@tool(family="assignments")
def inspect_assignment(
    db: Reader,
    call: ToolCall,
    clock: Clock,
    /,
    session_id: SessionId,
    report_offset: Offset = 0,
    include_recent_events: bool = False,
) -> Described:
    """Look at one Assignment: how long it has run, its latest report, 2,000 characters at a time, and on request its
    last few steps.
    """

    def minutes_since(time: Timestamp | None) -> int | None:
        return (clock.now() - datetime.fromisoformat(time)) // timedelta(minutes=1) if time else None

    assignment = _own(db, call, session_id)
    recent = [event for _, event in log.recent(db, session_id, _RECENT_EVENTS)] if include_recent_events else None
    last_step = db.value("SELECT at FROM session_events WHERE session_id = ? ORDER BY seq DESC LIMIT 1", (session_id,))
    return structs.replace(
        _described(db, assignment, characters=_REPORT_PAGE, offset=report_offset, recent=recent),
        minutes_old=minutes_since(assignment.created_at),
        minutes_since_last_step=minutes_since(last_step),
    )


@tool(family="assignments")
async def wait_for_assignment(
    db: Database,
    clock: Clock,
    watch: Watch,
    call: ToolCall,
    /,
    session_id: SessionId,
    timeout_seconds: Annotated[int, Meta(ge=1, le=120)] = 30,
) -> Waited:
    """Wait briefly for an Assignment's next report or its end. Sleeping is better: a report wakes you anyway."""
    report_before = db.read(_own, call, session_id).latest_report
    with watch.news_for(call.session) as news, suppress(TimeoutError):
        async with deadline(clock, timeout_seconds):
            while True:
                assignment = db.read(_own, call, session_id)
                if assignment.latest_report != report_before or assignment.activity in ("idle", "error", "stopped"):
                    return Waited("assignment", assignment.activity)
                if db.read(inbox.is_ready, assignment.slug):
                    return Waited("new-input", assignment.activity)
                await news.wait()
                news.clear()
    return Waited("timeout", db.read(_own, call, session_id).activity)


@tool(family="assignments")
def stop_assignment(tx: Transaction, call: ToolCall, /, session_id: SessionId) -> Acknowledged:
    """Stop an Assignment for good."""
    commands.stop(tx, _own(tx, call, session_id))
    return Acknowledged(session_id, _own(tx, call, session_id).activity)


def _grant_of(db: Reader, slug: Slug, folder: str) -> GrantId:
    """By its id, its name or its path, or by any path inside it."""
    held, path = grants.active(db, slug), posixpath.normpath(folder)
    named = [
        grant for grant in held if path.removeprefix("/") == grant.name or path.split("/")[0] in (grant.name, grant.id)
    ]
    holding = [grant for grant in held if grant.contains(path)]
    if found := (named if len(named) == 1 else sorted(holding, key=lambda grant: len(grant.path))):
        return found[-1].id
    listed = ", ".join(grant.path for grant in held) or "none"
    advice = "Name none for a scratch folder, or use request_workspace_grant."
    raise Refusal("invalid-grant", f"{folder} is not one of your folders ({listed}). {advice}")


def _own(db: Reader, call: ToolCall, session_id: SessionId) -> StoredAssignment:
    return store.get(db, Slug(call.session.owner), session_id)


def _switch_model(
    tx: Transaction, routes: AssignmentRoutes, assignment: StoredAssignment, model: str | None, effort: str | None
) -> None:
    if model or effort:
        routes.assign(tx, assignment.session, model, effort)


def _described(
    db: Reader, assignment: StoredAssignment, *, characters: int, offset: int = 0, recent: list[str] | None = None
) -> Described:
    report, end = assignment.latest_report, offset + characters
    return Described(
        session_id=assignment.session_id,
        purpose=shorten(assignment.purpose, characters),
        activity=assignment.activity,
        key=assignment.key,
        open_ask=assignment.open_ask.id if assignment.open_ask else None,
        waits_for_human=sessions.progress(db, assignment.session_id).state == "parked"
        and not sessions.unfinished_children(db, assignment.session_id),
        report_state=report.state if report else None,
        report=report.summary[offset:end] if report else None,
        next_report_offset=end if report and len(report.summary) > end else None,
        recent_events=[shorten(event, 600) for event in recent] if recent else None,
    )
