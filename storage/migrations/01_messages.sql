CREATE TABLE facts (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

-- Every table that names a channel cascades from here, so a purge or a change of id is one statement.
CREATE TABLE channels (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    is_private INTEGER NOT NULL,
    is_shared INTEGER NOT NULL,
    is_archived INTEGER NOT NULL,
    -- imported: known only from an export. member: the bot is in it. left: the bot was removed.
    standing TEXT NOT NULL CHECK (standing IN ('imported', 'member', 'left'))
) WITHOUT ROWID;

CREATE TABLE people (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    channel TEXT NOT NULL REFERENCES channels ON UPDATE CASCADE ON DELETE CASCADE,
    ts TEXT NOT NULL,
    author TEXT NOT NULL,
    text TEXT NOT NULL,
    thread TEXT,
    kind TEXT NOT NULL,
    bot TEXT NOT NULL,
    edited REAL NOT NULL,
    time REAL NOT NULL,  -- ts as a number; a double tells microseconds apart until 2242
    UNIQUE (channel, time)
);
CREATE INDEX messages_by_thread ON messages (channel, thread) WHERE thread IS NOT NULL;

-- What the analysis has yet to see. Triggers fill it, so no route into the store can forget to.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    channel TEXT NOT NULL,
    time REAL NOT NULL
);
CREATE TRIGGER message_added AFTER INSERT ON messages BEGIN
    INSERT INTO changes (channel, time) VALUES (new.channel, new.time);
END;
CREATE TRIGGER message_changed AFTER UPDATE OF channel, text, kind, author, thread ON messages BEGIN
    INSERT INTO changes (channel, time) VALUES (new.channel, new.time);
END;
CREATE TRIGGER message_removed AFTER DELETE ON messages BEGIN
    INSERT INTO changes (channel, time) VALUES (old.channel, old.time);
END;
