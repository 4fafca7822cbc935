"""The platforms that this install knows."""

from functools import cache

from botharness.core import plugins
from botharness.core.errors import NotFound
from botharness.im.platform import Platform

_BUILT_IN = ("botharness.im.slack", "botharness.im.lark", "botharness.im.telegram", "botharness.im.discord")


@cache
def every() -> dict[str, Platform]:
    return {platform.id: platform for platform in plugins.collect("im_platforms", _BUILT_IN)}


def get(platform_id: str) -> Platform:
    if platform := every().get(platform_id):
        return platform
    raise NotFound(
        "There is no platform {platform_id!r}. This install has: {names}.",
        platform_id=platform_id,
        names=", ".join(every()),
    )
