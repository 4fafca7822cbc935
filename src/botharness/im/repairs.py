"""What the Human Inbox shows of chat apps."""

from botharness.agent.decisions.actions import Action, ActionSource
from botharness.core.sentences import Sentence
from botharness.core.transaction import Reader
from botharness.im import copies, grants, identities, outbox
from botharness.im.identities import Identity
from botharness.im.outbox import Intent


class ChatRepairs(ActionSource):
    holds_up = False

    def waiting(self, db: Reader) -> list[Action]:
        stopped = [_stopped(each) for each in identities.bound(db) if each.problem]
        return stopped + [_miscarried(db, each) for each in outbox.needing_human(db)]


def _stopped(identity: Identity) -> Action:
    at = identity.problem_at or identity.since
    return Action(
        id=f"chat-app-stopped:{identity.id}:{at}",
        kind="repair",
        code="chat-app-stopped",
        subject=identity.id,
        slug=identity.slug,
        at=at,
        summary=Sentence(
            "{name} is not connected to {platform}. {problem}",
            name=identity.account.name,
            platform=identity.platform.title(),
            problem=identity.problem,
        ),
    )


def _miscarried(db: Reader, intent: Intent) -> Action:
    grant = grants.get(db, intent.grant_id)
    what = Sentence("may not have arrived") if intent.state == "unknown" else Sentence("was not sent")
    return Action(
        id=f"send-{intent.state}:{intent.id}:{intent.changed_at}",
        kind="repair",
        code=f"send-{intent.state}",
        subject=intent.id,
        slug=grant.slug,
        at=intent.changed_at,
        summary=Sentence("A message to {title} {what}. {reason}", title=grant.title, what=what, reason=intent.reason),
        channel_id=copies.channel_of(db, intent.event_id),
        message_id=intent.event_id,
    )
