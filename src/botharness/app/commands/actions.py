"""What each built-in command does, and the lines with which it answers."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple

from botharness.agent.decisions.methods import decisions_pending
from botharness.agent.orchestrator.methods import turn_stop
from botharness.agent.undo.undoer import Undoer
from botharness.agent.usage.methods import profile_usage, spend_cap
from botharness.agent.usage.report import Totals
from botharness.app.setup import model_choice
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import StoredBot
from botharness.bots.plans.plan import name_of
from botharness.chat.commands import Commands
from botharness.core.database import Database
from botharness.core.method import Method
from botharness.core.sentences import Sentence
from botharness.core.services import Services
from botharness.core.text import one_line
from botharness.core.transaction import Transaction
from botharness.engine.sessions import compaction
from botharness.engine.sessions.log import Cut
from botharness.engine.sessions.role_names import ASSIGNMENT
from botharness.engine.sessions.runner import Runner
from botharness.models.service import Models

_MOST_LISTED = 10
_LEFT_ALONE = {
    "changed-since": Sentence("it was changed since"),
    "not-kept": Sentence("no copy was kept"),
    "only-copy": Sentence("it holds what could not be put back"),
    "failed": Sentence("it cannot be written"),
    "git-setting": Sentence("it would tell Git what to run, and is kept as *.unapproved"),
    "saved-meanwhile": Sentence("someone else may have saved it"),
    "moved-in": Sentence("it was moved in, and may be the only copy"),
}


class Invocation(NamedTuple):
    services: Services
    bot: StoredBot
    words: str
    rooms: Sequence[str]

    async def call(self, method: Method, **arguments: object) -> Any:
        """A bridge method, for this Bot."""
        return await method.call(self.services, method.arguments(slug=self.bot.slug, **arguments))


async def _new(asked: Invocation) -> list[str]:
    await asked.services[Database].write(_cut, asked, "all")
    return [Sentence("Starting a new conversation. Memory is kept.")]


async def _compact(asked: Invocation) -> list[str]:
    await asked.services[Database].write(_cut, asked, "older")
    return [Sentence("Summarising older messages.")]


def _cut(tx: Transaction, asked: Invocation, cut: Cut) -> None:
    for room in asked.rooms:
        compaction.request(tx, bots.require_open(tx, asked.bot.slug).orchestrator_id, cut, room)


async def _stop(asked: Invocation) -> list[str]:
    await asked.call(turn_stop)
    return [Sentence("Stopped."), *_assignments(asked)]


async def _model(asked: Invocation) -> list[str]:
    db, models, slug = asked.services[Database], asked.services[Models], asked.bot.slug
    if not asked.words:
        return [_model_line(asked), Sentence("To change it, send /model provider:name, or /model default.")]
    route = await model_choice.route_named(models, db.read(model_choice.current_route, models, slug), asked.words)
    await db.write(lambda tx: model_choice.change_to(tx, models, slug, route).apply(tx))
    return [_model_line(asked)]


async def _status(asked: Invocation) -> list[str]:
    bot, name = asked.bot, asked.bot.identity.display_name
    running = asked.services[Runner].statuses().get(bot.slug, {})
    own = next((status for session, status in running.items() if session.id == bot.orchestrator_id), None)
    if bot.paused:
        doing = Sentence("{name} is paused.", name=name)
    else:
        doing = Sentence("{name} is working.", name=name) if own else Sentence("{name} is idle.", name=name)
    waiting = (await asked.call(decisions_pending)).decisions
    return [
        own.message if own and own.message else doing,
        _model_line(asked),
        *_assignments(asked),
        *_first_few([Sentence("Waiting for you: {card}", card=one_line(each.summary)) for each in waiting]),
    ]


async def _usage(asked: Invocation) -> list[str]:
    week, cap = (await asked.call(profile_usage, days=7)).usage, (await asked.call(spend_cap)).cap
    lines: list[str] = [
        Sentence("Today: {usage}", usage=_spent(week.days[-1].totals)),
        Sentence("Last 7 days: {usage}", usage=_spent(week.totals)),
    ]
    if cap and cap.is_default:
        lines.append(Sentence("Daily cap, shared with other Bots: ${dollars:.2f}", dollars=cap.dollars))
    elif cap:
        lines.append(Sentence("Daily cap: ${dollars:.2f}", dollars=cap.dollars))
    return lines


async def _undo(asked: Invocation) -> list[str]:
    reverted = await asked.services[Undoer].undo(asked.bot.slug)
    lines = [
        Sentence("Left {path} alone: {why}.", path=each.path, why=_LEFT_ALONE[each.reason]) for each in reverted.left
    ]
    lines += [Sentence("Put back {path}.", path=path) for path in reverted.restored]
    way_back = [Sentence("To take this back, press Redo in the web app.")] * bool(reverted.restored)
    return [*_first_few(lines), *way_back] or [Sentence("There was nothing to put back.")]


async def _help(asked: Invocation) -> list[str]:
    offered = await asked.services[Commands].of(asked.bot.slug)  # type: ignore[type-abstract]
    return [Sentence("/{name}: {description}", name=each.name, description=each.description) for each in offered]


def _model_line(asked: Invocation) -> str:
    route = asked.services[Database].read(model_choice.current_route, asked.services[Models], asked.bot.slug)
    return Sentence("Model: {model}", model=name_of(route)) if route else Sentence("No model is set.")


def _assignments(asked: Invocation) -> list[str]:
    count = sum(session.role == ASSIGNMENT for session in asked.services[Runner].statuses().get(asked.bot.slug, ()))
    return [Sentence("Assignments still running: {count}", count=count)] if count else []


def _spent(totals: Totals) -> str:
    counts = Sentence("requests {requests:,}, tokens {tokens:,}", requests=totals.requests, tokens=totals.tokens or 0)
    if totals.unpriced:
        counts = Sentence("{counts}, requests with no known price {count:,}", counts=counts, count=totals.unpriced)
    return counts if totals.cost is None else Sentence("${cost:.2f}, {counts}", cost=totals.cost, counts=counts)


def _first_few(lines: Sequence[str]) -> list[str]:
    more = len(lines) - _MOST_LISTED
    return [*lines[:_MOST_LISTED], *([Sentence("And {count:,} more.", count=more)] if more > 0 else [])]


ACTIONS: dict[str, Callable[[Invocation], Awaitable[list[str]]]] = {
    "new": _new,
    "stop": _stop,
    "compact": _compact,
    "model": _model,
    "status": _status,
    "usage": _usage,
    "undo": _undo,
    "help": _help,
}
