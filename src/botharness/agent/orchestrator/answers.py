"""The text with which an Orchestrator ends its Turn is its answer. This decides who gets it, if anyone."""

import msgspec

from botharness.agent.orchestrator import prompt
from botharness.agent.orchestrator.tools import channel_send, sleep
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import admissions, channels, destinations, inbox
from botharness.chat.messaging.records import ChannelId
from botharness.core.errors import Refusal
from botharness.core.records import to_json
from botharness.core.sentences import Sentence
from botharness.core.services import Services
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.budget import Budget
from botharness.engine.sessions.calls import PreparedCall
from botharness.engine.sessions.history import History
from botharness.engine.sessions.log import Note, TurnEnded
from botharness.engine.sessions.markup import without_tags
from botharness.engine.sessions.repeats import going_nowhere
from botharness.engine.sessions.toolbox import spec_of
from botharness.engine.sessions.waits import Pending
from botharness.models.interface import Call, Reply, ToolMessage

#: A person asked for each of these, and is there to hear what came of it.
_EXPECTED = ("assignment-report", "assignment-lifecycle", "decision", "job", "schedule", "goal", "webhook", "email")
#: How the prompts that people bring from other assistants tell a model to say nothing.
_SILENCE = ("HEARTBEAT_OK", "NO_REPLY", "[SILENT]")
_SENDS = (channel_send.name, "bot_dm_send", "speak", "bridge_reply", "bridge_reply_file", "bridge_post")
#: A send that failed in any other way, such as by never being run, may yet be made again.
_BAD_ARGUMENTS = ("invalid-input", "not-found", "duplicate")
_DONE = TurnEnded("done")
_NO_ANSWER = TurnEnded("failed", "no-answer", Sentence("The model ended its Turn without an answer."))


def destination(db: Reader, slug: Slug) -> ChannelId | None:
    """Where final text would go now. None if nobody expects any, or a guess could put it before the wrong people."""
    expecting = _expecting(db, slug, inbox.observed(db, slug))
    if destinations.conversations(db, slug)[1:]:
        return channels.dm_id(slug) if channels.dm_id(slug) in expecting else None
    return next(iter(expecting), None)


class Answers:
    def __init__(self, services: Services) -> None:
        self._services = services

    def after_text(self, tx: Transaction, history: History) -> Note | TurnEnded:
        slug, text = Slug(history.session.owner), without_tags(history.steps[-1].reply.text)
        if history.text_only:
            if text and (channel_id := destination(tx, slug)):
                self._send(tx, history, channel_id, text)
            return going_nowhere(history.steps[:-1]) or _NO_ANSWER
        owed = _owed(tx, slug, history)
        expecting, person_waits = _expecting(tx, slug, owed), any(each.person_waits for each in owed)
        if not expecting or (text in _SILENCE and not person_waits):
            return _DONE
        if not text:
            if all(each.answered for each in owed):
                return _DONE
            if not history.is_second_text:
                return prompt.NOTHING_WRITTEN
            return _NO_ANSWER if person_waits else _DONE

        was_told = all(each.reminded for each in owed)
        # Once told, a model that still names no Channel is heard by the Human, who may hear anything.
        channel_id = destination(tx, slug) or (channels.dm_id(slug) if was_told else None)
        if channel_id and (refusal := self._send(tx, history, channel_id, text)):
            failure = TurnEnded("failed", refusal.code, refusal.message)
            return failure if history.is_second_text else Note(f"That was not sent. {refusal.message}")
        left = _expecting(tx, slug, inbox.unanswered(tx, slug)) if channel_id else expecting
        if was_told or not left:
            return _DONE
        admissions.mark_reminded(tx, slug)
        return Note(prompt.still_unanswered(channel_id, left), declares=(spec_of(channel_send),))

    def salvage(self, tx: Transaction, history: History) -> None:
        """A person is not left with nothing because the model wrote their answer in the wrong place."""
        slug = Slug(history.session.owner)
        waiting = [each for each in inbox.unanswered(tx, slug) if each.person_waits]
        if not waiting or (channel_id := destination(tx, slug)) not in _expecting(tx, slug, waiting):
            return
        if channel_id and (text := _unsent_answer(history, channel_id)):
            self._send(tx, history, channel_id, text)

    def _send(self, tx: Transaction, history: History, channel_id: ChannelId, text: str) -> Refusal | None:
        """As a call of `channel_send`, so that it passes the same guards, and may end up on a card."""
        channel_id = channels.or_dm(tx, Slug(history.session.owner), channel_id)
        call = Call("answer", channel_send.name, to_json({"body": text, "channel_id": channel_id}))
        done = PreparedCall.of(self._services, history.session, call, room=Budget().result_characters).start(tx)
        assert not isinstance(done, PreparedCall), "only files take a send outside the transaction"
        if isinstance(done, Pending):
            try:
                with tx.atomic():
                    done.arrange(tx)
            except Refusal as refusal:
                return refusal
            return None
        return Refusal(done.error, msgspec.json.decode(done.content)["message"]) if done.error else None


