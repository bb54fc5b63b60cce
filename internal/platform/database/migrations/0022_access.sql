-- A sub-site has a parent, which has none. idle_minutes and the two requirements are the site's rules for signing in.
ALTER TABLE sites ADD COLUMN parent_id BIGINT REFERENCES sites (id);
ALTER TABLE sites ADD COLUMN access_closed BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE sites ADD COLUMN idle_minutes BIGINT NOT NULL DEFAULT 5;
ALTER TABLE sites ADD COLUMN require_two_factor BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE sites ADD COLUMN require_agreement BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX sites_parent ON sites (parent_id);
ALTER TABLE providers ADD COLUMN access_closed BOOLEAN NOT NULL DEFAULT FALSE;

-- An invited user's password_hash is empty. An address is confirmed if an administrator gave it, or a link sent to it was used.
ALTER TABLE users ADD COLUMN email TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN email_key TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN email_confirmed BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE users ADD COLUMN previous_email TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN first_name TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN last_name TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN name_key TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN active BOOLEAN NOT NULL DEFAULT TRUE;
ALTER TABLE users ADD COLUMN activation_asked BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE users ADD COLUMN agreed_at BIGINT;
-- The two secrets are encrypted; the second awaits its first code. otp_step is the newest time step whose code was used.
ALTER TABLE users ADD COLUMN otp_secret TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN otp_offered TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN otp_step BIGINT NOT NULL DEFAULT 0;
-- The issuer and the subject of the user's OpenID Connect identity.
ALTER TABLE users ADD COLUMN oidc_identity TEXT;
CREATE UNIQUE INDEX users_oidc ON users (oidc_identity);
CREATE INDEX users_email ON users (email_key);
CREATE INDEX users_site ON users (site_id);

-- Activity moves expires_at. acting_as is the user whom a system administrator impersonates.
ALTER TABLE sessions ADD COLUMN seen_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN address TEXT NOT NULL DEFAULT '';
ALTER TABLE sessions ADD COLUMN agent TEXT NOT NULL DEFAULT '';
ALTER TABLE sessions ADD COLUMN awaits_code BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE sessions ADD COLUMN acting_as BIGINT REFERENCES users (id);
UPDATE sessions SET seen_at = created_at;

-- As with sessions, only hashes are kept of recovery codes, of links that set a password, and of sign-ins at an identity provider.
CREATE TABLE recovery_codes (
    user_id   BIGINT NOT NULL REFERENCES users (id),
    code_hash TEXT NOT NULL,
    PRIMARY KEY (user_id, code_hash)
);
CREATE TABLE password_links (
    user_id    BIGINT PRIMARY KEY REFERENCES users (id),
    token_hash TEXT NOT NULL UNIQUE,
    mailed     BOOLEAN NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE TABLE oidc_attempts (
    state_hash TEXT PRIMARY KEY,
    sealed     TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE rate_limits (
    subject_hash TEXT PRIMARY KEY,
    used         BIGINT NOT NULL,
    ends_at      BIGINT NOT NULL
);
CREATE INDEX rate_limits_end ON rate_limits (ends_at);
