"""A restore takes saved approvals away, and a card goes with its message or its Channel."""

import msgspec

from botharness.agent.decisions import rules, store
from botharness.agent.decisions.rules import ApprovalRule
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.records import ChannelId
from botharness.core.owner import Held, Owner, Permission
from botharness.core.records import Record, to_json
from botharness.core.transaction import AMONG, Transaction
from botharness.engine.sessions.waits import Declined


class HeldRule(Record, frozen=True):
    fingerprint: str
    rule: ApprovalRule


class SavedRules(Permission):
    kind = "approval-rule"

    def suspend(self, tx: Transaction) -> list[Held]:
        sql = """
            DELETE FROM approval_rules
            RETURNING bot_slug, '', json_object('fingerprint', fingerprint, 'rule', json(rule))"""
        return [Held(*row) for row in tx.rows(sql)]

    def give_back(self, tx: Transaction, held: Held) -> None:
        slug, saved = Slug(held.slug), msgspec.json.decode(held.detail, type=HeldRule)
        if saved.rule.exact:  # Afresh, as it may name a folder of the Profile, which has moved.
            rules.save(tx, slug, saved.rule.exact, exact=True)
        else:
            rules.insert(tx, slug, saved.fingerprint, saved.rule)


def _cancel_cards(tx: Transaction, channel_id: ChannelId, _leaving: Slug | None) -> None:
    for decision in store.in_state(tx, "pending"):
        if decision.channel_id == channel_id:
            gone = Declined("channel-deleted", "The card's Channel was deleted. Ask again if need be.")
            store.decide(tx, decision, store.Outcome("cancelled"), gone)


def _erase_cards(tx: Transaction, seqs: list[int]) -> None:
    sql = f"DELETE FROM decisions WHERE message_id IN (SELECT id FROM source_events WHERE seq {AMONG})"
    tx.execute(sql, (to_json(seqs),))


OWNER = Owner(permissions=[SavedRules()], delete_channel=_cancel_cards, erase_messages=_erase_cards)
