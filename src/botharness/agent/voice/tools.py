from typing import Annotated

from msgspec import Meta

from botharness.agent.orchestrator.tools import Delivered, channel_send
from botharness.agent.voice.speaker import Speaker
from botharness.bots.identity.store import Slug
from botharness.chat.attachments.intake import Intake
from botharness.chat.messaging.records import ChannelId
from botharness.core.database import Database
from botharness.core.guest_use import Sends
from botharness.core.secrets import Secrets
from botharness.core.services import Services
from botharness.core.tool import tool
from botharness.engine.sessions.markup import without_tags
from botharness.engine.sessions.toolbox import ToolCall


@tool(family="voice", effects=True, guests=lambda text, channel_id: Sends(channel_id, text, []))
async def speak(
    call: ToolCall,
    services: Services,
    /,
    text: Annotated[str, Meta(min_length=1, max_length=3000)],
    channel_id: ChannelId | None = None,
) -> Delivered:
    """Answer aloud, when asked to: send English or Chinese text as a voice note (audio), along with the text."""
    slug, intake = Slug(call.session.owner), services[Intake]
    text = services[Secrets].redact(without_tags(text))
    note = await intake.receive("voice.mp3", services[Speaker].mp3_of(text), imported_by=slug)
    try:
        delivered: Delivered = await services[Database].write(
            channel_send.function, call, services, text, channel_id, attachments=[note.file_id]
        )
        return delivered
    finally:
        await intake.discard(note.file_id, slug)  # It stays if the message has it.
