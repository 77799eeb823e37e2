-- Topics hold no words: titles and keywords are worked out for each audience when it asks.
CREATE TABLE topics (
    id INTEGER PRIMARY KEY,
    is_coherent INTEGER NOT NULL DEFAULT 1
);

CREATE TABLE memberships (
    discussion INTEGER PRIMARY KEY REFERENCES discussions ON DELETE CASCADE,
    topic INTEGER REFERENCES topics,
    is_chatter INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX memberships_by_topic ON memberships (topic);
