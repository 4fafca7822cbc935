"""Tells clients which Sessions have moved on, a few times a second at most."""

import asyncio

from botharness.bots.identity.store import Slug
from botharness.core.events import Broadcast, Events
from botharness.engine.sessions.log import Logged
from botharness.engine.sessions.status import AsideChanged, StatusSet
from botharness.engine.sessions.store import Session, SessionId

#: Longer than a quick Turn, so that the reads which a notice sets off do not compete with the reply.
_SETTLE_SECONDS = 0.2


class SessionChanged(Broadcast, frozen=True):
    """`sessionEvents` has more, or `sessionDetail`, `sessions` or `botInbox` may have a new answer."""

    topic = "session/changed"
    slug: Slug
    session_id: SessionId


class SessionChanges:
    def __init__(self, events: Events) -> None:
        self._events = events
        self._changed: set[Session] = set()
        events.subscribe(Logged, self._note)
        events.subscribe(StatusSet, self._note)
        events.subscribe(AsideChanged, self._note)

    def _note(self, event: Logged | StatusSet | AsideChanged) -> None:
        if not self._changed:
            asyncio.get_running_loop().call_later(_SETTLE_SECONDS, self._publish)
        self._changed.add(event.session)

    def _publish(self) -> None:
        changed, self._changed = self._changed, set()
        for session in changed:
            self._events.publish(SessionChanged(Slug(session.owner), session.id))
