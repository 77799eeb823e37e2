-- How far each channel's history has been read. Positions are timestamps, since Slack's cursors expire.
CREATE TABLE readings (
    channel TEXT PRIMARY KEY REFERENCES channels ON UPDATE CASCADE ON DELETE CASCADE,
    -- The scan of recent history, from the newest message back.
    is_wanted INTEGER NOT NULL DEFAULT 1,
    recent_at TEXT,  -- null between scans
    recent_began REAL NOT NULL DEFAULT 0,
    recent_turn REAL NOT NULL DEFAULT 0,
    synced REAL,  -- when the last finished scan began
    -- The walk through older history: the backfill the first time, a rolling check from then on.
    older_at TEXT,  -- null between walks
    older_next TEXT,
    older_began REAL NOT NULL DEFAULT 0,
    is_backfilled INTEGER NOT NULL DEFAULT 0,
    is_limited INTEGER NOT NULL DEFAULT 0,
    shown_from REAL NOT NULL DEFAULT 1e10,  -- how far back Slack has shown all that there is
    error TEXT
) WITHOUT ROWID;

-- Threads as Slack last summed them up. Privacy settings keep some replies out of the store, so its own counts
-- cannot tell what has changed.
CREATE TABLE thread_readings (
    channel TEXT NOT NULL REFERENCES channels ON UPDATE CASCADE ON DELETE CASCADE,
    ts TEXT NOT NULL,
    replies INTEGER,  -- null while the thread is known only from stored replies
    latest REAL NOT NULL,
    is_due INTEGER NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0,
    checked REAL NOT NULL DEFAULT 0,
    PRIMARY KEY (channel, ts)
) WITHOUT ROWID;
CREATE INDEX threads_due ON thread_readings (failures, latest DESC) WHERE is_due;
CREATE INDEX threads_by_latest ON thread_readings (latest, checked) WHERE NOT is_due;
CREATE INDEX threads_by_checked ON thread_readings (checked, latest DESC) WHERE NOT is_due;

-- Written before joining, when the channel may have no row yet.
CREATE TABLE self_joined (
    channel TEXT PRIMARY KEY
) WITHOUT ROWID;
