"""All that differs between the wire protocols that providers speak."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from botharness.models.server import bearer
from botharness.models.vendors import clients, clouds

#: `vendor-chat` is Chat Completions with Pydantic AI's profile of the vendor.
Api = Literal["chat", "anthropic", "responses", "gemini", "vendor-chat", "copilot", "bedrock", "vertex"]


@dataclass(frozen=True, kw_only=True)
class Protocol:
    #: Sets up the vendor's SDK for Pydantic AI. Without it, our own adapter speaks Chat Completions.
    connect: clients.Connect | None = None
    key_headers: Callable[[str], dict[str, str]] = bearer
    #: The path that lists the models, if one does.
    listing: str | None = "models"
    #: What the SDK adds to an address, and people often have too.
    added_path: str = ""


PROTOCOLS: dict[Api, Protocol] = {
    "chat": Protocol(),
    "anthropic": Protocol(
        connect=clients.anthropic,
        key_headers=lambda key: bearer(key) | {"anthropic-version": "2023-06-01"},
        listing="v1/models?limit=1000",
        added_path="/v1",
    ),
    "responses": Protocol(connect=clients.responses),
    "gemini": Protocol(
        connect=clients.gemini, key_headers=lambda key: {"x-goog-api-key": key}, listing="v1beta/models?pageSize=1000"
    ),
    "vendor-chat": Protocol(connect=clients.vendor_chat),
    "copilot": Protocol(connect=clients.copilot),
    "bedrock": Protocol(connect=clouds.bedrock, listing=None),
    "vertex": Protocol(connect=clouds.vertex, listing=None),
}
