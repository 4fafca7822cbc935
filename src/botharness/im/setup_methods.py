"""Connecting an account to a Bot, and saying who the owner is there."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.method import method
from botharness.core.records import Record
from botharness.core.secrets import Secrets
from botharness.core.sentences import Sentence, joined
from botharness.core.transaction import Reader, Transaction
from botharness.im import closing, identities, pairing, platforms, policy
from botharness.im.identities import IdentityId
from botharness.im.pairing import PairAs, PairingCode
from botharness.im.platform import Capabilities, CredentialField, Platform, SetupStep
from botharness.im.policy import ChatPolicy

_LONGEST_VALUE = 2000


class ChatPlatform(Record, frozen=True):
    id: str
    name: str
    #: How to install its SDK, if that is missing.
    missing: str | None
    fields: list[CredentialField]
    steps: list[SetupStep]
    capabilities: Capabilities
    defaults: ChatPolicy


class ChatPlatforms(Record, frozen=True):
    platforms: list[ChatPlatform]


class Bound(Record, frozen=True):
    identity_id: IdentityId


@method
def im_platforms(db: Reader, /, slug: Slug | None = None) -> ChatPlatforms:
    """The platforms that a Bot can join, each with its set-up steps written for that Bot."""
    name = bots.get(db, slug).identity.display_name if slug else "Bot"
    return ChatPlatforms(
        [
            ChatPlatform(
                id=each.id,
                name=each.name,
                missing=_missing(each),
                fields=list(each.fields),
                steps=list(each.steps(name)),
                capabilities=each.capabilities,
                defaults=policy.defaults(db, each.id),
            )
            for each in platforms.every().values()
        ]
    )


@method
async def im_bind(
    db: Database,
    secrets: Secrets,
    /,
    slug: Slug,
    platform: str,
    credentials: dict[str, str],
    replaces: IdentityId | None = None,
) -> Bound:
    """Asks the platform whose credentials these are, then keeps them and connects. It authorises no chat.
    For an account that the Bot already has, it replaces the credentials and keeps the rest. With `replaces`, any
    other account than that identity's is refused.
    """
    from botharness.im import link

    db.read(bots.require_open, slug)
    chosen = platforms.get(platform)
    values = _checked(chosen, credentials)
    secret = {field.name: values[field.name] for field in chosen.fields if field.secret}
    for value in secret.values():
        secrets.guard(value)
    try:
        account = await link.whose(chosen, values)
    except Refusal as refusal:
        raise Refusal(refusal.code, secrets.redact(refusal.sentence)) from None

    if replaces and replaces != identities.id_for(slug, platform, account):
        raise InvalidInput(
            "These credentials belong to {name}, not to {current}. Nothing was changed. To use that account, add it as "
            "another connection.",
            name=account.name,
            current=db.read(identities.get, replaces).account.name,
        )
    db.read(identities.require_free, slug, platform, account)
    for name, value in secret.items():
        await secrets.save(identities.secret_name(identities.id_for(slug, platform, account), name), value)
    settings = {name: value for name, value in values.items() if name not in secret}
    return Bound((await db.write(identities.bind, slug, platform, account, settings)).id)


@method
def im_pause(tx: Transaction, /, identity_id: IdentityId) -> None:
    """Disconnects, and fails the sends that have not started. Its chats stay authorised."""
    closing.pause(tx, identities.require_bound(tx, identity_id), Sentence("The Human paused the identity."))


@method
def im_resume(tx: Transaction, /, identity_id: IdentityId) -> None:
    """Connects again, at once. What was said during a pause is not taken in."""
    identity = identities.require_bound(tx, identity_id)
    bots.require_open(tx, identity.slug)
    identities.set_state(tx, identity, "active")


@method
async def im_unbind(db: Database, secrets: Secrets, /, identity_id: IdentityId) -> None:
    """Ends the identity's Service Grants and deletes its credentials. What was said and sent stays."""
    await db.write(lambda tx: closing.unbind(tx, identities.get(tx, identity_id)))
    await secrets.remove_under(identities.secret_name(identity_id, ""))


@method
def im_pairing_code(tx: Transaction, /, identity_id: IdentityId, access: PairAs = "owner") -> PairingCode:
    """A code, good once and for 15 minutes. Whoever sends it to the Bot in a direct chat is paired: as the owner,
    in place of any earlier one, or as a guest.
    """
    return pairing.issue(tx, identities.require_bound(tx, identity_id), access)


def _missing(platform: Platform) -> str | None:
    try:
        platform.require_sdk()
    except Refusal as refusal:
        return refusal.sentence
    return None


def _checked(platform: Platform, given: Mapping[str, str]) -> dict[str, str]:
    names = [field.name for field in platform.fields]
    if set(given) - set(names):
        raise InvalidInput("The credentials for {name} are: {names}.", name=platform.name, names=", ".join(names))
    values = {}
    for field in platform.fields:
        # People copy these out of .env files and web pages.
        value = given.get(field.name, "").strip().strip("\"'\u200b\ufeff") or field.default
        if value is None:
            raise InvalidInput("The {en} is missing.", en=field.label.en)
        if len(value) > _LONGEST_VALUE or not value.isprintable() or not re.fullmatch(field.pattern or ".*", value):
            raise InvalidInput(
                joined(
                    [Sentence("That is not the {field}.", field=field.label.en), field.hint.en if field.hint else ""]
                )
            )
        values[field.name] = value
    _require_private(values.get("base_url"))
    return values


def _require_private(address: str | None) -> None:
    try:
        parts = urlsplit(address or "https://unset")
        is_safe = parts.hostname and (parts.scheme == "https" or parts.hostname in ("localhost", "127.0.0.1", "::1"))
    except ValueError:
        is_safe = False
    if not is_safe:
        raise InvalidInput("The credentials are sent to that address, so it must start with https://.")
