"""Changes one file for a Session, asking the Human first if Git would run what is put there."""

import asyncio
from pathlib import Path

from msgspec.structs import replace

from botharness.core.errors import Refusal
from botharness.core.secrets import MASK, Secrets
from botharness.core.sentences import Sentence
from botharness.engine.files import changes, env_files
from botharness.engine.files.addresses import Address
from botharness.engine.files.procedures import Change, Changed, Proposal
from botharness.engine.files.roots import Authority, Roots
from botharness.engine.files.sites import Sites
from botharness.engine.sessions.approval import Approver
from botharness.engine.sessions.toolbox import ToolCall
from botharness.engine.sessions.waits import Approval

#: A proposal is made again if another Session changes the file while the Host looks at it.
_MOST_PROPOSALS = 8


class Editor:
    def __init__(self, authority: Authority, approver: Approver, secrets: Secrets, sites: Sites) -> None:
        self._authority = authority
        self._approver = approver
        self._secrets = secrets
        self._sites = sites

    async def change(self, call: ToolCall, change: Change) -> Changed:
        roots, was_allowed = self._authority.roots(call.session), False
        for _ in range(_MOST_PROPOSALS):
            proposal = await self._sites.run(call.session, change, roots)
            if isinstance(proposal, Changed):
                return proposal
            if was_allowed:
                break
            await asyncio.to_thread(changes.require_secrets_kept, proposal.before, proposal.after, self._secrets.redact)
            if env_files.is_one(proposal.path) and proposal.after.count(MASK) > proposal.before.count(MASK):
                raise env_files.mask_would_be_saved()
            if proposal.is_git_setting:
                self._approver.require(call, await asyncio.to_thread(_approval, roots, change, proposal))
                was_allowed = True
            change = replace(change, passed=await asyncio.to_thread(proposal.digest))
        raise Refusal("file-changed", f"{change.path} changed meanwhile, and was left as it is. Read it again.")


def _approval(roots: Roots, change: Change, proposal: Proposal) -> Approval:
    site = roots.route(change.path).site
    path, scope = Path(str(Address(site, proposal.path))), roots.scope.on(site)
    return Approval(
        action=Sentence("change {path}, which tells Git what to run", path=path),
        detail=changes.diff(path, proposal.before, proposal.after),
        format="diff",
        scope=f"git files: {scope.key}",
        scope_label=Sentence("edits to Git hooks and settings for {label}", label=scope.label),
    )
