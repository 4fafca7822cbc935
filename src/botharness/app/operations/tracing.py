"""OpenTelemetry traces, for an operator who has named a collector. Otherwise nothing of it is imported."""

import asyncio
import logging
from collections.abc import Callable
from importlib import import_module

from botharness.core.events import Events
from botharness.core.extras import how_to_install
from botharness.core.secrets import Secrets
from botharness.core.services import Environment, Lifecycle
from botharness.engine.sessions.toolbox import Toolboxes

logger = logging.getLogger(__name__)


class Tracing(Lifecycle):
    def __init__(self, events: Events, environment: Environment, secrets: Secrets, toolboxes: Toolboxes) -> None:
        self._events = events
        self._environment = environment
        self._secrets = secrets
        self._toolboxes = toolboxes
        self._finish: Callable[[], None] | None = None

    async def start(self) -> None:
        if not (address := _collector(self._environment)):
            return
        try:
            await asyncio.to_thread(import_module, "botharness.app.operations.spans")
        except ImportError:
            # The variable may be meant for other programs, so the Host runs all the same.
            logger.warning("No traces are sent. %s", how_to_install("tracing", "The OpenTelemetry SDK"))
            return
        from botharness.app.operations.spans import Spans, provider_for

        provider = await asyncio.to_thread(provider_for, address, self._environment, self._secrets)
        Spans(provider.get_tracer("botharness"), self._toolboxes).follow(self._events)
        self._finish = provider.shutdown

    async def close(self) -> None:
        if self._finish:
            await asyncio.to_thread(self._finish)


def _collector(environment: Environment) -> str | None:
    def setting(name: str) -> str:
        return environment.get(f"OTEL_{name}", "").strip()

    if setting("SDK_DISABLED").lower() == "true" or setting("TRACES_EXPORTER").lower() == "none":
        return None
    base = setting("EXPORTER_OTLP_ENDPOINT").rstrip("/")
    return setting("EXPORTER_OTLP_TRACES_ENDPOINT") or (f"{base}/v1/traces" if base else None)
