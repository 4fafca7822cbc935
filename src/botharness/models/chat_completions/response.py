"""Assembles a `Reply` from the chunks of a stream, as real servers send them."""

from typing import Any

import msgspec

from botharness.core.ids import new_id
from botharness.core.records import to_json
from botharness.core.sentences import Sentence
from botharness.models import faults
from botharness.models.chat_completions import chunks
from botharness.models.chat_completions.chunks import CallDelta, Delta, Function, Part, Signed
from botharness.models.chat_completions.framing import DONE
from botharness.models.history import short_id
from botharness.models.interface import Call, PartialCall, Reply, Usage

_CUT = {"length", "max_tokens", "model_length", "model_context_window_exceeded"}
_FILTERED = {"content_filter", "safety", "prohibited_content", "recitation", "refusal", "sensitive"}
_FAILED = {None, "error", "abort", "network_error", "insufficient_system_resource", "malformed_function_call"}


class Assembler:
    def __init__(self, author: str) -> None:
        self.calls: list[PartialCall] = []
        self.text: list[str] = []
        self.usage: Usage | None = None
        #: How many chunks have said anything.
        self.progress = 0
        self._author = author
        self._by_index: dict[int | None, int] = {}
        self._reasoning: list[str] = []
        self._refusal = ""
        self._signed = Signed()
        self._finish: str | None = None

    @property
    def is_finished(self) -> bool:
        return self._finish is not None

    def add(self, payload: bytes) -> None:
        if payload == DONE:
            self._finish = self._finish or "stop"
            return
        try:
            chunk = chunks.decode(payload)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise faults.broken(
                Sentence("The provider sent something that is not a chunk: {cause}.", cause=error)
            ) from error
        choice = chunk.choices[0] if chunk.choices else chunks.Choice()
        if counts := chunk.usage or choice.usage or (chunk.x_groq and chunk.x_groq.usage):
            self.usage = counts.after(self.usage)
        if chunk.error or choice.error or chunk.object == "error":
            raise faults.error_in(chunk.error or choice.error or msgspec.json.decode(payload))

        delta, finish = choice.delta or Delta(), choice.finish_reason
        if choice.message and not choice.delta and not self.progress:
            delta, finish = choice.message, finish or "stop"
            for position, call in enumerate(delta.tool_calls or ()):
                call.index = position
        if finish and finish != "null" and self._finish not in _CUT:
            self._finish = finish.lower()
        calls = delta.tool_calls or ([CallDelta(function=delta.function_call)] if delta.function_call else [])
        calls = [call for call in calls if self._add_to_call(call)]
        self.progress += bool(self._add_text(delta) or calls or finish)

    def reply(self) -> Reply:
        if self._refusal or self._finish in _FILTERED:
            raise faults.filtered(self._refusal)
        if self._finish in _FAILED:
            raise faults.broke_off()
        calls: dict[str, Call] = {}
        for position, partial in enumerate(self.calls):
            if partial.id and partial in self.calls[:position]:
                continue  # Some servers end by sending the whole call again.
            call_id = partial.id if partial.id and partial.id not in calls else short_id(new_id())
            cut_off = self._finish in _CUT and partial is self.calls[-1]
            calls[call_id] = Call.checked(call_id, partial.name, partial.arguments, cut_off=cut_off)
        return Reply(
            text="".join(self.text),
            calls=tuple(calls.values()),
            reasoning="".join(self._reasoning),
            author=self._author,
            usage=self.usage,
            opaque=to_json(self._signed) if self._signed != Signed() else None,
        )

    def rejected(self, written: str, complaint: str) -> Reply:
        """Groq checks calls itself, and fails the request. As a call with a result, the model learns what was wrong."""
        call_id = short_id(new_id())
        try:
            function = msgspec.json.decode(written, type=Function)
        except (msgspec.DecodeError, RecursionError):
            function = Function()
        if function.name:
            arguments = function.arguments if isinstance(function.arguments, str) else to_json(function.arguments or {})
            call = Call.checked(call_id, function.name, arguments, cut_off=False)
        else:
            call = Call(call_id, "unnamed", "{}", f"That was not a valid tool call. {complaint}")
        return Reply(calls=(call,), author=self._author, usage=self.usage)

    def _add_text(self, delta: Delta) -> bool:
        if isinstance(delta.content, list):
            self.text.append(_text_of(delta.content))
            self._reasoning += (_text_of(part.thinking) for part in delta.content)
        elif delta.content:
            self.text.append(delta.content)
        if thought := delta.reasoning_content or delta.reasoning:
            self._reasoning.append(thought)
        for detail in delta.reasoning_details or ():
            _add_detail(self._signed.details, detail)
        self._refusal += delta.refusal or ""
        return bool(delta.content or thought or delta.reasoning_details or delta.refusal)

    def _add_to_call(self, delta: CallDelta) -> bool:
        function, call_id = delta.function or Function(), "" if delta.id is None else str(delta.id)
        more = function.arguments
        if not (call_id or function.name or more or delta.extra_content):
            return False
        position = self._by_index[delta.index] = self._position(delta.index, call_id, function.name)
        if position == len(self.calls):
            self.calls.append(PartialCall())
        call = self.calls[position]
        call.id = call.id or call_id
        call.name = call.name or function.name or ""
        if more is not None:
            if more and call.arguments == "{}":  # A placeholder, from gateways that translate Anthropic's stream.
                call.arguments = ""
            call.arguments += more if isinstance(more, str) else to_json(more)
        if delta.extra_content:
            self._signed.extras[position] = delta.extra_content
        return True

    def _position(self, index: int | None, call_id: str, name: str | None) -> int:
        """Of the call that a delta belongs to: one past the last if it starts another."""
        position, new = self._by_index.get(index), len(self.calls)
        if name:
            return new if position is None or _is_over(self.calls[position], call_id) else position
        if call_id and (position is None or self.calls[position].id != call_id):
            unindexed = new if position is None else position
            return next((at for at, call in enumerate(self.calls) if call.id == call_id), unindexed)
        if position is None:
            return new - 1 if self.calls and not _is_whole(self.calls[-1]) else new
        return position


def _is_over(call: PartialCall, next_id: str) -> bool:
    """Some servers give every call the same index, or none, and some repeat the name in every chunk of one call."""
    return bool(call.name) and (bool(next_id and call.id and next_id != call.id) or _is_whole(call))


def _is_whole(call: PartialCall) -> bool:
    return call.arguments.rstrip().endswith("}") and not Call.checked("", "", call.arguments, cut_off=False).flaw


def _text_of(content: str | list[Part] | None) -> str:
    if isinstance(content, list):
        return "".join(part.text or "" for part in content if part.type == "text")
    return content or ""


def _add_detail(details: list[dict[str, Any]], detail: dict[str, Any]) -> None:
    """Text comes in pieces, and its signature holds only for the whole."""
    last = details[-1] if details else {}
    if "data" in detail or any(last.get(key) != detail.get(key) for key in ("type", "index")) or not last:
        details.append(detail)
        return
    for key, value in detail.items():
        if value and isinstance(value, str):
            last[key] = f"{last.get(key) or ''}{value}" if key in ("text", "summary") else value
