import asyncio

from botharness.bots.access import folders, full_access, grants
from botharness.bots.access.folders import FolderListing, RemoteFolders
from botharness.bots.access.full_access import AccessMode
from botharness.bots.access.grants import Grant, GrantId
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.errors import InvalidInput
from botharness.core.method import method, method_named
from botharness.core.profile import Profile
from botharness.core.records import Empty, Record
from botharness.core.transaction import Reader, Transaction


class OneGrant(Record, frozen=True):
    grant: Grant


class Grants(Record, frozen=True):
    grants: list[Grant]
    #: Those on the Host whose folder is no longer there.
    missing: tuple[GrantId, ...] = ()


class AssignmentAccess(Record, frozen=True):
    mode: AccessMode


@method_named("grants")
async def list_grants(db: Database, /, slug: Slug) -> Grants:
    """A Bot's active Grants."""
    active = db.read(grants.active, db.read(bots.get, slug).slug)
    return Grants(active, await asyncio.to_thread(lambda: tuple(each.id for each in active if each.is_missing())))


@method
async def grant_create(
    db: Database, profile: Profile, remote: RemoteFolders, /, slug: Slug, path: str, read_only: bool = False
) -> OneGrant:
    """Grants a folder, writable unless `readOnly`. If it is granted already, that Grant gets this permission.

    One on a worker is `name:/path`, and one on a pool `@name:/path`. It answers the Bot's requests for that folder.
    """
    folder = await folders.grantable(profile, remote, path)
    return OneGrant(await db.write(grants.create, slug, folder, writable=not read_only))


@method
def grant_revoke(tx: Transaction, /, slug: Slug, grant_id: GrantId) -> Empty:
    """Ends a Grant, and with it the commands, cards and saved rules that used it. No file is deleted."""
    grants.revoke(tx, slug, grant_id)
    return Empty()


@method
def grant_write_set(tx: Transaction, /, slug: Slug, grant_id: GrantId, enabled: bool) -> OneGrant:
    """Makes a Grant writable, or read-only for every Session of its Bot, which ends the commands that could write."""
    return OneGrant(grants.set_writable(tx, slug, grant_id, enabled))


@method
def assignment_access_get(db: Reader, /, slug: Slug) -> AssignmentAccess:
    """What a Bot's new Assignments may touch."""
    return AssignmentAccess(full_access.mode_of(db, slug))


@method
def assignment_access_set(
    tx: Transaction, /, slug: Slug, mode: AccessMode, acknowledge_risk: bool = False
) -> AssignmentAccess:
    """`danger-full-access` needs `acknowledgeRisk`, and reaches only new Assignments. Leaving it reaches them all."""
    if mode == "danger-full-access" and not acknowledge_risk:
        raise InvalidInput(
            "Full access lets Assignments do all that you can, without asking. Confirm with acknowledgeRisk."
        )
    full_access.set_mode(tx, slug, mode)
    return AssignmentAccess(mode)


@method_named("folders")
async def list_folders(remote: RemoteFolders, /, path: str = "~") -> FolderListing:
    """Up to 1,000 folders inside a folder on the Host, without the hidden ones. `name:/` gives a worker's roots."""
    site, there = folders.address_of(path)
    return await remote.listing(site, there) if site else await asyncio.to_thread(folders.listing, path)
