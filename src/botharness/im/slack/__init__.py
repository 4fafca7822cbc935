"""Slack, over Socket Mode."""

from collections.abc import Mapping

from botharness.core.plugins import hookimpl
from botharness.im.adapter import Adapter
from botharness.im.platform import OLDER_THREADS, Capabilities, Platform
from botharness.im.slack import setup


@hookimpl
def im_platforms() -> list[Platform]:
    return [
        Platform(
            id="slack",
            name="Slack",
            extra="slack",
            sdk="slack_sdk",
            fields=setup.FIELDS,
            capabilities=Capabilities(
                threads=True,
                history=True,
                buttons=True,
                file_bytes=10**9,
                seconds_between_sends=1,
                lost_offline=OLDER_THREADS,
            ),
            steps=setup.steps,
            open=_open,
        )
    ]


def _open(values: Mapping[str, str]) -> Adapter:
    from botharness.im.slack.adapter import SlackAdapter

    return SlackAdapter(values["bot_token"], values["app_token"], values["base_url"])
