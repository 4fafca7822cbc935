"""The one place that decides what a Session may touch: from its stored owner and role, and nothing else."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from botharness.bots.access import full_access, grants, scopes
from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.events import Events
from botharness.core.profile import Profile
from botharness.core.sentences import Sentence
from botharness.core.transaction import Reader
from botharness.engine.files.addresses import Address, is_pool
from botharness.engine.files.leases import Leases
from botharness.engine.files.roots import Authority, Lender, Root, Roots, Scope
from botharness.engine.files.temp import TempFolders
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session


class GrantAuthority(Authority):
    def __init__(
        self, db: Database, profile: Profile, lenders: list[Lender], temps: TempFolders, events: Events, leases: Leases
    ) -> None:
        self._db = db
        self._profile = profile
        self._lenders = lenders
        self._temps = temps
        events.subscribe(grants.GrantsChanged, lambda _: leases.review())

    def roots(self, session: Session) -> Roots:
        roots = self._db.read(roots_of, self._profile, session, self._lenders)
        return msgspec.structs.replace(roots, temp=self._temps.of(session))


def roots_of(db: Reader, profile: Profile, session: Session, lenders: Sequence[Lender] = ()) -> Roots:
    spill = Root(profile.spill(session.owner, session.root_id), writable=False)
    lent = [root for lender in lenders for root in lender.lent(db, session)]
    roots = (_orchestrator_roots if session.role == ORCHESTRATOR else _worker_roots)(db, profile, session)
    return msgspec.structs.replace(roots, others=(spill, *roots.others, *lent))


def _orchestrator_roots(db: Reader, profile: Profile, session: Session) -> Roots:
    slug = Slug(session.owner)
    active = grants.active(db, slug)
    granted: dict[str | None, tuple[Root, ...]] = {}
    for grant in active:
        site, path = Address.parse(grant.path)
        for each in (site, *(grants.workers_used(db, grant.id) if site and is_pool(site) else ())):
            granted[each] = (*granted.get(each, ()), Root(Path(path), writable=grant.writable))
    return Roots(
        cwd=Root(profile.memory(slug), writable=True),
        others=(Root(profile.scratch(slug), writable=False), *granted.get(None, ())),
        remote={site: folders for site, folders in granted.items() if site},
        profile=profile.home,
        scope=Scope(scopes.key("orchestrator", active), _label(active)),
    )


def _label(active: list[grants.Grant]) -> str:
    folders = ", ".join(grant.path for grant in active)
    return Sentence("Memory, {folders}", folders=folders) if folders else Sentence("Memory")


def _worker_roots(db: Reader, profile: Profile, session: Session) -> Roots:
    scope, writable = Scope("assignment", Sentence("Assignments in scratch folders")), True
    memory = Root(profile.memory(session.owner), writable=False)
    if bound := grants.bound_to(db, session.root_id):
        grant = grants.require_active(db, Slug(session.owner), bound.grant_id)
        scope = Scope(scopes.key("assignment", [grant]), Sentence("Assignments in {path}", path=grant.path))
        writable = grant.writable
        if site := bound.granted.site:
            folders = (Root(Path(bound.granted.path), writable),)
            spill = Root(profile.spill(session.owner, session.root_id), writable=False)
            remote = {site: folders, bound.worker or site: folders}
            return Roots(cwd=spill, others=(memory,), profile=profile.home, scope=scope, remote=remote, base=site)
    unlimited = full_access.is_held_by(db, session)
    return Roots(
        cwd=Root(folder_of(db, profile, session), writable),
        others=(memory, *[Root(Path("/"), writable=True)] * unlimited),
        profile=profile.home,
        scope=scope,
        full_access=unlimited,
    )


def folder_of(db: Reader, profile: Profile, session: Session) -> Path:
    """Where an Assignment works: in its Grant, or without one in a scratch folder of its own.

    One on a worker is only for showing: it has the worker's name in front.
    """
    bound = grants.bound_to(db, session.root_id)
    return Path(str(bound.folder)) if bound else profile.scratch(session.owner) / session.root_id


def require_grant_in_force(db: Reader, session: Session) -> None:
    if bound := grants.bound_to(db, session.root_id):
        grants.require_active(db, Slug(session.owner), bound.grant_id)
