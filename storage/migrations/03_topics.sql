-- Topics hold no words: titles and keywords are worked out for each audience when it asks.
-- Rows are never deleted, so that no id is used twice.
CREATE TABLE topics (
    id INTEGER PRIMARY KEY,
    is_coherent INTEGER NOT NULL DEFAULT 1
);

CREATE TABLE memberships (
    discussion INTEGER PRIMARY KEY REFERENCES discussions ON DELETE CASCADE,
    topic INTEGER REFERENCES topics,
    is_chatter INTEGER NOT NULL DEFAULT 0,
    moved REAL NOT NULL DEFAULT 0
);
CREATE INDEX memberships_by_topic ON memberships (topic);

-- Each row comes from its own discussion alone. Nothing is fitted across discussions and kept.
CREATE TABLE sketches (
    discussion INTEGER PRIMARY KEY REFERENCES discussions ON DELETE CASCADE,
    time REAL NOT NULL,
    messages INTEGER NOT NULL,
    people INTEGER NOT NULL,
    language TEXT NOT NULL,
    terms BLOB NOT NULL,
    weights BLOB NOT NULL,
    meaning BLOB NOT NULL
);
CREATE INDEX sketches_by_time ON sketches (time);

-- BEFORE, so that it also fires for a discussion that is already in the queue.
CREATE TRIGGER sketch_outdated BEFORE INSERT ON stale WHEN new.step = 'topics' BEGIN
    DELETE FROM sketches WHERE discussion = new.discussion;
END;

-- The discussions that shared a topic with the channel's are looked at again too: it helped to group them.
CREATE TRIGGER channel_privacy_changed AFTER UPDATE OF is_private ON channels
WHEN new.is_private != old.is_private BEGIN
    INSERT INTO stale
    SELECT 'topics', id FROM (
        SELECT id FROM discussions WHERE channel = new.id
        UNION
        SELECT discussion FROM memberships WHERE topic IN (
            SELECT topic FROM memberships JOIN discussions ON discussions.id = discussion WHERE channel = new.id
        )
    ) WHERE id NOT IN (SELECT discussion FROM stale WHERE step = 'topics');
END;
