"""Sync is the one thing that a Bot cannot do to its Memory in the sandbox, which has none of the owner's keys."""

import asyncio
import shlex
from importlib import import_module

from botharness.agent.memory.tracker import MemoryChanged
from botharness.bots.identity.store import Slug
from botharness.bots.soul.transport import Transport
from botharness.core.clock import Clock
from botharness.core.events import Events
from botharness.core.profile import Profile
from botharness.core.sentences import Sentence
from botharness.core.services import Environment
from botharness.core.staging import staging
from botharness.core.tool import tool
from botharness.engine.sessions.approval import Approver
from botharness.engine.sessions.toolbox import ToolCall
from botharness.engine.sessions.waits import Approval


@tool(family="memory", effects=True)
async def memory_sync(
    call: ToolCall, approver: Approver, profile: Profile, events: Events, environment: Environment, clock: Clock, /
) -> str:
    """Fetch your Memory's Git remote and push your current branch, once the Human allows it.

    Only commits travel, so commit with bash first. It changes no file: you merge what came, with bash.
    """
    await asyncio.to_thread(import_module, "botharness.agent.memory.remote")
    from botharness.agent.memory import remote

    slug = Slug(call.session.owner)
    memory, transport = profile.memory(slug), Transport(environment, clock)
    url, branch, head, outgoing = await asyncio.to_thread(remote.plan, memory)
    approval = Approval(
        action=Sentence(
            "sync the Memory branch {branch} with {url}, using your Git credentials", branch=branch, url=url
        ),
        detail="\n".join(["Fetch, then push:", *outgoing] if outgoing else ["Fetch. There is nothing new to push."]),
        format="text",
        scope=f"memory-sync {url}",
        scope_label=Sentence("syncing Memory with {url}", url=url),
    )
    approver.require(call, approval)

    async with staging(profile) as stand_in:
        await asyncio.to_thread(remote.make_stand_in, memory, stand_in)

        async def git(verb: str, *arguments: str) -> str:
            return await transport.run(verb, *arguments, cwd=stand_in, variables={"GIT_DIR": str(stand_in)})

        await git("fetch", "--quiet", "--no-tags", "--prune", "--", url, "+refs/heads/*:refs/remotes/origin/*")
        listed = await git("for-each-ref", "--format=%(refname) %(objectname)", "refs/remotes/origin")
        tips = {ref: tip for ref, _, tip in (line.partition(" ") for line in listed.split("\n") if line)}
        await asyncio.to_thread(remote.track, memory, stand_in, tips)
        events.publish(MemoryChanged(slug))

        theirs = tips.get(tracking := f"refs/remotes/origin/{branch}")
        ahead, behind = int(bool(head)), int(bool(theirs))
        if head and theirs:
            ahead, behind = await asyncio.to_thread(remote.ahead_and_behind, memory, head, theirs)
        if behind:
            merge = f"The remote has commits that you lack. Run: git merge {shlex.quote(f'origin/{branch}')}"
            return merge + "\nYours were not pushed, so sync again after that." * bool(ahead)
        if not (ahead and head):
            return f"{branch} is level with the remote."
        await git("push", "--quiet", "--no-follow-tags", "--", url, f"{head}:refs/heads/{branch}")
        await asyncio.to_thread(remote.track, memory, stand_in, tips | {tracking: head})
        events.publish(MemoryChanged(slug))
        return f"Pushed {branch}, which is now level with the remote."
