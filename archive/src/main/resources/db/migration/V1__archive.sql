-- The format archive.v1. SQLite and PostgreSQL both run this file, and it must never change: add a migration instead.
-- Times are seconds since the Unix epoch. Text that is not known is empty.

CREATE TABLE run (
    uid           TEXT PRIMARY KEY,
    namespace_uid TEXT NOT NULL,
    namespace     TEXT NOT NULL,
    name          TEXT NOT NULL,
    started_by    TEXT NOT NULL,
    recipe        TEXT NOT NULL,
    model         TEXT NOT NULL,
    forge         TEXT NOT NULL,
    repo          TEXT NOT NULL,
    repo_id       TEXT NOT NULL,
    outcome       TEXT NOT NULL,
    reason        TEXT NOT NULL,
    created_at    BIGINT NOT NULL,
    ended_at      BIGINT,
    cost_usd      DOUBLE PRECISION NOT NULL,
    pr_url        TEXT,
    pr_state      TEXT,
    -- When the operator should next ask the forge about the pull request.
    pr_check_at   BIGINT,
    -- 1 once the operator has sent all that it will. Only retention and the pull request's state change the record then.
    closed        INTEGER NOT NULL DEFAULT 0,
    -- One line for each thing that the record lacks.
    missing       TEXT NOT NULL DEFAULT '',
    -- The size of the run's document.
    bytes         BIGINT NOT NULL DEFAULT 0
);

CREATE INDEX run_by_time ON run (namespace_uid, created_at, uid);
CREATE INDEX run_by_name ON run (namespace_uid, name, created_at, uid);
CREATE INDEX run_by_recipe ON run (namespace_uid, recipe, created_at, uid);
CREATE INDEX run_by_repo ON run (namespace_uid, repo, created_at, uid);
CREATE INDEX run_by_outcome ON run (namespace_uid, outcome, created_at, uid);
CREATE INDEX run_by_age ON run (created_at);
CREATE INDEX run_by_pr ON run (pr_url) WHERE pr_url IS NOT NULL;
CREATE INDEX run_by_pr_check ON run (pr_check_at) WHERE pr_check_at IS NOT NULL;
CREATE INDEX run_not_closed ON run (namespace) WHERE closed = 0;

-- The large fields of a run, as JSON. They are apart so that a report reads only small rows.
CREATE TABLE document (
    run_uid TEXT PRIMARY KEY REFERENCES run ON DELETE CASCADE,
    agent   TEXT NOT NULL,
    launch  TEXT
);

-- What a run's pod may do. Only the hash of a token is stored.
CREATE TABLE token (
    hash       TEXT PRIMARY KEY,
    run_uid    TEXT NOT NULL REFERENCES run ON DELETE CASCADE,
    container  TEXT NOT NULL,
    -- For the token of a redelivery: the run whose kept work it may read.
    reads_run  TEXT,
    expires_at BIGINT
);

CREATE INDEX token_by_run ON token (run_uid);

-- A container's log, or the kept work.
CREATE TABLE part (
    run_uid        TEXT NOT NULL REFERENCES run ON DELETE CASCADE,
    name           TEXT NOT NULL,
    created_at     BIGINT NOT NULL,
    -- The upload whose chunks are the content, and one that is in progress and will replace it.
    upload         TEXT NOT NULL,
    pending_upload TEXT,
    bytes          BIGINT NOT NULL DEFAULT 0,
    complete       INTEGER NOT NULL DEFAULT 0,
    -- For kept work: its commits and its summary, as JSON.
    description    TEXT,
    PRIMARY KEY (run_uid, name)
);

CREATE INDEX part_by_age ON part (created_at);

CREATE TABLE chunk (
    run_uid  TEXT NOT NULL,
    name     TEXT NOT NULL,
    upload   TEXT NOT NULL,
    start_at BIGINT NOT NULL,
    end_at   BIGINT NOT NULL,
    data     BYTEA NOT NULL,
    PRIMARY KEY (run_uid, name, upload, end_at),
    FOREIGN KEY (run_uid, name) REFERENCES part ON DELETE CASCADE
);
