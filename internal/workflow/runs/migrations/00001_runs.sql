-- The same statements serve SQLite and PostgreSQL. Columns hold what queries
-- pick by; the rest of a row is JSON, in the form that runs.version names.

-- +goose Up
CREATE TABLE runs (
    id       TEXT PRIMARY KEY,
    version  INTEGER NOT NULL,
    workflow TEXT NOT NULL,
    project  TEXT NOT NULL,
    day      TEXT NOT NULL,
    origin   TEXT NOT NULL,
    status   TEXT NOT NULL,
    revision BIGINT NOT NULL,
    usd      DOUBLE PRECISION NOT NULL DEFAULT 0,
    tokens   BIGINT NOT NULL DEFAULT 0,
    stretch  BIGINT NOT NULL,
    driver   TEXT NOT NULL,
    lease    TEXT NOT NULL DEFAULT '',
    wake_at  BIGINT NOT NULL DEFAULT 0,
    record   TEXT NOT NULL
);
CREATE INDEX runs_by_project ON runs (project, id);
CREATE INDEX runs_by_status ON runs (status, id);

-- Values that may be large and are written once.
CREATE TABLE holdings (
    run_id TEXT NOT NULL,
    name   TEXT NOT NULL,
    value  TEXT NOT NULL,
    PRIMARY KEY (run_id, name)
);

CREATE TABLE nodes (
    run_id   TEXT NOT NULL,
    id       BIGINT NOT NULL,
    parent   BIGINT NOT NULL,
    name     TEXT NOT NULL,
    status   TEXT NOT NULL,
    revision BIGINT NOT NULL,
    record   TEXT NOT NULL,
    PRIMARY KEY (run_id, id)
);
CREATE INDEX nodes_by_revision ON nodes (run_id, revision);
CREATE INDEX nodes_paused ON nodes (run_id, id) WHERE status = 'paused';

CREATE TABLE letters (
    run_id TEXT NOT NULL,
    id     TEXT NOT NULL,
    usd    DOUBLE PRECISION NOT NULL,
    tokens BIGINT NOT NULL,
    body   TEXT NOT NULL,
    PRIMARY KEY (run_id, id)
);

CREATE TABLE jobs (
    ticket   TEXT PRIMARY KEY,
    run_id   TEXT NOT NULL,
    claimant TEXT NOT NULL DEFAULT '',
    repeated BOOLEAN NOT NULL DEFAULT FALSE,
    body     TEXT NOT NULL
);

CREATE TABLE workers (
    id      TEXT PRIMARY KEY,
    queues  TEXT NOT NULL,
    seen_at BIGINT NOT NULL
);
