"""The chat apps in `botharness doctor`. A running Host knows how its connections are; otherwise each is tried."""

import asyncio
from collections import Counter

import msgspec

from botharness.cli.doctor.finding import Finding
from botharness.client import Client
from botharness.core.errors import Refusal
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets
from botharness.im import link, platforms
from botharness.im.adapter import Account
from botharness.im.identities import Identity
from botharness.im.views import ChatIdentity

_WHERE = "Open Chat apps in the Bot's settings."


async def examine(profile: Profile, client: Client | None, bound: list[Identity]) -> dict[str, Finding]:
    if client:
        shown = (await asyncio.to_thread(client.call, "imOverview"))["identities"]
        findings = [_as_running(each) for each in msgspec.convert(shown, list[ChatIdentity])]
    else:
        secrets = Secrets(profile.secrets)
        findings = await asyncio.gather(*(_by_trying(secrets, each) for each in bound))
    named, counts = {}, Counter[str]()
    for identity, finding in zip(bound, findings, strict=False):
        counts[kind := identity.platform.title()] += 1
        named[kind if counts[kind] == 1 else f"{kind} {counts[kind]}"] = finding
    return named


def _as_running(identity: ChatIdentity) -> Finding:
    health, name = identity.health, identity.account.name
    if health.status != "connected":
        text = f"{name} is {health.status}. {health.reason or ''}".strip()
        return Finding("FAIL" if health.reason else "warn", text, _WHERE)
    if not identity.chats:
        return Finding("warn", f"{name} is connected, but nobody is paired and no chat is authorised.", _WHERE)
    return _sound(identity.account, "is connected")


async def _by_trying(secrets: Secrets, identity: Identity) -> Finding:
    """It only asks who the credentials belong to, so it takes no event from the platform."""
    if identity.state == "paused":
        return Finding("warn", f"{identity.account.name} is paused.", _WHERE)
    try:
        platform = platforms.get(identity.platform)
        account = await link.whose(platform, link.credentials_of(secrets, platform, identity))
    except Refusal as refusal:
        return Finding("FAIL", f"{identity.account.name}: {secrets.redact(refusal.message)}", _WHERE)
    return _sound(account, "has credentials that work")


def _sound(account: Account, state: str) -> Finding:
    return Finding("warn" if account.warnings else "ok", f"{account.name} {state}.", " ".join(account.warnings))
