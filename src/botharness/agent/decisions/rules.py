"""Saved approvals. Each belongs to one Bot, and covers one exact action or all of one scope."""

from collections.abc import Callable

import msgspec

from botharness.bots.identity.store import Slug
from botharness.core.clock import Timestamp
from botharness.core.errors import NotFound
from botharness.core.events import Broadcast
from botharness.core.ids import derived_id, new_id
from botharness.core.records import Record
from botharness.core.sentence_json import encode_with_sentences, restore_sentences
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.waits import Approval


class ApprovalRule(Record, frozen=True):
    id: str
    scope_label: str
    created_at: Timestamp
    #: The one action that it allows. Without it, the rule allows everything in its scope.
    exact: Approval | None = None
    #: As in the `Approval` that it was saved from.
    scope: str = ""


class RulesChanged(Broadcast, frozen=True):
    """`toolApprovalRules` has a new answer for this Bot."""

    topic = "approval-rules/changed"
    slug: Slug


def allows(db: Reader, slug: Slug, approval: Approval) -> bool:
    sql = "SELECT 1 FROM approval_rules WHERE bot_slug = ? AND fingerprint IN (?, ?)"
    return bool(db.rows(sql, (slug, _fingerprint(approval, exact=True), _fingerprint(approval, exact=False))))


def save(tx: Transaction, slug: Slug, approval: Approval, *, exact: bool) -> None:
    rule = ApprovalRule(new_id(), approval.scope_label, tx.now, approval if exact else None, approval.scope)
    insert(tx, slug, _fingerprint(approval, exact=exact), rule)


def insert(tx: Transaction, slug: Slug, fingerprint: str, rule: ApprovalRule) -> None:
    tx.execute(
        "INSERT OR IGNORE INTO approval_rules VALUES (?, ?, ?, ?)",
        (rule.id, slug, fingerprint, encode_with_sentences(rule).decode()),
    )
    tx.emit(RulesChanged(slug))


def of(db: Reader, slug: Slug) -> list[ApprovalRule]:
    stored = db.column("SELECT rule FROM approval_rules WHERE bot_slug = ? ORDER BY rowid", (slug,))
    return [restore_sentences(msgspec.json.decode(rule, type=ApprovalRule), rule) for rule in stored]


def revoke(tx: Transaction, slug: Slug, rule_id: str) -> None:
    if not tx.execute("DELETE FROM approval_rules WHERE id = ? AND bot_slug = ?", (rule_id, slug)):
        raise NotFound("The Bot {slug!r} has no rule {rule_id!r}.", slug=slug, rule_id=rule_id)
    tx.emit(RulesChanged(slug))


def drop(tx: Transaction, has_lapsed: Callable[[Slug, str], bool]) -> None:
    """Deletes the rules that can no longer apply, judged by their Bot and scope."""
    sql = "SELECT id, bot_slug, coalesce(rule ->> 'scope', '') FROM approval_rules"
    for rule_id, slug, scope in tx.rows(sql):
        if has_lapsed(slug, scope):
            revoke(tx, slug, rule_id)


def _fingerprint(approval: Approval, *, exact: bool) -> str:
    return derived_id(approval.scope, *((approval.action, approval.detail) if exact else ()))
