"""Walks every table, so that one added later cannot silently outlive a deletion, a purge or a restore."""

import re
from contextlib import closing

import apsw
import pytest

from botharness.core.transaction import Reader
from botharness.data.deletion import tables
from tests.data.lived_in import back_up, bring_back, give_everything, rows_by_table

#: A restore must leave these empty.
AUTHORITY = {
    "approval_rules",
    "free_web_access",
    "full_access",
    "hand_access",
    "mcp_enabled",
    "mcp_servers",
    "webhooks",
}
#: These too. Filling them takes a mail server, so `tests/tools/accounts` tests it.
ACCOUNTS = {"account_access", "accounts", "mail_sends", "mail_watches", "unsent_mail"}
#: Their rows come back. Those that hold authority or pending work are revoked or settled in place.
KEPT = """
    admissions assignment_dependencies assignment_reports assignments attachments bots broken_routes browser_choices
    cause_interruptions cause_ties cause_usage causes outages
    chain_depths exchanges im_grant_edits plugin_reads
    channel_members channels checklists decisions erasures event_files file_loans fork_sources goal_assignments goals
    grants group_avatars group_requests hand_audit human_mentions im_copies im_grants im_identities im_intents
    im_pairing_codes im_positions
    im_event_numbers im_receipts im_seen_chats im_sources im_threads inbox_dismissals memory_files model_plans
    model_presets permission_snapshots placements read_positions schedule_firings schedule_outputs schedules
    session_events session_grants session_inputs session_origins session_routes sessions settings shell_jobs
    skill_indexes source_events spend_caps stopped_chains suspensions unreviewed_messages usage_days usage_to_price
    message_vectors note_vectors session_vectors
    bot_secrets site_contacts
    held_outcomes transcripts upgrade_notices wake_policies webhook_deliveries worker_commands
"""
#: Each is in a row that goes with its Bot by another key.
UNLINKED = {"goals.event_id", "schedules.event_id", "webhook_deliveries.event_id"}


@pytest.fixture
def db(host):
    with closing(apsw.Connection(str(host.home / "botharness.db"), flags=apsw.SQLITE_OPEN_READONLY)) as connection:
        yield Reader(connection)


def test_every_table_has_a_fate_in_a_restore(db):
    assert set(tables.ordinary(db)) == AUTHORITY | ACCOUNTS | set(KEPT.split()), (
        "Name a new table above. If it holds a credential or a permission, give its feature an Owner (core/owner.py). "
        "If it holds pending work, end that on BotClosed."
    )


def test_no_authority_comes_back(host, chat, model, tmp_path):
    give_everything(chat, model, tmp_path / "folder")
    back_up(host.home, tmp_path / "b")
    bring_back(tmp_path / "b", tmp_path / "twin")
    before, after = rows_by_table(host.home), rows_by_table(tmp_path / "twin")
    assert {table for table, rows in before.items() if rows and not after[table]} == AUTHORITY


def test_whatever_names_a_bot_a_channel_a_session_or_a_message_has_a_foreign_key(db):
    naming = re.compile(r".*slug|(channel|group|session|event|file)_(id|seq)")
    unlinked = {
        f"{table}.{column}"
        for table in tables.ordinary(db)
        for column in db.column("SELECT name FROM pragma_table_info(?)", (table,))
        if naming.fullmatch(column) and not any(column in each.columns for each in tables.references(db, table))
    }
    assert unlinked - {"bots.slug"} == UNLINKED, "A deletion follows foreign keys. Give the new column a REFERENCES."


def test_no_text_is_out_of_a_purges_reach(db):
    """A purge reads TEXT columns, and knows these two indexes, and their vectors."""
    assert sorted(tables.full_text(db)) == ["message_index", "session_index"]
    sql = "SELECT name FROM pragma_table_info(?) WHERE type NOT IN ('TEXT', 'INTEGER', 'REAL')"
    opaque = {table for table in tables.ordinary(db) for name in db.column(sql, (table,)) if "hash" not in name}
    assert opaque == {"message_vectors", "note_vectors", "session_vectors"}
