from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        7,
        """
        CREATE TABLE causes (
            id INTEGER PRIMARY KEY,
            -- 'running', 'asking' (its card waits) or 'stopped'.
            state TEXT NOT NULL DEFAULT 'running',
            -- When it began or its card was answered, and the model requests since.
            since TEXT NOT NULL,
            requests INTEGER NOT NULL DEFAULT 0,
            card TEXT REFERENCES source_events (id) ON DELETE CASCADE
        ) STRICT;
        CREATE INDEX causes_by_age ON causes (since) WHERE state != 'asking';
        CREATE INDEX causes_by_card ON causes (card) WHERE card IS NOT NULL;

        -- `subject` is the id of a Session, schedule, goal, job or message.
        CREATE TABLE cause_ties (
            subject TEXT PRIMARY KEY,
            cause INTEGER NOT NULL REFERENCES causes ON DELETE CASCADE,
            hops INTEGER NOT NULL
        ) STRICT, WITHOUT ROWID;
        CREATE INDEX cause_ties_by_cause ON cause_ties (cause);

        CREATE TABLE cause_usage (
            cause INTEGER NOT NULL REFERENCES causes ON DELETE CASCADE,
            route TEXT NOT NULL,
            requests INTEGER NOT NULL,
            input INTEGER NOT NULL,
            cached_input INTEGER NOT NULL,
            cache_write INTEGER NOT NULL,
            output INTEGER NOT NULL,
            PRIMARY KEY (cause, route)
        ) STRICT, WITHOUT ROWID;

        -- The Orchestrators whose Turns were ended for a card, and the Audience that each was serving.
        CREATE TABLE cause_interruptions (
            cause INTEGER NOT NULL REFERENCES causes ON DELETE CASCADE,
            bot_slug TEXT NOT NULL REFERENCES bots ON DELETE CASCADE,
            channel_id TEXT NOT NULL REFERENCES channels ON DELETE CASCADE,
            among_guests INTEGER NOT NULL,
            PRIMARY KEY (cause, bot_slug, channel_id)
        ) STRICT, WITHOUT ROWID;
        """,
    ),
    Migration(11, "ALTER TABLE cause_interruptions ADD COLUMN task TEXT NOT NULL DEFAULT ''"),
]
