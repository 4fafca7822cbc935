import asyncio
from typing import Annotated

from botharness.agent.recall import memory_lines, queries, words
from botharness.agent.recall.methods import Query
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels, inbox
from botharness.chat.messaging.records import BotAuthor, BridgedAuthor, HumanAuthor
from botharness.core.database import Database
from botharness.core.errors import InvalidInput
from botharness.core.records import Record
from botharness.core.tool import described, tool
from botharness.engine.files.roots import Authority
from botharness.engine.sessions.toolbox import ToolCall

_EACH = 8
_SPEAKERS = {HumanAuthor: "Human", BotAuthor: "Bot", BridgedAuthor: "Outsider"}


class Recalled(Record, frozen=True):
    #: The query. The index knows a result of this tool by it, and leaves it out.
    recalled: str
    memory: list[str]
    messages: list[str]
    sessions: list[str]


@tool()
async def recall(
    db: Database, authority: Authority, call: ToolCall, /, query: Annotated[Query, described("Keywords")]
) -> Recalled | str:
    """Search old chat logs.

    It covers your Memory, your Channels and your Sessions, and returns excerpts with where each came from: read on with
    `read`, `channel_read` or `session_read`.
    """
    if not words.terms(query):
        raise InvalidInput("Give at least one word to search for.")
    slug = Slug(call.session.owner)
    in_hand = {each.id for each in db.read(inbox.observed, slug)}
    memory, messages, events = await asyncio.gather(
        asyncio.to_thread(memory_lines.closest, authority.roots(call.session), query, _EACH),
        db.read_on_thread(queries.messages, query, list[str](db.read(channels.joined_by, slug)), _EACH + len(in_hand)),
        db.read_on_thread(queries.session_events, query, slug, _EACH),
    )
    messages = [hit for hit in messages if hit[1].id not in in_hand][:_EACH]
    if not (memory or messages or events):
        return "No results. Give the answer yourself, as best you know it."
    return Recalled(
        recalled=query,
        memory=memory,
        messages=[
            f"{channel_id} {message.id} {message.at[:10]} {_SPEAKERS.get(type(message.author), 'Host')}: {excerpt}"
            for channel_id, message, excerpt in messages
        ],
        sessions=[f"{hit.session_id} seq {hit.seq} {hit.at[:10]}: {words.excerpt(hit.text, query)}" for hit in events],
    )
