CREATE TABLE discussions (
    id INTEGER PRIMARY KEY,
    channel TEXT NOT NULL REFERENCES channels ON UPDATE CASCADE ON DELETE CASCADE,
    root TEXT NOT NULL,  -- the ts it began with; with the channel, its public id
    UNIQUE (channel, root)
);

CREATE TABLE placements (
    message INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    discussion INTEGER NOT NULL REFERENCES discussions ON DELETE CASCADE,
    -- Copies from the message, so that a period is counted from one index.
    time REAL NOT NULL,
    speaker TEXT,  -- null unless a person is talking
    is_close_call INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX placements_by_discussion ON placements (discussion, time);
CREATE INDEX placements_by_time ON placements (time, discussion, speaker);

-- Discussions whose messages changed, queued once for each later step of the analysis.
CREATE TABLE stale (
    step TEXT NOT NULL,
    discussion INTEGER NOT NULL REFERENCES discussions ON DELETE CASCADE,
    PRIMARY KEY (step, discussion)
) WITHOUT ROWID;
CREATE INDEX stale_by_discussion ON stale (discussion);

CREATE TRIGGER speaker_silenced AFTER UPDATE OF kind ON messages WHEN new.kind = 'deleted' BEGIN
    UPDATE placements SET speaker = NULL WHERE message = new.id;
END;
