PRAGMA application_id = 1229737537;
PRAGMA user_version = 1;
CREATE TABLE facts (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE methods (id INTEGER PRIMARY KEY, signature TEXT NOT NULL UNIQUE);
CREATE TABLE sites (bit INTEGER PRIMARY KEY, caller INTEGER NOT NULL REFERENCES methods,
    callee INTEGER NOT NULL REFERENCES methods, occurrence INTEGER NOT NULL,
    heat REAL NOT NULL, bytes REAL NOT NULL, callee_size REAL NOT NULL, caller_size REAL NOT NULL,
    expansion REAL NOT NULL, arguments REAL NOT NULL, constant_arguments REAL NOT NULL,
    callee_callers REAL NOT NULL, callee_sites REAL NOT NULL, caller_sites REAL NOT NULL,
    live_locals REAL NOT NULL, loop_depth REAL NOT NULL, doubtful INTEGER NOT NULL);
CREATE TABLE trials (number INTEGER PRIMARY KEY, draw INTEGER NOT NULL, chosen BLOB NOT NULL,
    inlined BLOB NOT NULL, speedup REAL, predicted REAL, failure TEXT);
CREATE TABLE times (trial INTEGER NOT NULL REFERENCES trials, repeat INTEGER NOT NULL,
    original REAL NOT NULL, variant REAL NOT NULL, PRIMARY KEY (trial, repeat));
CREATE TABLE spent (seconds REAL NOT NULL, jvm_seconds REAL NOT NULL);

INSERT INTO facts VALUES ('--target', 'interpreter');
INSERT INTO methods VALUES (1, 'Main.<init>()V'), (2, 'Main.square(I)I');
INSERT INTO sites VALUES (0, 1, 2, 0, 5000, 4, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0),
    (1, 1, 2, 1, 20, 4, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1);
INSERT INTO trials VALUES (1, 2, X'03', X'02', 1.25, 1.1, NULL),
    (2, 1, X'01', X'01', NULL, NULL, 'crashed');
INSERT INTO times VALUES (1, 1, 1.0, 0.8);
INSERT INTO spent VALUES (12.5, 12);
