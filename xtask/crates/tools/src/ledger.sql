-- The run ledger. docs/balance.md describes each column. A change increments SCHEMA_VERSION.

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    recorded_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    build TEXT NOT NULL,
    cohort TEXT,
    replay TEXT,
    seed INTEGER NOT NULL,
    outcome TEXT NOT NULL CHECK (outcome IN ('won', 'died', 'home', 'unfinished')),
    depth INTEGER NOT NULL,
    ticks INTEGER NOT NULL,
    killer_source TEXT,
    killer_owner TEXT
) STRICT;

CREATE TABLE floors (
    run_id INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    depth INTEGER NOT NULL,
    ticks INTEGER NOT NULL,
    hits INTEGER NOT NULL,
    fuel REAL NOT NULL,
    peak_crowd INTEGER NOT NULL,
    mean_crowd REAL,
    idle_share REAL,
    PRIMARY KEY (run_id, depth)
) STRICT, WITHOUT ROWID;

CREATE TABLE damage (
    run_id INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    depth INTEGER NOT NULL,
    source TEXT NOT NULL,
    owner TEXT NOT NULL,
    target TEXT NOT NULL,
    hits INTEGER NOT NULL,
    amount INTEGER NOT NULL,
    kills INTEGER NOT NULL,
    PRIMARY KEY (run_id, depth, source, owner, target)
) STRICT, WITHOUT ROWID;

CREATE TABLE cards (
    run_id INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    card TEXT NOT NULL,
    PRIMARY KEY (run_id, position)
) STRICT, WITHOUT ROWID;
