"""Addresses in the web app."""

from urllib.parse import urlencode

from botharness.chat.messaging.records import ChannelId, EventId


def of_message(channel_id: ChannelId, message_id: EventId) -> str:
    return f"#/channel/{channel_id}?{urlencode({'message': message_id})}"
