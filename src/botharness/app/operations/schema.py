from botharness.core.migrations import Migration

#: In generation 1 a Grant's switch bound only the Orchestrator, and its Assignments could always write. So no Grant of
#: that time was a promise of "read-only", and each becomes writable, those that a restore has suspended too.
#:
#: Revisions stay, and with them the saved rules. Only an Orchestrator's rule for Git's hooks and settings would now
#: allow something new, which is to plant a hook in these folders, so those go.
_GRANTS_BECOME_WRITABLE = """
    CREATE TEMP TABLE changed AS SELECT id, bot_slug, path FROM grants
    WHERE NOT orchestrator_write AND (revoked_at IS NULL OR id IN (SELECT held FROM suspensions WHERE kind = 'grant'))
    ORDER BY rowid;
    UPDATE grants SET orchestrator_write = 1 WHERE id IN (SELECT id FROM changed);

    CREATE TEMP TABLE widened AS SELECT * FROM (
        SELECT bot_slug, rule ->> 'id' AS id, rule ->> 'scopeLabel' AS label FROM approval_rules
        UNION SELECT bot_slug, held ->> '$.rule.id', held ->> '$.rule.scopeLabel' FROM suspensions
        WHERE kind = 'approval-rule')
    WHERE bot_slug IN (SELECT bot_slug FROM changed) AND label GLOB '*Git hooks and settings for Memory, *';
    DELETE FROM approval_rules WHERE id IN (SELECT id FROM widened);
    DELETE FROM suspensions WHERE iif(kind = 'approval-rule', held ->> '$.rule.id') IN (SELECT id FROM widened);

    INSERT INTO upgrade_notices (bot_slug, body) SELECT bot_slug, concat_ws(
        ' ',
        'After this upgrade, the Bot can change these folders itself: ' || group_concat(path, ', ') || '.',
        'Until now only its Assignments could.',
        'To make one read-only for both, turn off “Bot can change files” under Folders in the details.',
        iif(bot_slug IN (SELECT bot_slug FROM widened), 'It will ask again before it changes Git hooks or settings.')
    ) FROM changed GROUP BY bot_slug;
    DROP TABLE changed;
    DROP TABLE widened;
"""

MIGRATIONS = [
    Migration(
        2,
        """
        -- What a migration has to tell the Human about a Bot, until the Host next starts.
        CREATE TABLE upgrade_notices (
            id INTEGER PRIMARY KEY,
            bot_slug TEXT NOT NULL REFERENCES bots,
            body TEXT NOT NULL
        ) STRICT;
        """,
    ),
    Migration(2, _GRANTS_BECOME_WRITABLE),
]
