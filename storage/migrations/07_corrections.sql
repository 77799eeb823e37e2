-- Corrections lie over the analysis and are applied when reading, so no rebuild can lose one.
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- an old Undo button must never hit a newer correction
    action TEXT NOT NULL,
    person TEXT NOT NULL,
    made REAL NOT NULL,
    channels TEXT NOT NULL,  -- JSON: where the discussions lay that it was made for
    topic INTEGER,
    ts TEXT,
    value TEXT NOT NULL,
    undone_by TEXT
);

CREATE TRIGGER corrections_follow_channel AFTER UPDATE OF id ON channels BEGIN
    UPDATE corrections SET channels = replace(channels, json_quote(old.id), json_quote(new.id));
END;
CREATE TRIGGER corrections_leave_with_channel AFTER DELETE ON channels BEGIN
    DELETE FROM corrections WHERE action IN ('rename', 'move') AND instr(channels, json_quote(old.id));
END;
