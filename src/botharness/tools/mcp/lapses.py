"""A Bot's cards and saved rules for a server end when it loses that server, or the server is defined anew."""

from botharness.agent.decisions import lapses, rules
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.cards import ApprovalCard
from botharness.core.transaction import Transaction
from botharness.tools.mcp import store
from botharness.tools.mcp.store import ServersChanged


def after_servers_changed(tx: Transaction, _: ServersChanged) -> None:
    def has_lapsed(slug: Slug, scope: str) -> bool:
        kind, _, rest = scope.partition(":")
        return kind == "mcp" and not store.is_held(tx, slug, revision=rest.partition(":")[0])

    lapses.cancel_cards(
        tx,
        lambda each: (
            isinstance(each.card, ApprovalCard) and has_lapsed(Slug(each.session.owner), each.card.approval.scope)
        ),
    )
    rules.drop(tx, has_lapsed)
