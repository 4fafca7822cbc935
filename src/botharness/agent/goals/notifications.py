"""What a Bot is told of its goals."""

from botharness.agent.goals import store
from botharness.agent.goals.store import Goal
from botharness.chat.messaging import admissions, inbox
from botharness.chat.messaging.records import EventId
from botharness.core import time_zone
from botharness.core.text import one_line, shorten, shorten_middle
from botharness.core.transaction import Reader, Transaction

_LATEST_ASSIGNMENTS = 10
_NEXT = "Move it on. Then record progress with goal_update, and set the next check or mark it done."


def wake(tx: Transaction, goal: Goal, why: str) -> None:
    """Takes the place of an earlier wake that the Bot has not seen."""
    withdraw(tx, goal, "A later item for this goal replaced it.")
    store.set_latest_event(tx, goal, _post(tx, goal, f"{why} {_NEXT}\n{describe(tx, goal)}", wakes=True))


def tell(tx: Transaction, goal: Goal, news: str) -> None:
    """Joins the Bot's next Turn."""
    _post(tx, goal, news, wakes=False)


def withdraw(tx: Transaction, goal: Goal, reason: str) -> None:
    admissions.withdraw(tx, goal.slug, store.latest_event(tx, goal), reason)


def headline(db: Reader, goal: Goal) -> str:
    check = f"next check {time_zone.spell(goal.check_at, time_zone.of_human(db))}" if goal.check_at else "no check set"
    return f"Goal {goal.id} ({goal.state}{f', {check}' * (goal.state in ('active', 'paused'))}): {goal.title}"


def describe(db: Reader, goal: Goal, room: int = 10_000) -> str:
    prose = {"Objective": goal.objective, "Progress": goal.progress}
    lines = [f"{name}: {shorten_middle(text, max(room // 2, 80))}" for name, text in prose.items() if text]
    lines += [
        f"Assignment {each.session_id} ({each.activity}): {shorten(one_line(each.purpose), 80)}"
        for each in store.owned(db, goal)[-_LATEST_ASSIGNMENTS:]
    ]
    return "\n".join((headline(db, goal), *lines))


def _post(tx: Transaction, goal: Goal, body: str, *, wakes: bool) -> EventId:
    labels = {"goal": goal.id, "title": goal.title}
    return inbox.post(tx, goal.slug, "goal", body=body, labels=labels, channel_id=goal.channel_id, wakes=wakes)
