-- Format version 1, as docs/reports.md describes it. Outcomes and trials also have a column for each field of a Trial.
CREATE TABLE messages (id INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, text TEXT NOT NULL);
CREATE TABLE outcomes (id INTEGER PRIMARY KEY, context TEXT NOT NULL);
CREATE TABLE lists (id INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, count INTEGER NOT NULL);
CREATE TABLE trials (id INTEGER PRIMARY KEY, list INTEGER NOT NULL REFERENCES lists);
CREATE INDEX trials_by_list ON trials (list);
CREATE TABLE results (id INTEGER PRIMARY KEY, key TEXT NOT NULL, record TEXT NOT NULL);
CREATE TABLE runs (id INTEGER PRIMARY KEY, finished TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, record TEXT NOT NULL);