def _expecting(db: Reader, slug: Slug, items: list[inbox.Observed]) -> list[ChannelId]:
    """Talk that was overheard, and what other Bots say or have asked for, is answered only by an explicit send."""
    expected = (each for each in items if each.person_waits or each.source_class in _EXPECTED)
    places = dict.fromkeys(each.channel_id or channels.dm_id(slug) for each in expected)
    return [place for place in places if place == channels.dm_id(slug) or channels.head(db, place).type != "bot-dm"]


def _owed(db: Reader, slug: Slug, history: History) -> list[inbox.Observed]:
    """Text that directly follows a send is a remark about it, such as "Done.", to those who got that send."""
    items = inbox.observed(db, slug)
    if not any(each.answered for each in items) or (sent := _latest_sends(history)) is None:
        return items
    return [
        each
        for each in items
        if not (each.answered and (each.reminded or (each.channel_id or channels.dm_id(slug)) in sent))
    ]


def _latest_sends(history: History) -> str | None:
    """Their results, which name their Channels. None if the model has done other work since, or one was refused."""
    results: list[str] = []
    sent: list[str] = []
    for message in reversed(history.messages):
        if isinstance(message, ToolMessage):
            results.append(message.content)
        elif isinstance(message, Reply):
            if not {call.name for call in message.calls} <= {*_SENDS, sleep.name}:
                if not sent:
                    return None
                break
            sent += results * any(call.name in _SENDS for call in message.calls)
            results = []
    return None if any(result.error for step in history.steps[-2:] for result in step.results) else "".join(sent)


def _unsent_answer(history: History, channel_id: ChannelId) -> str:
    """The latest that was meant to be read there: the body of a refused send, or text with nothing but `sleep`."""
    for step in reversed(history.steps):
        for call, result in zip(step.reply.calls, step.results, strict=False):
            if call.name == channel_send.name and not result.error:
                return ""  # It got a send through in the end, so it has said what it meant to.
            was_refused = call.name == channel_send.name and result.error in _BAD_ARGUMENTS
            if was_refused and (body := _body_meant_for(channel_id, call)):
                return body
        if {call.name for call in step.reply.calls} == {sleep.name} and (text := without_tags(step.reply.text)):
            return text
    return ""


def _body_meant_for(channel_id: ChannelId, send: Call) -> str:
    """An argument that the tool does not know may have named another Channel. The Human may hear anything."""
    arguments = msgspec.json.decode(send.arguments)
    is_plain = arguments.keys() <= channel_send.parameters["properties"].keys()
    meant_here = channel_id.startswith("dm-") or (is_plain and arguments.get("channel_id") in (None, "", channel_id))
    return without_tags(body) if meant_here and isinstance(body := arguments.get("body"), str) else ""
