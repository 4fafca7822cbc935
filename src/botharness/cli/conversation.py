"""A Human's DM with one Bot, as `send` and `chat` use it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from botharness.api import Bot, Message
from botharness.client import Client
from botharness.core.errors import InvalidInput, NotFound, Refusal

#: Control characters other than tab and line feed would let a Bot's text drive the terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_UNDECODED = re.compile(r"[\ud800-\udfff]")


class Conversation:
    def __init__(self, client: Client, bot_name: str | None) -> None:
        bot = find_bot(client, bot_name) if bot_name else client.api.openBot()["bot"]
        self.client = client
        self.slug = bot["slug"]
        self.name = printable(bot["displayName"])
        self.channel_id = client.api.channelDm(slug=self.slug)["channel"]["id"]

    def send(self, text: str, files: Sequence[Path] = ()) -> Message:
        require_decoded(text)
        return self.client.api.channelSend(
            channelId=self.channel_id, body=text, attachments=[self.client.attach(file)["fileId"] for file in files]
        )["message"]

    def activity_in(self, snapshot: Any) -> Any:
        """The Bot's part of an Activity snapshot. None when it is idle."""
        return next((bot for bot in snapshot["bots"] if bot["slug"] == self.slug), None)

    def answers_after(self, revision: int) -> Iterator[Message]:
        """What the Bot and the Host say, until the Bot and its Assignments are done."""
        if self.client.api.get(slug=self.slug)["bot"]["paused"]:
            raise Refusal("paused", f"{self.name} is paused. Your message is kept, and answered when it is resumed.")
        with self.client.stream(channelId=self.channel_id, after=revision, scope="activity") as events:
            for name, data in events:
                if name == "channel/message" and data["message"]["author"]["kind"] != "human":
                    if (card := data["message"].get("card", {})).get("kind") == "failure":
                        raise Refusal(card["code"], printable(data["message"]["body"]))
                    if not is_folder_change(data["message"]):
                        yield data["message"]
                elif name == "activity/snapshot":
                    if (activity := self.activity_in(data)) is None:
                        return
                    if activity.get("orchestrator", {}).get("code") == "no-model":
                        advice = "Run `botharness` to choose one. Your message is kept, and will then be answered."
                        raise Refusal("no-model", f"No model is set. {advice}")
        raise Refusal("host-unreachable", "The Host went away. Your message is kept, and answered when it is back.")


def is_folder_change(message: Message) -> bool:
    notice = message.get("notice")
    return notice is not None and notice["kind"] == "folder-change"


def text_of(message: Message) -> str:
    notes = [f"(Attached: {file['name']})" for file in message.get("attachments", ())]
    if (card := message.get("card")) and card["kind"] == "approval":
        notes.append(
            f"(Decide in the web app or `botharness chat`, or see `botharness approval show {message['id']}`.)"
        )
    elif card and card["kind"] != "failure":
        notes.append("(Answer this in the web app, or in `botharness chat`.)")
    elif is_folder_change(message):
        notes.append("(`botharness change` shows and undoes changes.)")
    return printable("\n".join(filter(None, (message["body"], *notes))))


def require_decoded(*typed: object) -> None:
    for each in typed:
        if isinstance(each, tuple):
            require_decoded(*each)
        elif isinstance(each, str) and _UNDECODED.search(each):
            raise InvalidInput("The text is not valid in this terminal's encoding, so nothing was sent. Use UTF-8.")


def printable(text: str) -> str:
    return _CONTROLS.sub("", text)


def find_bot(client: Client, name: str) -> Bot:
    bots, wanted = client.api.list()["bots"], name.strip().casefold()
    found = [bot for bot in bots if bot["slug"] == wanted]
    found = found or [bot for bot in bots if bot["displayName"].casefold() == wanted]
    if len(found) > 1:
        raise InvalidInput(f"Several Bots are called {name}. Use a slug: {', '.join(bot['slug'] for bot in found)}.")
    if not found:
        names = ", ".join(printable(bot["displayName"]) for bot in bots) or "none yet"
        raise NotFound(f"There is no Bot called {name}. Your Bots: {names}.")
    return found[0]
