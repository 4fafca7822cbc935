"""Telegram, over the Bot API's long polling."""

from collections.abc import Mapping

from botharness.core.plugins import hookimpl
from botharness.core.sentences import Sentence
from botharness.im.adapter import Adapter
from botharness.im.platform import Capabilities, Platform
from botharness.im.telegram import setup


@hookimpl
def im_platforms() -> list[Platform]:
    return [
        Platform(
            id="telegram",
            name="Telegram",
            extra="telegram",
            sdk="telegram",
            fields=setup.FIELDS,
            # Telegram allows a message a second in a chat, and 20 a minute in a group; past that it asks to wait.
            capabilities=Capabilities(
                threads=True,
                history=False,
                buttons=True,
                file_bytes=50_000_000,
                seconds_between_sends=1,
                lost_offline=Sentence("Telegram keeps messages for only a day, so please send any older ones again."),
            ),
            steps=setup.steps,
            open=_open,
        )
    ]


def _open(values: Mapping[str, str]) -> Adapter:
    from botharness.im.telegram.adapter import TelegramAdapter

    return TelegramAdapter(values["bot_token"], values["base_url"])
