CREATE TABLE discussions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, so an old button cannot open another discussion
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
    is_close_call INTEGER NOT NULL DEFAULT 0,
    link TEXT,  -- the ts of the message that it follows, or its own if it follows none
    moved_from TEXT  -- the root that its links lead to, if a person moved it elsewhere
);
CREATE INDEX placements_moved ON placements (moved_from) WHERE moved_from IS NOT NULL;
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

CREATE INDEX changes_by_place ON changes (channel, time);
-- Finds the talk around a change without wading through a channel of alerts.
CREATE INDEX messages_by_people ON messages (channel, time) WHERE kind = 'person';

-- A person's choice: the message `head`, with its thread, belongs wherever the message at `target` does.
CREATE TABLE moves (
    channel TEXT NOT NULL REFERENCES channels ON UPDATE CASCADE ON DELETE CASCADE,
    head TEXT NOT NULL,
    target REAL NOT NULL,
    PRIMARY KEY (channel, head)
) WITHOUT ROWID;

-- Discussions that lost a placement, which the change log cannot name once the message is purged.
CREATE TABLE shrunk (discussion INTEGER PRIMARY KEY);

CREATE TRIGGER placement_lost AFTER DELETE ON placements BEGIN
    INSERT INTO shrunk VALUES (old.discussion) ON CONFLICT DO NOTHING;
    -- A move outlives its target: another message of that discussion stands in.
    UPDATE moves SET target = coalesce(
        (SELECT time FROM placements WHERE discussion = old.discussion AND moved_from IS NULL ORDER BY time LIMIT 1),
        target
    ) WHERE channel = (SELECT channel FROM discussions WHERE id = old.discussion) AND target = old.time;
END;

-- A thread reaches further than any neighbourhood, so a purge also logs the other end of it.
CREATE TRIGGER thread_cut AFTER DELETE ON messages BEGIN
    INSERT INTO changes (channel, time) SELECT channel, time FROM messages WHERE channel = old.channel AND thread = old.ts;
    INSERT INTO changes (channel, time) SELECT channel, time FROM messages
    WHERE channel = old.channel AND time BETWEEN old.thread - 0.001 AND old.thread + 0.001 AND ts = old.thread
        AND (kind != 'person' OR author = '')  -- such a head is placed only for the sake of its replies
        AND NOT EXISTS (SELECT 1 FROM messages WHERE channel = old.channel AND thread = old.thread);
END;
