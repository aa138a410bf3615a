ALTER TABLE run ADD COLUMN campaign TEXT NOT NULL DEFAULT '';

-- 1 while the work waits for approval. Retention then leaves the record and the work alone.
ALTER TABLE run ADD COLUMN held INTEGER NOT NULL DEFAULT 0;

CREATE INDEX run_by_campaign ON run (namespace_uid, campaign, created_at, uid);
CREATE INDEX run_held ON run (namespace) WHERE held = 1;
