"""Earlier messages, oldest first. A cursor is the `ts` before which to go on."""

from collections.abc import Awaitable, Callable
from typing import Any

from slack_sdk.web.async_slack_response import AsyncSlackResponse

from botharness.im.catching_up import unless_gone
from botharness.im.slack.api import Api, call
from botharness.im.slack.inbound import Json

Page = tuple[list[Json], str | None]

_PAGE_SIZE, _MOST_PAGES = 200, 25
_MOST_MISSED = 2000


async def latest(api: Api, channel: str, limit: int, before: str | None) -> Page:
    answer = await call(api.web.conversations_history(channel=channel, limit=limit, latest=before))
    messages = _in_order(answer["messages"])
    return messages, messages[0]["ts"] if messages and answer.get("has_more") else None


async def around(api: Api, channel: str, limit: int, ts: str) -> Page:
    answer = await call(api.web.conversations_history(channel=channel, limit=limit // 2 + 1, oldest=ts, inclusive=True))
    after = _in_order(answer["messages"])[: limit // 2 + 1]
    if len(after) == limit:
        return after, ts
    before, cursor = await latest(api, channel, limit - len(after), ts)
    return before + after, cursor


async def thread(api: Api, channel: str, limit: int, before: str | None, root: str) -> Page:
    """Slack lists a thread from its start, so its latest replies are on the last page."""
    messages = await every_page(api.web.conversations_replies, "messages", channel=channel, ts=root, latest=before)
    replies = [message for message in _in_order(messages) if message["ts"] != root]
    first = [] if before else [message for message in messages if message["ts"] == root][:1]
    kept = replies[-max(1, limit - len(first)) :]
    return first + kept, kept[0]["ts"] if len(kept) < len(replies) else None


async def since(api: Api, channel: str, ts: str, threads: list[str]) -> Page:
    """Has a cursor if there was too much. A channel's history lacks replies, but says when each thread last had one.

    `threads` are read too, if they began before the part of the history that was read.
    """
    recent, cursor = await latest(api, channel, _PAGE_SIZE, None)
    while cursor and cursor > ts and len(recent) < _MOST_MISSED:
        older, cursor = await latest(api, channel, _PAGE_SIZE, cursor)
        recent += older
    roots = [message["ts"] for message in recent if message.get("latest_reply", "") > ts]
    for root in [*roots, *(each for each in threads if cursor and each < cursor)]:
        after = ts
        while replies := await unless_gone(_replies_after(api, channel, root, after)):
            recent, after = recent + replies, replies[-1]["ts"]
            if len(replies) < _PAGE_SIZE:
                break
    return [message for message in _in_order(recent) if message["ts"] > ts], cursor if cursor and cursor > ts else None


async def _replies_after(api: Api, channel: str, root: str, ts: str) -> list[Json]:
    found = await every_page(api.web.conversations_replies, "messages", channel=channel, ts=root, oldest=ts or None)
    return [message for message in _in_order(found) if message["ts"] > ts]


async def every_page(method: Callable[..., Awaitable[AsyncSlackResponse]], key: str, **arguments: Any) -> list[Json]:
    items: list[Json] = []
    cursor = None
    for _ in range(_MOST_PAGES):
        answer = await call(method(limit=_PAGE_SIZE, cursor=cursor, **arguments))
        items += answer[key]
        if not (cursor := answer.get("response_metadata", {}).get("next_cursor")):
            break
    return items


def _in_order(messages: list[Json]) -> list[Json]:
    by_ts = {message["ts"]: message for message in messages}
    return [by_ts[ts] for ts in sorted(by_ts)]
