import asyncio
from datetime import datetime
from typing import Annotated
from zoneinfo import ZoneInfo

from botharness.agent.recall import keywords, ranked, words
from botharness.agent.recall.filters import Filter
from botharness.agent.recall.meaning import Meaning
from botharness.agent.recall.methods import Query
from botharness.agent.recall.notes import Notes
from botharness.agent.recall.ranked import MessageHit, Search
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import inbox
from botharness.chat.messaging.records import BotAuthor, BridgedAuthor, HumanAuthor
from botharness.core import time_zone
from botharness.core.database import Database
from botharness.core.errors import InvalidInput
from botharness.core.records import Record, to_json
from botharness.core.text import one_line, shorten
from botharness.core.tool import described, tool
from botharness.engine.sessions.toolbox import ToolCall

_NOTES, _MESSAGES, _SESSION_EVENTS = 5, 8, 3
_MOST_CHARACTERS = 3000
_EXCERPT_SIZES = (400, 300, 240, 200, 160, 130, 100)
_SECONDS_FOR_MEANING = 5


class Recalled(Record, frozen=True):
    #: The query. The index knows a result of this tool by it, and leaves it out.
    recalled: str
    memory: list[str]
    messages: list[str]
    sessions: list[str]


@tool(rare=("since", "until", "author"))
async def recall(
    db: Database,
    meaning: Meaning,
    memories: Notes,
    call: ToolCall,
    /,
    query: Annotated[Query, described("Keywords")],
    since: str = "",
    until: str = "",
    author: Query = "",
) -> Recalled | str:
    """Search old chat logs.

    It covers your Memory, your Channels and your Sessions, and returns excerpts with where each came from: read on with
    `read`, `channel_read` or `session_read`. The dates `since` and `until` narrow it, and so does `author`, which is a
    name or "human".
    """
    if not words.terms(query):
        raise InvalidInput("Give at least one word to search for.")
    slug, zone = Slug(call.session.owner), db.read(time_zone.of_human)
    period = Filter.typed("", None, None, since, until, zone)
    memory = memories.of(slug, rescan=True)
    meaning.wake(slug, wanted=True, load=True)
    wanted = keywords.of(query)
    vector = await meaning.vector_of(query, _SECONDS_FOR_MEANING) if wanted else None
    search = Search(slug, wanted, vector, period.since, period.until, author.strip().removeprefix("@"))
    in_hand = [each.id for each in db.read(inbox.observed, slug)]
    notes, messages, events = await asyncio.gather(
        db.read_on_thread(ranked.notes, search, memory, _NOTES),
        db.read_on_thread(ranked.messages, search, _MESSAGES, but_for=in_hand),
        db.read_on_thread(ranked.session_events, search, _SESSION_EVENTS),
    )
    if not (notes or messages or events):
        return "No results. Give the answer yourself, as best you know it."

    def fitted() -> Recalled:
        def cut(text: str, start: int) -> str:
            return words.best_part(text, wanted, start)

        sections = (
            [(f"{line.path}:{line.number}:", cut(line.text, near.start)) for line, near in notes],
            [
                (
                    f"{hit.channel_id} {hit.id} {day(hit.at, zone)} {_speaker(hit, slug)}: ",
                    cut(hit.body, hit.near.start),
                )
                for hit in messages
            ],
            [
                (f"{hit.session_id} seq {hit.seq} {day(hit.at, zone)}: ", cut(hit.text, hit.near.start))
                for hit in events
            ],
        )
        return _fitted(query, " ".join(wanted), sections)

    return await asyncio.to_thread(fitted)


def day(at: str, zone: ZoneInfo) -> str:
    return datetime.fromisoformat(at).astimezone(zone).date().isoformat()


def _speaker(hit: MessageHit, slug: Slug) -> str:
    name = shorten(one_line(hit.name), 30)
    match hit.author:
        case HumanAuthor() | BridgedAuthor(owner=True):
            return "Human"
        case BotAuthor():
            return "Bot" if hit.author.slug == slug else f"Bot {name!r}"
        case BridgedAuthor():
            return f"Outsider {name!r}"
        case _:
            return "Host"


def _fitted(query: str, sought: str, sections: tuple[list[tuple[str, str]], ...]) -> Recalled:
    """Shortens the excerpts until the result fits, and then drops the last hits."""
    for size in _EXCERPT_SIZES:
        lines = [[source + words.excerpt(text, sought, size) for source, text in hits] for hits in sections]
        if len(to_json(result := Recalled(shorten(query, 60), *lines))) <= _MOST_CHARACTERS:
            break
    while len(to_json(result)) > _MOST_CHARACTERS:
        max(result.sessions, result.memory, result.messages, key=len).pop()
    return result
