"""The requests that a Turn has in hand, carried through a compaction."""

from botharness.agent.orchestrator import prompt
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import admissions, inbox
from botharness.chat.messaging.inbox import Item
from botharness.core.records import to_json
from botharness.core.text import shorten_middle
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import PinnedContext
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session

_REQUESTS = (*admissions.ADDRESSED, "schedule", "goal", "webhook", "email")


class RequestsInHand(PinnedContext):
    def pinned(self, db: Reader, session: Session, characters: int) -> str | None:
        if session.role != ORCHESTRATOR:
            return None
        slug = Slug(session.owner)
        # "On it" counts as an answer, so a request is kept until its Turn is over.
        in_hand = [each for each in inbox.observed(db, slug) if not each.answered or each.source_class in _REQUESTS]
        in_hand = [each for each in in_hand if each.source_class != "group-ordinary"][-20:]
        share = max(200, characters // 2 // max(len(in_hand), 1))
        lines = {each: _line(inbox.get(db, slug, each.id), share) for each in in_hand}
        sections = {
            "What this Turn is about; you have sent a message since:": [lines[e] for e in in_hand if e.answered],
            "Still unanswered:": [lines[each] for each in in_hand if not each.answered],
        }
        return "\n\n".join("\n".join((title, *texts)) for title, texts in sections.items() if texts)


def _line(item: Item, room: int) -> str:
    """Another's words are kept on one line and under their name, so that they cannot pass for the Human's."""
    words = shorten_middle(item.body, room)
    if item.source_class == "human-dm" or item.source_class not in admissions.SPOKEN:
        return f"- {item.id}: {words}"
    return f"- {item.id} (from={prompt.sender_of(item.author)}, in {item.channel_id}): {to_json(words)}"
