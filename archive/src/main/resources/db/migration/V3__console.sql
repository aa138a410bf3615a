ALTER TABLE run ADD COLUMN task TEXT NOT NULL DEFAULT '';
-- For searches, since SQLite can fold the case of ASCII letters only.
ALTER TABLE run ADD COLUMN task_lower TEXT NOT NULL DEFAULT '';
ALTER TABLE run ADD COLUMN branch TEXT NOT NULL DEFAULT '';
ALTER TABLE run ADD COLUMN checks INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN failed_checks INTEGER NOT NULL DEFAULT 0;

-- For those who sign in with the forge, and so read more than one namespace.
CREATE INDEX run_by_name_alone ON run (name, created_at);
CREATE INDEX run_by_repo_id ON run (repo_id, repo);
CREATE INDEX run_by_branch ON run (namespace_uid, repo, branch) WHERE branch <> '';

-- Every repository that a run reads or writes.
CREATE TABLE run_repo (
    run_uid TEXT NOT NULL REFERENCES run ON DELETE CASCADE,
    name    TEXT NOT NULL,
    PRIMARY KEY (run_uid, name)
);

-- The operator's summaries of the objects in the cluster, as JSON. It sends them again to a database that lacks them.
CREATE TABLE resource (
    namespace     TEXT NOT NULL,
    kind          TEXT NOT NULL,
    name          TEXT NOT NULL,
    namespace_uid TEXT NOT NULL,
    summary       TEXT NOT NULL,
    PRIMARY KEY (namespace, kind, name)
);

-- Someone who has signed in with the forge. The forge's token is only in their cookie.
CREATE TABLE session (
    id         TEXT PRIMARY KEY,
    checked_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

-- The repositories that this person could write to at the last check.
CREATE TABLE session_repo (
    session_id TEXT NOT NULL REFERENCES session ON DELETE CASCADE,
    name       TEXT NOT NULL,
    repo_id    TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (session_id, name)
);

CREATE INDEX session_repo_by_id ON session_repo (session_id, repo_id);
