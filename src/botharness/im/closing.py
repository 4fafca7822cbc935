"""Ending things: a Grant, an identity, a Bot. What has not started by then never does."""

from botharness.bots.identity import store as bots
from botharness.bots.identity.lifecycle import BotClosed
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import inbox, membership
from botharness.chat.messaging.records import MembershipNotice
from botharness.chat.messaging.sending import MessagePosted
from botharness.core.events import Event, Events
from botharness.core.secrets import Secrets
from botharness.core.sentences import Sentence
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks
from botharness.core.transaction import Transaction
from botharness.engine.sessions import store as sessions
from botharness.im import grants, identities, outbox, pairing, sources, threads
from botharness.im.grants import GrantRevoked
from botharness.im.identities import Identity, IdentityId


class CredentialsOrphaned(Event, frozen=True):
    identity_id: IdentityId


def pause(tx: Transaction, identity: Identity, why: str) -> None:
    identities.set_state(tx, identity, "paused")
    for grant in grants.of(tx, identity):
        outbox.withdraw_all(tx, grant, why)
        sources.discard_arrivals(tx, grant)


def unbind(tx: Transaction, identity: Identity) -> None:
    for grant in grants.of(tx, identity):
        grants.revoke(tx, grant)
    pairing.withdraw(tx, identity)
    identities.set_state(tx, identity, "unbound")


class Closing(Lifecycle):
    def __init__(self, events: Events, secrets: Secrets) -> None:
        self._secrets = secrets
        self._removals = Tasks()
        events.subscribe(CredentialsOrphaned, self._remove_credentials)

    async def close(self) -> None:
        await self._removals.wait()

    def _remove_credentials(self, event: CredentialsOrphaned) -> None:
        self._removals.spawn(self._secrets.remove_under(identities.secret_name(event.identity_id, "")))


def leave_chat(tx: Transaction, event: GrantRevoked) -> None:
    """Out of its Channels, the Bot brings later reports and schedule results to the Human's DM instead."""
    grant = event.grant
    outbox.withdraw_all(tx, grant, Sentence("The Human ended the authorisation for {title}.", title=grant.title))
    sources.discard_arrivals(tx, grant)
    audience = inbox.current_audience(tx, grant.slug)
    for channel_id in threads.of(tx, grant):
        # With its messages gone, the Turn would no longer count as a guest's.
        if audience and audience.channel_id == channel_id:
            sessions.stop_after_step(tx, bots.get(tx, grant.slug).orchestrator_id)
        membership.remove(tx, channel_id, grant.slug)


def end_bridges(tx: Transaction, event: MessagePosted) -> None:
    """A Bot that has left a Group delivers no chat there, also if it is added again."""
    if isinstance(notice := event.message.notice, MembershipNotice) and notice.change != "joined":
        for grant in grants.of_bot(tx, notice.bot_slug):
            if grant.group_id == event.channel_id:
                grants.configure(
                    tx, grant, grant.access, grant.choices, None, "bot" if notice.change == "left" else "human"
                )


def pause_identities(tx: Transaction, event: BotClosed) -> None:
    """It stays paused when the Bot is activated: after a restore, the Host that was backed up may still be running."""
    for identity in identities.bound(tx, event.slug):
        pairing.withdraw(tx, identity)
        pause(tx, identity, Sentence("The Bot was archived, or restored from a backup."))


def orphan_credentials(tx: Transaction, slug: Slug) -> None:
    for identity in identities.bound(tx, slug):
        tx.emit(CredentialsOrphaned(identity.id))
