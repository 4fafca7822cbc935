"""Discord, over its Gateway."""

from collections.abc import Mapping

from botharness.core.plugins import hookimpl
from botharness.im.adapter import Adapter
from botharness.im.discord import setup
from botharness.im.platform import Capabilities, Platform


@hookimpl
def im_platforms() -> list[Platform]:
    return [
        Platform(
            id="discord",
            name="Discord",
            extra="discord",
            sdk="discord",
            fields=setup.FIELDS,
            capabilities=Capabilities(
                threads=True, history=True, buttons=True, file_bytes=20 * 2**20, seconds_between_sends=1
            ),
            steps=setup.steps,
            open=_open,
        )
    ]


def _open(values: Mapping[str, str]) -> Adapter:
    from botharness.im.discord.adapter import DiscordAdapter

    return DiscordAdapter(values["bot_token"], values["base_url"])
