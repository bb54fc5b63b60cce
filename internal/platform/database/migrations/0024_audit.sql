-- An event's hash covers its columns and the hash of the event before it. Events from before the chain get theirs with the
-- next one that is recorded.
ALTER TABLE audit_events ADD COLUMN impersonator_id BIGINT;
ALTER TABLE audit_events ADD COLUMN hash TEXT NOT NULL DEFAULT '';
CREATE INDEX audit_events_object ON audit_events (object_kind, action, object_id);

-- The newest event's hash, without which events could be cut from the end unnoticed. Its one row is also the chain's lock.
CREATE TABLE audit_head (
    id   BIGINT PRIMARY KEY,
    hash TEXT NOT NULL
);
INSERT INTO audit_head (id, hash) VALUES (1, '');

-- Files whose rows have gone, until they have left the store too.
CREATE TABLE doomed_files (
    blob_key TEXT PRIMARY KEY
);
