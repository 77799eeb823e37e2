CREATE TABLE schedules (
    purpose TEXT NOT NULL,
    target TEXT NOT NULL,
    cadence TEXT NOT NULL,
    weekday INTEGER NOT NULL,
    at TEXT NOT NULL,
    zone TEXT NOT NULL,
    since REAL NOT NULL,
    chosen_by TEXT,
    PRIMARY KEY (purpose, target)
) WITHOUT ROWID;

-- A row is claimed before its post is sent, so a crash leaves a question to settle, never a second post.
CREATE TABLE deliveries (
    purpose TEXT NOT NULL,
    target TEXT NOT NULL,
    slot TEXT NOT NULL,
    period_start REAL NOT NULL,
    period_end REAL NOT NULL,
    period_name TEXT NOT NULL,
    zone TEXT NOT NULL,
    only TEXT,  -- JSON
    asker TEXT,
    claimed REAL NOT NULL,
    outcome TEXT,  -- null while in doubt; then 'posted', 'quiet', or the error that Slack gave
    channel TEXT,
    ts TEXT,
    earliest REAL NOT NULL DEFAULT 0,
    rewritten REAL NOT NULL DEFAULT 0,
    fingerprint TEXT NOT NULL DEFAULT '',
    picture TEXT,
    is_outdated INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (purpose, target, slot)
) WITHOUT ROWID;
CREATE INDEX deliveries_in_doubt ON deliveries (claimed) WHERE outcome IS NULL;

-- Home tabs that show quotes, to be blanked once their owner has gone.
CREATE TABLE homes (
    person TEXT PRIMARY KEY,
    published REAL NOT NULL
) WITHOUT ROWID;

-- Days of a channel from which text was taken back, until the posts that drew on them are marked outdated.
CREATE TABLE retractions (
    channel TEXT NOT NULL,
    day INTEGER NOT NULL,
    first REAL NOT NULL,
    last REAL NOT NULL,
    PRIMARY KEY (channel, day)
) WITHOUT ROWID;

CREATE VIEW retract (channel, time) AS SELECT NULL, NULL;
CREATE TRIGGER retract_message INSTEAD OF INSERT ON retract BEGIN
    INSERT INTO retractions VALUES (new.channel, CAST(new.time / 86400 AS INTEGER), new.time, new.time)
    ON CONFLICT DO UPDATE SET first = min(first, excluded.first), last = max(last, excluded.last);
END;
-- Not when the bot corrects a post of its own, or each correction would set off another.
CREATE TRIGGER retract_edited AFTER UPDATE OF text ON messages
WHEN old.text != new.text AND old.bot IS NOT (SELECT value FROM facts WHERE name = 'bot_id') BEGIN
    INSERT INTO retract VALUES (old.channel, old.time);
END;
CREATE TRIGGER retract_purged AFTER DELETE ON messages BEGIN
    INSERT INTO retract VALUES (old.channel, old.time);
END;

CREATE TRIGGER channel_closed AFTER UPDATE OF is_private, standing ON channels
WHEN new.is_private > old.is_private OR (new.standing = 'left' AND old.standing != 'left') BEGIN
    UPDATE deliveries SET is_outdated = 1 WHERE purpose IN ('summary', 'share') AND target != new.id;
END;
CREATE TRIGGER channel_shared AFTER UPDATE OF is_shared ON channels WHEN new.is_shared > old.is_shared BEGIN
    UPDATE deliveries SET is_outdated = 1 WHERE purpose IN ('summary', 'share') AND target = new.id;
END;
CREATE TRIGGER digests_follow_channel AFTER UPDATE OF id ON channels BEGIN
    UPDATE OR REPLACE schedules SET target = new.id WHERE target = old.id;
    UPDATE OR REPLACE deliveries SET target = new.id, channel = new.id WHERE target = old.id;
    UPDATE deliveries SET only = replace(only, json_quote(old.id), json_quote(new.id));
    UPDATE OR IGNORE retractions SET channel = new.id WHERE channel = old.id;
END;
