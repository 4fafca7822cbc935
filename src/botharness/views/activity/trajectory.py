"""Turns the rows of a Session's log into entries that a person can read."""

import re
from contextlib import suppress
from typing import Any

import msgspec

from botharness.core.records import Record, to_json
from botharness.core.sentence_json import restore_sentences
from botharness.core.text import shorten_middle
from botharness.engine.sessions import log
from botharness.engine.sessions.store import SessionId
from botharness.models.interface import Call
from botharness.views.activity import entries
from botharness.views.activity.entries import CallArgument, CallResult, Entry, InputPart, StepCall
from botharness.views.activity.log_pages import Row

_INBOX_ITEM = re.compile(r'<inbox-item[^>]*? kind="([^"]*)"[^>]*>\n(.*?)\n</inbox-item>', re.DOTALL)
#: Matching lines up is quadratic at worst. Longer texts are shown as removed and added whole.
_MOST_MATCHED_LINES = 400


class _Started(Record, frozen=True):
    session_id: SessionId


class _Clipper:
    """Shortens texts, and remembers whether it had to."""

    def __init__(self, characters: int) -> None:
        self._characters = characters
        self.clipped = False

    def __call__(self, text: str) -> str:
        self.clipped |= len(text) > self._characters
        return shorten_middle(text, self._characters)


def entry(rows: list[Row], characters: int, *, has_inbox: bool) -> Entry:
    """Only a Session with an Inbox is given tagged items. In any other, such a tag is just text that a model wrote."""
    (seq, at, stored), clip = rows[0], _Clipper(characters)
    match event := log.decode(stored):
        case log.Prompt(system=system, tools=tools, recap=recap, trimmed=trimmed):
            names = [tool.name for tool in tools]
            return entries.PromptEntry(seq, at, clip(system), names, clip(recap), trimmed, clip.clipped)
        case log.TurnStarted():
            return entries.TurnStartedEntry(seq, at)
        case log.Input(text, said_at=str()):
            return entries.InputEntry(seq, at, [InputPart(clip(text), "human-dm")], clip.clipped)
        case log.Input():
            parts = _parts(event.text, clip) if has_inbox else [InputPart(clip(event.text))]
            return entries.InputEntry(seq, at, parts, clip.clipped)
        case log.Note(text):
            return entries.NoteEntry(seq, at, clip(text), clip.clipped)
        case log.Response(reply):
            text, reasoning, calls = clip(reply.text), clip(reply.reasoning), _calls(reply.calls, rows[1:], clip)
            return entries.StepEntry(seq, at, reply.author, text, reasoning, calls, reply.usage, clip.clipped)
        case log.TurnEnded(outcome, code, message):
            return entries.TurnEndedEntry(seq, at, outcome, code, message and clip(restore_sentences(message, stored)))
        case _:
            raise AssertionError(f"{type(event).__name__} starts no entry.")


def _parts(text: str, clip: _Clipper) -> list[InputPart]:
    items = [InputPart(clip(body), source_class) for source_class, body in _INBOX_ITEM.findall(text)]
    rest = _INBOX_ITEM.sub("", text).strip()
    return [*items, InputPart(clip(rest))] if rest else items


def _calls(calls: tuple[Call, ...], rows: list[Row], clip: _Clipper) -> list[StepCall]:
    """Calls are answered in order. Their ids would not do: some servers give every call the same one."""
    shown, answered = [_call(call, clip) for call in calls], 0
    for seq, at, stored in rows:
        event = log.decode(stored)
        if isinstance(event, log.CallParked):
            parked = "person" if event.for_person else "session"
            shown[answered] = msgspec.structs.replace(shown[answered], parked=parked)
        elif isinstance(event, log.Result):
            result = CallResult(seq, at, clip(event.content), len(event.images), event.error)
            shown[answered] = msgspec.structs.replace(shown[answered], result=result, session_id=_started(event))
            answered += 1
    return shown


def _call(call: Call, clip: _Clipper) -> StepCall:
    tool, arguments = call.name, msgspec.json.decode(call.arguments, type=dict[str, Any])
    texts = {name: value if isinstance(value, str) else to_json(value) for name, value in arguments.items()}
    diff = None
    if tool == "edit" and {"old", "new"} <= texts.keys():
        diff = clip(_diff(texts.pop("old"), texts.pop("new")))
    elif tool == "write" and "content" in texts:
        diff = clip(_diff("", texts.pop("content")))
    return StepCall(tool, [CallArgument(name, clip(text)) for name, text in texts.items()], diff)


def _diff(old: str, new: str) -> str:
    from difflib import SequenceMatcher

    before, after = (text.removesuffix("\n").split("\n") if text else [] for text in (old, new))
    if max(len(before), len(after)) > _MOST_MATCHED_LINES:
        return "\n".join([f"-{line}" for line in before] + [f"+{line}" for line in after])
    lines: list[str] = []
    for change, old_from, old_to, new_from, new_to in SequenceMatcher(None, before, after).get_opcodes():
        if change == "equal":
            lines += (f" {line}" for line in before[old_from:old_to])
        else:
            lines += (f"-{line}" for line in before[old_from:old_to])
            lines += (f"+{line}" for line in after[new_from:new_to])
    return "\n".join(lines)


def _started(result: log.Result) -> SessionId | None:
    with suppress(msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(result.content, type=_Started).session_id
    return None
