"""What the conversation and the Bot are told. No row names a path, since other Bots may read the Channel."""

from botharness.agent.undo.records import ChangeId, FolderChangesChanged, Reverted
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import destinations, inbox, names, sending
from botharness.chat.messaging.records import SYSTEM, ChannelId, EventId, FolderChangeNotice
from botharness.core.ids import derived_id
from botharness.core.sentences import encodable
from botharness.core.transaction import Transaction

_MOST_NAMED = 20
_REASONS = {
    "changed-since": "Left alone, because they were changed since",
    "not-kept": "Left alone, because no copy was kept",
    "only-copy": "Left alone, because they hold what could not be put back",
    "failed": "Could not be written",
    "git-setting": "Kept as *.unapproved, because they would tell Git what to run",
    "saved-meanwhile": "Left alone, because someone else may have saved them during the command",
    "moved-in": "Left alone, because they were moved in and may be the only copies",
}


def show(tx: Transaction, slug: Slug, channel_id: ChannelId | None, change_id: ChangeId, count: int, lost: int) -> None:
    """Once, even if a crash has it asked for again."""
    message_id = EventId(derived_id("folder-change", change_id))
    if not tx.value("SELECT 1 FROM source_events WHERE id = ?", (message_id,)):
        body = f"{names.of_bot(tx, slug)} changed {count} file{'s' * (count != 1)}."
        body += f" {lost} cannot be undone, because no copy was kept." * bool(lost)
        notice, where = FolderChangeNotice(slug, change_id, count), destinations.before_human(tx, slug, channel_id)
        sending.send(tx, SYSTEM, where, body, message_id=message_id, notice=notice)
    tx.emit(FolderChangesChanged(slug))


def tell_bot(tx: Transaction, slug: Slug, reverted: Reverted, *, redo: bool) -> None:
    """Or it would go on from files that are no longer there."""
    if reverted.restored and not bots.get(tx, slug).closed:
        body = f"The Human {'redid' if redo else 'undid'} a change of yours. {summary(reverted)}"
        inbox.post(tx, slug, "decision", body=body, channel_id=None, wakes=False)


def summary(reverted: Reverted) -> str:
    groups = {"Put back": reverted.restored}
    for each in reverted.left:
        groups.setdefault(_REASONS[each.reason], []).append(each.path)
    lines = (f"{heading}: {_listed(paths)}" for heading, paths in groups.items() if paths)
    return "\n".join(lines) or "The files were already as they had been."


def not_kept(paths: list[str]) -> str:
    return f"[No copy was kept of {encodable(_listed(paths))}, so that cannot be undone.]"


def still_on_disk(size: int) -> str:
    return f"[{size >> 20:,} MiB stay on the disk for a day or more, so that this can be undone.]"


def _listed(paths: list[str]) -> str:
    return ", ".join(paths[:_MOST_NAMED]) + f" and {len(paths) - _MOST_NAMED} more" * (len(paths) > _MOST_NAMED)
