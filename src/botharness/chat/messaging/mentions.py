"""Mentions: the only way in which a message addresses anyone. Text that looks like one is just text."""

import re
from collections.abc import Sequence

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels, names
from botharness.chat.messaging.channels import Head
from botharness.chat.messaging.names import UTF16
from botharness.chat.messaging.records import HUMAN_ID, Author, ChannelId, HumanAuthor, Mention
from botharness.core.errors import InvalidInput, NotFound, Refusal
from botharness.core.text import shorten
from botharness.core.transaction import Reader

MOST_PER_MESSAGE = 100


def checked(db: Reader, author: Author, channel: Head, body: str, mentions: Sequence[Mention]) -> list[Mention]:
    """Returns them in the order of the body."""
    if len(mentions) > MOST_PER_MESSAGE:
        raise InvalidInput("That is over the limit of {limit} mentions.", limit=MOST_PER_MESSAGE)
    ordered, units, reached = sorted(mentions, key=lambda mention: mention.start), body.encode(UTF16), 0
    for mention in ordered:
        fits = reached <= mention.start < mention.end <= len(units) // 2
        if not fits or units[2 * mention.start : 2 * mention.end] != mention.text.encode(UTF16):
            raise InvalidInput("A mention must cover {text!r} in the body, and overlap no other.", text=mention.text)
        reached = mention.end
        _check_target(db, author, channel, mention)
    return ordered


def written_in(
    db: Reader, channel_id: ChannelId, body: str, slugs: Sequence[Slug], human_ids: Sequence[str]
) -> tuple[str, list[Mention]]:
    """For a model, which gives ids and no offsets. Each covers its `@name` or `@id`, put in front if it is absent."""
    wanted = {slug: names.of_bot(db, slug) for slug in slugs} | {
        Slug(human_id): names.of_human(db, channel_id) for human_id in human_ids
    }
    places = _places(body, wanted)
    if absent := [name for target, name in wanted.items() if target not in places]:
        # A heading, a list or a code fence must still begin its line.
        body = " ".join(f"@{name}" for name in absent) + (" " if body[:1].isalnum() else "\n\n") + body
        places = _places(body, wanted)
    return body, [
        Mention(
            label=body[start + 1 : end],
            start=_units(body[:start]),
            end=_units(body[:end]),
            bot_slug=None if target in human_ids else target,
            human_id=target if target in human_ids else None,
        )
        for target, (start, end) in places.items()
    ]


def _places(body: str, wanted: dict[Slug, str]) -> dict[Slug, tuple[int, int]]:
    """The longest spelling first, so that `@Ann` does not take the start of `@Ann Lee`."""
    spellings = [(spelling, target) for target, name in wanted.items() for spelling in (name, target)]
    places: dict[Slug, tuple[int, int]] = {}
    for spelling, target in sorted(spellings, key=lambda each: len(each[0]), reverse=True):
        for found in re.finditer(rf"(?<![a-z0-9])@{re.escape(spelling)}(?![a-z0-9])", body, re.IGNORECASE):
            if target in places:
                break
            if all(found.end() <= start or end <= found.start() for start, end in places.values()):
                places[target] = found.span()
    return places


def _units(text: str) -> int:
    return len(text.encode(UTF16)) // 2


def _check_target(db: Reader, author: Author, channel: Head, mention: Mention) -> None:
    targets = (mention.bot_slug, mention.human_id, mention.channel_id, mention.all_bots)
    if sum(target is not None for target in targets) != 1:
        raise InvalidInput("A mention needs exactly one of botSlug, humanId, channelId and allBots.")
    if mention.bot_slug is not None:
        if channel.type == "group" and not channels.is_member(db, channel.id, mention.bot_slug):
            if not (name := db.value("SELECT display_name FROM bots WHERE slug = ?", (mention.bot_slug,))):
                # A small model gives a name where an id belongs.
                ids = shorten(", ".join(channels.members(db, channel.id)), 300)
                raise NotFound(
                    "No Bot has the id {bot_slug!r}. The members' ids are: {ids}.", bot_slug=mention.bot_slug, ids=ids
                )
            raise InvalidInput("{name} is not in this Group. Invite it first.", name=name)
        bots.require_open(db, mention.bot_slug)
    elif mention.human_id is not None:
        if mention.human_id != HUMAN_ID or not channel.has_human:
            raise InvalidInput(
                "The Human's id is {human_id!r}, and they can be mentioned in a Group or in their DM.",
                human_id=HUMAN_ID,
            )
    elif not isinstance(author, HumanAuthor):
        raise InvalidInput("Only the Human can mention a Group or all its Bots.")
    elif mention.channel_id is not None:
        if channels.head(db, mention.channel_id).type != "group":
            raise InvalidInput("Only a Group can be mentioned with #.")
    elif channel.type != "group":
        raise InvalidInput("All Bots can be mentioned only in a Group.")
    elif (count := len(channels.active_members(db, channel.id))) != mention.all_bots:
        raise Refusal(
            "all-bot-preview-changed", "That would now reach {count} Bots. Check it and send it again.", count=count
        )
