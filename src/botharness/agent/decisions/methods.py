from typing import Annotated, Literal, TypeVar

from msgspec import Meta, structs

from botharness.agent.decisions import grant_requests, rules, store
from botharness.agent.decisions.executor import Executor
from botharness.agent.decisions.rules import ApprovalRule
from botharness.agent.decisions.store import Decision, Outcome
from botharness.bots.access import grants
from botharness.bots.access.grants import GrantId
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.cards import ApprovalCard, GrantRequestCard, Question, QuestionCard
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.database import Database
from botharness.core.errors import InvalidInput
from botharness.core.method import method
from botharness.core.records import Arguments, Empty, Record
from botharness.core.text import shorten
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.waits import Allowed, Answered, Approval, Declined

C = TypeVar("C")


class QuestionAnswer(Arguments, frozen=True):
    id: str
    selected: tuple[str, ...] = ()
    custom: Annotated[str, Meta(max_length=20_000)] = ""


class Answers(Arguments, frozen=True):
    answers: list[QuestionAnswer]


class PendingDecision(Record, frozen=True):
    channel_id: ChannelId
    message_id: EventId
    summary: str


class PendingDecisions(Record, frozen=True):
    decisions: list[PendingDecision]


class PendingApproval(Record, frozen=True):
    slug: Slug
    bot_name: str
    channel_id: ChannelId
    message_id: EventId
    tool: str
    approval: Approval


class PendingApprovals(Record, frozen=True):
    approvals: list[PendingApproval]


class ApprovalRules(Record, frozen=True):
    rules: list[ApprovalRule]


@method
def decision_status(db: Reader, /, channel_id: ChannelId, message_id: EventId) -> Outcome:
    """What became of an approval, a question or a Grant request."""
    decision = store.get(db, message_id, channel_id)
    return structs.replace(decision.outcome, running=decision.state in ("allowed", "started"))


@method
def decisions_pending(db: Reader, /, slug: Slug) -> PendingDecisions:
    """The cards on which a Bot is waiting for the Human, oldest first."""
    bots.get(db, slug)
    pending = (each for each in store.in_state(db, "pending") if each.session.owner == slug)
    return PendingDecisions(
        [PendingDecision(each.channel_id, each.message_id, shorten(each.summary, 200)) for each in pending]
    )


@method
def approvals(db: Reader, /) -> PendingApprovals:
    """Every Bot's approvals that wait for the Human, oldest first."""
    found = []
    for each in store.in_state(db, "pending"):
        if isinstance(card := each.card, ApprovalCard):
            bot = bots.owner_of(db, each.session)
            name = bot.identity.display_name
            found.append(PendingApproval(bot.slug, name, each.channel_id, each.message_id, card.tool, card.approval))
    return PendingApprovals(found)


@method
def tool_approval_decide(
    tx: Transaction,
    /,
    channel_id: ChannelId,
    message_id: EventId,
    outcome: Literal["allowed-once", "allowed-always-exact", "allowed-always-all", "rejected"],
) -> Empty:
    """Answers an approval card. The same answer again does nothing; another is refused as `already-decided`.

    An "always" also allows the Bot's other waiting cards that its rule covers.
    """
    decision = store.get(tx, message_id, channel_id)
    approval = _card(decision, ApprovalCard).approval
    outcome = "allowed-once" if approval.once_only and outcome != "rejected" else outcome
    if store.is_open(decision, Outcome(outcome)):
        rejection = Declined("rejected", "The Human rejected this. Do not try to do it another way.")
        store.decide(tx, decision, Outcome(outcome), rejection if outcome == "rejected" else Allowed(approval))
        if outcome.startswith("allowed-always"):
            slug = Slug(decision.session.owner)
            rules.save(tx, slug, approval, exact=outcome == "allowed-always-exact")
            _allow_those_covered(tx, slug, Outcome(outcome))
    return Empty()


def _allow_those_covered(tx: Transaction, slug: Slug, outcome: Outcome) -> None:
    for each in store.in_state(tx, "pending"):
        asked = each.card.approval if each.session.owner == slug and isinstance(each.card, ApprovalCard) else None
        if asked and not asked.once_only and rules.allows(tx, slug, asked):
            store.decide(tx, each, outcome, Allowed(asked))


@method
async def tool_approval_stop(db: Database, executor: Executor, /, channel_id: ChannelId, message_id: EventId) -> Empty:
    """Ends an Orchestrator's allowed call, if it is still running. An Assignment's ends with `assignmentStop`."""
    executor.stop(db.read(store.get, message_id, channel_id).message_id)
    return Empty()


@method
def user_question_answer(tx: Transaction, /, channel_id: ChannelId, message_id: EventId, answer: Answers) -> Empty:
    """Answers every question on a card, each with `selected` options, `custom` text or both."""
    decision = store.get(tx, message_id, channel_id)
    questions = _card(decision, QuestionCard).questions
    given = {each.id: each for each in answer.answers}
    if sorted(each.id for each in answer.answers) != sorted(question.id for question in questions):
        raise InvalidInput(
            "Give one answer to each of: {names}.", names=", ".join(question.id for question in questions)
        )
    texts = [_answer_text(question, given[question.id]) for question in questions]
    if store.is_open(decision, outcome := Outcome("answered", texts)):
        told = (f"Q: {question.question}\nA: {text}" for question, text in zip(questions, texts, strict=True))
        store.decide(tx, decision, outcome, Answered("\n".join(("The Human answered.", *told))))
    return Empty()


@method
def grant_request_resolve(
    tx: Transaction, /, channel_id: ChannelId, message_id: EventId, grant_id: GrantId | None = None
) -> Empty:
    """Answers a Grant request with one of that Bot's active Grants, from `grantCreate`. Without one, declines it."""
    decision = store.get(tx, message_id, channel_id)
    _card(decision, GrantRequestCard)
    grant = grants.require_active(tx, Slug(decision.session.owner), grant_id) if grant_id else None
    grant_requests.answer(tx, decision, grant)
    return Empty()


@method
def tool_approval_rules(db: Reader, /, slug: Slug) -> ApprovalRules:
    """What a Bot may do without asking again."""
    return ApprovalRules(rules.of(db, bots.get(db, slug).slug))


@method
def tool_approval_rule_revoke(tx: Transaction, /, slug: Slug, rule_id: str) -> Empty:
    """Deletes a saved rule, so that the Bot has to ask again."""
    rules.revoke(tx, slug, rule_id)
    return Empty()


def _card(decision: Decision, kind: type[C]) -> C:
    if not isinstance(decision.card, kind):
        raise InvalidInput("That card is of another kind.")
    return decision.card


def _answer_text(question: Question, answer: QuestionAnswer) -> str:
    if not set(answer.selected) <= set(question.options) or (len(answer.selected) > 1 and not question.multi_select):
        how_many = "any" if question.multi_select else "one"
        raise InvalidInput(
            "For {id}, `selected` takes {how_many} of its options. Put other text in `custom`.",
            id=question.id,
            how_many=how_many,
        )
    if text := "; ".join(filter(None, (*dict.fromkeys(answer.selected), answer.custom.strip()))):
        return text
    raise InvalidInput("The answer to {id} is empty.", id=question.id)
