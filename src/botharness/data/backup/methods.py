from itertools import count

from botharness.bots.identity import store as bots
from botharness.bots.identity.closer import Closer
from botharness.bots.identity.store import Slug
from botharness.bots.plans.router import PlanRouter
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.method import method
from botharness.core.owner import Owners
from botharness.core.profile import Profile
from botharness.data.backup import readiness, suspension
from botharness.data.backup.jobs import BackupStatus, Jobs
from botharness.data.backup.readiness import Readiness
from botharness.models.service import Models


@method
def backup_export(profile: Profile, jobs: Jobs, /) -> None:
    """Starts to write a backup. Once `backupStatus` says so, `GET /api/botharness/backup/file` downloads it."""
    folder = jobs.begin("export")
    jobs.run(folder, "export", str(folder), "--home", str(profile.home))


@method
def backup_status(profile: Profile, jobs: Jobs, /) -> BackupStatus:
    """The latest export, or the restore that `POST /api/botharness/backup/file?home=DIR` started."""
    homes = (profile.home.with_name(f"{profile.home.name}-restored{f'-{n}' * (n > 1)}") for n in count(1))
    return BackupStatus(str(next(home for home in homes if not home.exists())), jobs.job)


@method
async def backup_discard(jobs: Jobs, /) -> None:
    """Cancels an export or a restore, and deletes a backup that waits to be downloaded."""
    await jobs.discard()


@method
async def bot_readiness(
    db: Database, owners: Owners, profile: Profile, router: PlanRouter, models: Models, clock: Clock, /, slug: Slug
) -> Readiness:
    """What a restored Bot had and now lacks, and whether it has a model. Activating it clears the list."""
    model = db.read(readiness.of_model, router, models.credentials, slug)
    return Readiness(model + await db.read_on_thread(readiness.of_suspensions, owners, profile, slug, clock.now()))


@method
async def bot_readiness_confirm(
    db: Database, owners: Owners, profile: Profile, closer: Closer, clock: Clock, /, slug: Slug, give_back: list[int]
) -> None:
    """Activates a restored Bot, and gives it back the `suspended` items of `botReadiness` with these ids."""
    items = await db.read_on_thread(readiness.of_suspensions, owners, profile, slug, clock.now())
    if set(give_back) - {item.id for item in items if item.state == "suspended"}:
        raise suspension.stale()
    if db.read(bots.get, slug).closed:
        await closer.bring_to_rest(slug)
        await db.write(suspension.activate, owners, slug, set(give_back))
