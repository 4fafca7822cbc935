from botharness.core.migrations import Migration

MIGRATIONS = [
    Migration(
        1,
        """
        -- NULL is unknown. Nothing here names a Session, so deleting one changes no total.
        CREATE TABLE usage_days (
            id INTEGER PRIMARY KEY,
            bot_slug TEXT NOT NULL REFERENCES bots ON DELETE CASCADE,
            day TEXT NOT NULL,
            role TEXT NOT NULL,
            provider TEXT NOT NULL,
            model TEXT NOT NULL,
            requests INTEGER NOT NULL,
            failed INTEGER NOT NULL,
            unreported INTEGER NOT NULL,
            input INTEGER,
            cached_input INTEGER,
            cache_write INTEGER,
            output INTEGER,
            -- The input of those requests whose cached share is known.
            cache_basis INTEGER,
            cost REAL,
            unpriced INTEGER NOT NULL,
            UNIQUE (bot_slug, day, role, provider, model)
        ) STRICT;

        -- A price depends on a request's size and hour, which a sum loses. So each waits here until it is priced.
        CREATE TABLE usage_to_price (
            seq INTEGER PRIMARY KEY AUTOINCREMENT,
            day_id INTEGER NOT NULL REFERENCES usage_days ON DELETE CASCADE,
            request TEXT NOT NULL
        ) STRICT;

        CREATE TABLE spend_caps (
            bot_slug TEXT PRIMARY KEY REFERENCES bots ON DELETE CASCADE,
            dollars REAL NOT NULL,
            reached_on TEXT
        ) STRICT;
        """,
    ),
    Migration(
        8,
        """
        -- Without `is_own`, the Bot has the Profile's default cap. With it, NULL `dollars` is no cap.
        CREATE TABLE new_spend_caps (
            bot_slug TEXT PRIMARY KEY REFERENCES bots ON DELETE CASCADE,
            is_own INTEGER NOT NULL,
            dollars REAL,
            reached_on TEXT
        ) STRICT;
        INSERT INTO new_spend_caps SELECT bot_slug, 1, dollars, reached_on FROM spend_caps;
        DROP TABLE spend_caps;
        ALTER TABLE new_spend_caps RENAME TO spend_caps;
        CREATE INDEX usage_to_price_by_day ON usage_to_price (day_id);
        """,
    ),
    Migration(
        10,
        """
        CREATE TABLE usage_by_purpose (
            id INTEGER PRIMARY KEY,
            bot_slug TEXT NOT NULL REFERENCES bots ON DELETE CASCADE,
            day TEXT NOT NULL,
            role TEXT NOT NULL,
            provider TEXT NOT NULL,
            model TEXT NOT NULL,
            requests INTEGER NOT NULL,
            failed INTEGER NOT NULL,
            unreported INTEGER NOT NULL,
            input INTEGER,
            cached_input INTEGER,
            cache_write INTEGER,
            output INTEGER,
            -- The input of those requests whose cached share is known.
            cache_basis INTEGER,
            cost REAL,
            unpriced INTEGER NOT NULL,
            purpose TEXT NOT NULL DEFAULT 'chat',
            UNIQUE (bot_slug, day, role, provider, model, purpose)
        ) STRICT;
        INSERT INTO usage_by_purpose SELECT *, iif(role = 'orchestrator', 'chat', 'assignments') FROM usage_days;
        DROP TABLE usage_days;
        ALTER TABLE usage_by_purpose RENAME TO usage_days;
        """,
    ),
    Migration(26, "CREATE INDEX usage_days_by_day ON usage_days (day, bot_slug, cost)"),
]
