"""Removes a deleted Session's spilled results from the disk."""

from botharness.agent.session_admin.commands import SessionDeleted
from botharness.core.events import Events
from botharness.core.profile import Profile
from botharness.engine.files.temp import discard


class Sweeper:
    def __init__(self, events: Events, profile: Profile) -> None:
        events.subscribe(SessionDeleted, lambda event: discard(profile.spill(event.slug, event.session_id)))
