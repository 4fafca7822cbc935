"""Bots as clients see them: the stored row, and what their Sessions are doing now."""

from botharness.bots.identity import store
from botharness.bots.identity.store import Slug, Standing, StoredBot
from botharness.core.clock import Timestamp
from botharness.core.database import Database
from botharness.core.profile import Profile
from botharness.core.records import Record
from botharness.engine.sessions.runner import Runner
from botharness.engine.sessions.status import ActivityState, aggregate


class Bot(Record, frozen=True):
    slug: Slug
    display_name: str
    roles: list[str]
    description: str
    standing: Standing
    paused: bool
    aggregate_state: ActivityState
    memory_dir: str
    created_at: Timestamp


class OneBot(Record, frozen=True):
    bot: Bot


class Directory:
    def __init__(self, db: Database, profile: Profile, runner: Runner) -> None:
        self._db = db
        self._profile = profile
        self._runner = runner

    def one(self, slug: Slug) -> OneBot:
        return OneBot(*self._views([self._db.read(store.get, slug)]))

    def every(self) -> list[Bot]:
        return self._views(self._db.read(store.every))

    def _views(self, bots: list[StoredBot]) -> list[Bot]:
        statuses = self._runner.statuses()
        return [
            Bot(
                slug=bot.slug,
                display_name=bot.identity.display_name,
                roles=bot.identity.roles,
                description=bot.identity.description,
                standing=bot.standing,
                paused=bot.paused,
                aggregate_state=aggregate(statuses.get(bot.slug, {}).values()),
                memory_dir=str(self._profile.memory(bot.slug)),
                created_at=bot.created_at,
            )
            for bot in bots
        ]
