-- One row for each discussion, under its id. The analysis splits the words, so the tokenizer only cuts at spaces.
-- Ranking needs no positions or sizes from FTS5: its statistics would include channels that the reader may not see.
CREATE VIRTUAL TABLE search_words USING fts5 (
    words,
    vectors UNINDEXED,
    tokenize = "ascii tokenchars '+#._-'",
    detail = none,
    columnsize = 0
);

-- What every search reads of every discussion in its audience: a few packed bytes, kept together by channel.
CREATE TABLE search_sketches (
    channel TEXT NOT NULL REFERENCES channels ON UPDATE CASCADE ON DELETE CASCADE,
    discussion INTEGER NOT NULL UNIQUE REFERENCES discussions ON DELETE CASCADE,
    sketch BLOB NOT NULL,
    PRIMARY KEY (channel, discussion)
) WITHOUT ROWID;

CREATE TRIGGER sketch_removed AFTER DELETE ON search_sketches BEGIN
    DELETE FROM search_words WHERE rowid = old.discussion;
    INSERT INTO stale SELECT 'search', id FROM discussions WHERE id = old.discussion ON CONFLICT DO NOTHING;
END;

-- A discussion leaves search the moment that it loses any text, and comes back with the next pass.
CREATE TRIGGER indexed_message_changed AFTER UPDATE OF text, kind ON messages
WHEN new.text != old.text OR new.kind != old.kind BEGIN
    DELETE FROM search_sketches WHERE discussion = (SELECT discussion FROM placements WHERE message = old.id);
END;
-- Deleting a message, or its channel, cascades to here.
CREATE TRIGGER indexed_message_removed AFTER DELETE ON placements BEGIN
    DELETE FROM search_sketches WHERE discussion = old.discussion;
END;
-- Words left behind by a moved message would outlive its deletion. A REPLACE fires no delete trigger, hence two.
CREATE TRIGGER indexed_message_moved AFTER UPDATE OF discussion ON placements
WHEN new.discussion != old.discussion BEGIN
    DELETE FROM search_sketches WHERE discussion = old.discussion;
END;
CREATE TRIGGER indexed_message_replaced BEFORE INSERT ON placements
WHEN new.discussion != (SELECT discussion FROM placements WHERE message = new.message) BEGIN
    DELETE FROM search_sketches WHERE discussion = (SELECT discussion FROM placements WHERE message = new.message);
END;
