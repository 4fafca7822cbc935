"""The screen of `botharness chat`: messages arrive above the line that the person is typing."""

import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

import click
import msgspec
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.patch_stdout import patch_stdout

from botharness.api import Command, Message
from botharness.chat.messaging import card_text
from botharness.chat.messaging.cards import DecisionCard
from botharness.cli.conversation import Conversation, printable, require_decoded, text_of
from botharness.core.errors import Refusal
from botharness.im import markdown

_RECENT_MESSAGES = 10
_BAR_WIDTH = 24


class _Menu(Completer):
    def __init__(self, commands: list[Command]) -> None:
        self._commands = commands

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        for command in self._commands if typed else ():
            if (name := f"/{command['name']}").startswith(typed):
                yield Completion(name, -len(typed), display_meta=printable(command["description"]))


class Terminal:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._client = conversation.client
        self._activity = ""
        self._download = ""

    def run(self) -> None:
        if sys.stdin.isatty():
            self._converse()
            return
        for line in filter(str.strip, sys.stdin):
            if sent := self._enter(line.rstrip("\r\n")):
                for answer in self._conversation.answers_after(sent["revision"]):
                    self._show(answer)

    def _enter(self, text: str) -> Message | None:
        """Returns the message that the line became, unless it was a command or the answer to a card."""
        require_decoded(text)
        if self._answers_card(text):
            return None
        if not text.lstrip().startswith("/"):
            return self._conversation.send(text)
        result = self._client.api.commandRun(slug=self._conversation.slug, text=text)
        if message := result.get("message"):
            return self._conversation.send(message)
        self._warn(printable("\n".join(result.get("answer") or ())))
        return None

    def _answers_card(self, text: str) -> bool:
        if not (typed := card_text.parse(text)):
            return False
        api = self._client.api
        for card in api.decisionsPending(slug=self._conversation.slug)["decisions"]:
            if card["messageId"].startswith(typed.code):
                outcome = api.decisionReply(channelId=card["channelId"], messageId=card["messageId"], reply=typed.reply)
                self._warn(f"{outcome['status'].replace('-', ' ').capitalize()}.")
                return True
        return False

    def _show_waiting_cards(self, shown: set[str]) -> None:
        api = self._client.api
        for card in api.decisionsPending(slug=self._conversation.slug)["decisions"]:
            if card["messageId"] not in shown:
                page = api.channelTimeline(channelId=card["channelId"], around=card["messageId"], limit=1)["page"]
                self._show(next(each for each in page["entries"] if each["id"] == card["messageId"]))

    def _converse(self) -> None:
        channel_id = self._conversation.channel_id
        recent = self._client.call("channelTimeline", channelId=channel_id, limit=_RECENT_MESSAGES)
        for message in recent["page"]["entries"]:
            self._show(message)
        self._show_waiting_cards({message["id"] for message in recent["page"]["entries"]})
        if self._client.call("get", slug=self._conversation.slug)["bot"]["paused"]:
            self._warn(f"{self._conversation.name} is paused. Messages are kept until it is resumed.")
        menu = _Menu(self._client.api.commandList(slug=self._conversation.slug)["commands"])
        prompt: PromptSession[str] = PromptSession(
            "> ", bottom_toolbar=self._status, erase_when_done=True, completer=menu, reserve_space_for_menu=4
        )
        prompt.key_bindings = keys = KeyBindings()
        keys.add("escape", "enter")(lambda event: event.current_buffer.insert_text("\n"))
        with (
            self._client.stream(channelId=channel_id, after=recent["revision"], scope="activity") as events,
            patch_stdout(raw=True),
            suppress(EOFError, KeyboardInterrupt),
        ):
            threading.Thread(target=self._follow, args=(events, prompt), daemon=True).start()
            while True:
                if (text := prompt.prompt()).strip():
                    try:
                        self._enter(text)
                    except Refusal as refusal:
                        self._warn(f"Not sent (the up arrow brings it back): {refusal.message}")

    def _follow(self, events: Iterator[tuple[str, Any]], prompt: PromptSession[str]) -> None:
        with suppress(Refusal):
            for name, data in events:
                if name == "channel/message":
                    self._show(data["message"])
                    self._client.call("channelMarkRead", channelId=data["channelId"], messageId=data["message"]["id"])
                elif name == "activity/snapshot":
                    self._activity = _describe(self._conversation.activity_in(data))
                elif name == "models/changed":
                    self._download = _progress_bar(self._client.call("modelSettings")["local"])
                prompt.app.invalidate()
        self._activity = "the Host went away; leave and start the chat again"
        prompt.app.invalidate()

    def _status(self) -> str:
        return " · ".join(
            filter(None, (self._conversation.name, self._download or self._activity, "/help", "Ctrl-D leaves"))
        )

    def _show(self, message: Any) -> None:
        body = text_of(message)
        match message["author"]["kind"]:
            case "human":
                click.echo(f"{click.style('You', bold=True)}\n{body}\n")
            case "bot":
                shown = _card(message) if "card" in message else _styled(body)
                click.echo(f"{click.style(self._conversation.name, fg='cyan', bold=True)}\n{shown}\n")
            case _:
                self._warn(body)

    def _warn(self, text: str) -> None:
        click.secho(f"{text}\n", fg="yellow")


def _card(message: Any) -> str:
    card = msgspec.convert(message["card"], DecisionCard)
    hint = card_text.hint(card, card_text.code_of(message["id"]))
    if len(getattr(card, "questions", ())) > 1:
        hint += " Alt-Enter starts a new line."
    return f"{printable(card_text.body(card, message['body']))}\n{click.style(printable(hint), dim=True)}"


def _styled(text: str) -> str:
    """Markdown, with a blank line between blocks but not within a list."""
    lines: list[str] = []
    was_item = False
    for block in markdown.parse(text):
        is_item = isinstance(block, markdown.Text) and block.depth > 0
        lines += [""] * (bool(lines) and not (is_item and was_item)) + [_block(block)]
        was_item = is_item
    return "\n".join(lines)


def _block(block: markdown.Block) -> str:
    """Parsing turns `&#27;` into a control character, so the text is made printable again."""
    if not isinstance(block, markdown.Text):
        return click.style(printable(markdown.plain([block])), fg="green" if isinstance(block, markdown.Code) else None)
    line = ("│ " if block.quoted else "") + markdown.prefix(block)
    for url, spans in groupby(block.spans, lambda span: span.url):
        label = ""
        for span in spans:
            label += span.text
            line += click.style(
                printable(span.text),
                fg="green" if span.code else None,
                bold=span.bold or block.heading > 0 or None,
                italic=span.italic or None,
                strikethrough=span.strike or None,
            )
        line += f" ({printable(url)})" if url and url != label else ""
    return line


def _describe(activity: Any) -> str:
    if activity is None:
        return ""
    status = activity.get("orchestrator", {})
    if status.get("code") == "no-model":
        return "no model is set: run `botharness` to choose one"
    return str(status.get("code") or status.get("state") or f"Assignments working: {activity['assignments']}")


def _progress_bar(local: Any) -> str:
    if local["phase"] != "downloading":
        return "loading the model" if local["phase"] == "loading" else ""
    share = local["doneBytes"] / max(local["totalBytes"], 1)
    return f"downloading the model {'█' * round(share * _BAR_WIDTH):░<{_BAR_WIDTH}} {share:.0%}"
