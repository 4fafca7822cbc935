"""Tells an Orchestrator which folders it has, and an Assignment when it has full access or works elsewhere."""

from botharness.bots.access import full_access, grants
from botharness.bots.identity.store import Slug
from botharness.core.transaction import Reader
from botharness.engine.files.addresses import Address
from botharness.engine.sessions.hooks import Briefer
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session


class GrantsBriefer(Briefer):
    def briefing(self, db: Reader, session: Session) -> str | None:
        if session.role != ORCHESTRATOR:
            if (bound := grants.bound_to(db, session.root_id)) and bound.granted.site:
                return (
                    f"Your folder is on another machine, where commands know it as {bound.folder.path}. "
                    f"In reports, name its files as {bound.folder}/…"
                )
            if full_access.is_held_by(db, session):
                return "The Human gave you full access: no sandbox, and any folder. Take care."
            read_only = {grant.id for grant in grants.active(db, Slug(session.owner)) if not grant.writable}
            return (
                "Your folder is read-only. Use $TMPDIR for drafts." if bound and bound.grant_id in read_only else None
            )
        active = grants.active(db, Slug(session.owner))
        has_remote = any(Address.parse(grant.path).site for grant in active)
        folders = [grant.path + " (read-only)" * (not grant.writable) for grant in active]
        remote = "\nA path like name:/path is on another machine. Give it whole to file tools, and as bash's workdir."
        if len(folders) == 1:
            return f"The user's folder is {folders[0]}" + remote * has_remote
        return (
            "The user's folders:"
            + ("".join(f"\n- {each}" for each in folders) or " none granted")
            + remote * has_remote
        )
