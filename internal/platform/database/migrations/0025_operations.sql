-- Jobs that a backup or a move has brought from the other engine, until the queue takes them up. arguments is JSON.
CREATE TABLE carried_jobs (
    id           BIGINT PRIMARY KEY,
    kind         TEXT NOT NULL,
    arguments    TEXT NOT NULL,
    queue        TEXT NOT NULL,
    priority     BIGINT NOT NULL,
    max_attempts BIGINT NOT NULL
);

-- The reference releases that several machines share. name is a path in a data folder's reference/. A release's manifest
-- is added after all its files.
CREATE TABLE reference_files (
    name     TEXT PRIMARY KEY,
    blob_key TEXT NOT NULL,
    sha256   TEXT NOT NULL
);

-- The hashes of the tokens with which the first administrator can be made.
CREATE TABLE setup_tokens (
    token_hash TEXT PRIMARY KEY,
    created_at BIGINT NOT NULL
);

-- A retention rule has removed the file, and the row keeps its name and checksum.
ALTER TABLE storage_objects ADD COLUMN purged_at BIGINT;

CREATE INDEX analyses_status ON analyses (status, site_id, id);
CREATE INDEX analyses_sample ON analyses (sample_id);
