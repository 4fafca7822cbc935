"""Turns, model requests and tool calls as spans, told from events, so that the agent loop knows nothing of tracing.

Every attribute is an id, a code, a count or a declared name. Nothing that a person or a model wrote is one.
"""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import Span, SpanKind, StatusCode, Tracer, set_span_in_context
from opentelemetry.util.re import parse_env_headers

from botharness import __version__
from botharness.core.events import Events
from botharness.core.secrets import Secrets
from botharness.engine.sessions.hooks import Attempted
from botharness.engine.sessions.log import Logged, Response, Result, TurnStarted
from botharness.engine.sessions.status import StatusSet
from botharness.engine.sessions.store import Session, SessionId
from botharness.engine.sessions.toolbox import Toolboxes
from botharness.engine.sessions.turn import TurnOver
from botharness.models.interface import Call, Usage

#: Also how long a collector that is down can hold up the Host's exit.
_EXPORT_SECONDS = 3


def provider_for(address: str, environment: Mapping[str, str], secrets: Secrets) -> TracerProvider:
    typed = environment.get("OTEL_EXPORTER_OTLP_TRACES_HEADERS") or environment.get("OTEL_EXPORTER_OTLP_HEADERS", "")
    headers = dict(parse_env_headers(typed, liberal=True))
    for value in headers.values():
        secrets.guard(value)
    service = {"service.name": environment.get("OTEL_SERVICE_NAME") or "botharness", "service.version": __version__}
    provider = TracerProvider(resource=Resource.create(service), shutdown_on_exit=False)
    exporter = OTLPSpanExporter(address, headers=headers, timeout=_EXPORT_SECONDS)
    provider.add_span_processor(BatchSpanProcessor(exporter))
    return provider


@dataclass
class _Turn:
    span: Span
    #: A Session does one thing at a time, so what ends next began here.
    since: int = field(default_factory=time.time_ns)
    #: When a request failed. It is reported only after the pause before its retry.
    failed_at: int | None = None
    #: By call id.
    tools: dict[str, str] = field(default_factory=dict)


class Spans:
    def __init__(self, tracer: Tracer, toolboxes: Toolboxes) -> None:
        self._tracer = tracer
        self._toolboxes = toolboxes
        self._turns: dict[SessionId, _Turn] = {}

    def follow(self, events: Events) -> None:
        events.subscribe(Logged, self._logged)
        events.subscribe(StatusSet, self._status_set)
        events.subscribe(Attempted, self._attempted)
        events.subscribe(TurnOver, self._turn_over)

    def _turn(self, session: Session) -> _Turn:
        """One that is picked up after a restart has no `TurnStarted`, and begins with its next event."""
        if session.id not in self._turns:
            attributes = {
                "gen_ai.operation.name": "invoke_agent",
                "gen_ai.agent.id": session.owner,
                "gen_ai.conversation.id": session.id,
                "botharness.role": session.role,
            }
            span = self._tracer.start_span(f"invoke_agent {session.role}", Context(), attributes=attributes)
            self._turns[session.id] = _Turn(span)
        return self._turns[session.id]

    def _status_set(self, event: StatusSet) -> None:
        if event.status.state != "idle" and (turn := self._turns.get(event.session.id)):
            if event.status.code == "retrying":
                turn.failed_at = time.time_ns()
            else:
                turn.since = time.time_ns()

    def _logged(self, logged: Logged) -> None:
        match logged.event:
            case TurnStarted():
                self._turn(logged.session)
            case Response(reply):
                names = {call.id: self._name_of(logged.session, call) for call in reply.calls}
                self._turn(logged.session).tools = names
            case Result(call_id=call_id, error=error):
                turn = self._turn(logged.session)
                name = turn.tools.get(call_id, "other")
                attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}
                self._step(turn, f"execute_tool {name}", SpanKind.INTERNAL, attributes, error)

    def _attempted(self, event: Attempted) -> None:
        route, usage = event.route, event.usage or Usage()
        attributes: dict[str, str | int | None] = {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": route.provider,
            "gen_ai.request.model": route.model,
            "gen_ai.usage.input_tokens": usage.input,
            "gen_ai.usage.cache_read.input_tokens": usage.cached_input,
            "gen_ai.usage.output_tokens": usage.output,
        }
        error = "request-failed" if event.failed else None
        self._step(self._turn(event.session), f"chat {route.model}", SpanKind.CLIENT, attributes, error)

    def _turn_over(self, event: TurnOver) -> None:
        span = self._turn(event.session).span
        del self._turns[event.session.id]
        span.set_attribute("botharness.outcome", event.ending.outcome)
        _end(span, event.ending.code, time.time_ns())

    def _step(
        self, turn: _Turn, name: str, kind: SpanKind, attributes: Mapping[str, str | int | None], error: str | None
    ) -> None:
        known = {key: value for key, value in attributes.items() if value is not None}
        span = self._tracer.start_span(name, set_span_in_context(turn.span), kind, known, start_time=turn.since)
        turn.since, turn.failed_at = turn.failed_at or time.time_ns(), None
        _end(span, error, turn.since)

    def _name_of(self, session: Session, call: Call) -> str:
        """A name that no tool has is the model's own text."""
        return call.name if call.name in self._toolboxes[session.role].tools else "other"


def _end(span: Span, error: str | None, at: int) -> None:
    if error:
        span.set_attribute("error.type", error)
        span.set_status(StatusCode.ERROR)
    span.end(at)
