-- What must stay out of the store. The triggers hold for every route in: import, sync and events.
CREATE TABLE forgotten_people (
    id TEXT PRIMARY KEY,
    until REAL NOT NULL,  -- what they say after opting back in is stored again
    by_admin INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE forgotten_channels (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    by_setting INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TRIGGER refuse_forgotten_message BEFORE INSERT ON messages
WHEN new.time < (SELECT until FROM forgotten_people WHERE id = new.author)
    OR EXISTS (SELECT 1 FROM forgotten_channels WHERE id = new.channel)
    OR new.time < (SELECT CAST(value AS REAL) FROM facts WHERE name = 'retained_since')
BEGIN
    SELECT RAISE(IGNORE);
END;

CREATE TRIGGER refuse_forgotten_channel BEFORE INSERT ON channels
WHEN EXISTS (SELECT 1 FROM forgotten_channels WHERE id = new.id)
BEGIN
    SELECT RAISE(IGNORE);
END;

CREATE TRIGGER refuse_forgotten_person BEFORE INSERT ON people
WHEN EXISTS (SELECT 1 FROM forgotten_people WHERE id = new.id AND until >= 1e10)
BEGIN
    SELECT RAISE(IGNORE);
END;
