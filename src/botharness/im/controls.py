"""The owner's slash commands and answers to cards. Each keeps its place among the chat's messages."""

import re

from msgspec.structs import replace

from botharness.chat import commands
from botharness.chat.commands import Commands
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.services import Services
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.store import MAIN_ROOM
from botharness.im import answers, grants, notices, relay, sources
from botharness.im.events import Destination, Edited, Posted
from botharness.im.grants import ServiceGrant
from botharness.im.sources import Arrival


def owners_words(db: Reader, grant: ServiceGrant, message: Posted) -> str:
    """What the owner said to the Bot, without the mention before it. Empty for any other message."""
    if not ((message.mentions_me or grant.person_id) and grants.is_owner(db, grant.identity, message.sender.id)):
        return ""
    return re.sub(rf"^\s*@(?:{re.escape(grant.identity.account.name)}|\S+)\s+", "", message.text)


def is_control(db: Reader, grant: ServiceGrant, arrival: Arrival) -> bool:
    message = arrival.message if isinstance(arrival, Edited) else arrival
    return isinstance(message, Posted) and bool(
        commands.built_in(owners_words(db, grant, message)) or answers.find(db, grant, message)
    )


class Controls:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._db = services[Database]
        self._commands: Commands = services[Commands]  # type: ignore[type-abstract]

    async def run(self, grant: ServiceGrant, seq: int, arrival: Arrival) -> None:
        """A command runs at most once, since a second `/undo` would undo another change. So an edit runs nothing."""
        if isinstance(arrival, Posted) and (answer := self._db.read(answers.find, grant, arrival)):
            await answers.settle(self._services, grant, seq, answer)
            return
        if not await self._db.write_when_there_is_room(sources.take, seq) or not isinstance(arrival, Posted):
            return
        words = self._db.read(owners_words, grant, arrival)
        try:
            lines = (await self._commands.run(grant.slug, words, grant.side_rooms or (MAIN_ROOM,))).answer or []
        except Refusal as refusal:
            lines = [refusal.message]
        await self._db.write_when_there_is_room(_answer, grant, arrival, "\n".join(lines))

    async def with_skill(self, grant: ServiceGrant, message: Posted) -> Posted:
        """One that names a skill becomes the request to use it."""
        if "/" not in message.text or not commands.parse(words := self._db.read(owners_words, grant, message)):
            return message
        request = None if commands.built_in(words) else (await self._commands.run(grant.slug, words)).message
        return replace(message, text=request) if request and request != words else message


def _answer(tx: Transaction, grant: ServiceGrant, asked: Posted, text: str) -> None:
    if own := grants.owners_own(tx, grant.identity):
        notices.say(tx, own, Destination(own.chat.id, asked.thread_id if own.id == grant.id else None), text)
        if commands.built_in(owners_words(tx, grant, asked)) == commands.Typed("status", ""):
            relay.put_waiting_cards(tx, own)
