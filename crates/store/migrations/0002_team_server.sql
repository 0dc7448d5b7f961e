-- What only the team server fills. On PostgreSQL, each "bytewise" comment becomes a collation that
-- sorts as SQLite does: leases need that for their ranges, and it makes any index cheaper.

CREATE TABLE users (
    name TEXT PRIMARY KEY,
    -- Argon2id, as a PHC string. Without one, only a token logs in.
    password_hash TEXT,
    created_at BIGINT NOT NULL
);

CREATE TABLE workspaces (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    created_at BIGINT NOT NULL
);

CREATE TABLE members (
    user_name TEXT NOT NULL,
    workspace TEXT NOT NULL,
    PRIMARY KEY (user_name, workspace)
);

CREATE TABLE oauth_clients (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    -- One to a line.
    redirect_uris TEXT NOT NULL,
    -- NULL once somebody has logged in with it.
    expires_at BIGINT
);

-- What is revoked as a whole. A token counts only while its login is here.
CREATE TABLE logins (
    id TEXT PRIMARY KEY,
    user_name TEXT NOT NULL,
    label TEXT NOT NULL,
    -- The only one that it reaches.
    workspace TEXT,
    client_id TEXT,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE tokens (
    -- The SHA-256 of the secret.
    hash TEXT /* bytewise */ PRIMARY KEY,
    login TEXT NOT NULL,
    purpose TEXT NOT NULL,
    -- What must be shown with it.
    binding TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    used_at BIGINT
);

CREATE TABLE agents (
    workspace TEXT /* bytewise */ NOT NULL,
    name TEXT /* bytewise */ NOT NULL,
    -- Empty where the server asked for no login.
    owner TEXT NOT NULL,
    -- Messages from before this time were for an earlier owner.
    owned_since BIGINT NOT NULL,
    client TEXT,
    machine TEXT,
    status TEXT,
    summary TEXT,
    created_at BIGINT NOT NULL,
    last_seen BIGINT NOT NULL,
    PRIMARY KEY (workspace, name)
);
CREATE INDEX tasks_by_assignee ON tasks (workspace, assignee) WHERE status <> 'completed';

-- A lease that has ended stays for a while, so that mirrors learn of its end.
CREATE TABLE leases (
    workspace TEXT /* bytewise */ NOT NULL,
    repository TEXT /* bytewise */ NOT NULL,
    path TEXT /* bytewise */ NOT NULL,
    agent TEXT /* bytewise */ NOT NULL,
    owner TEXT NOT NULL,
    checkout TEXT,
    machine TEXT,
    since BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    -- Counts the repository's changes to leases, in the order of their commits.
    revision BIGINT NOT NULL,
    PRIMARY KEY (workspace, repository, path)
);
CREATE INDEX leases_by_revision ON leases (workspace, repository, revision);
CREATE INDEX leases_by_agent ON leases (workspace, agent, repository);

CREATE TABLE events (
    workspace TEXT /* bytewise */ NOT NULL,
    id BIGINT NOT NULL,
    -- The same for an event that is sent again.
    fingerprint TEXT /* bytewise */ NOT NULL,
    -- A row of the activity log.
    line TEXT NOT NULL,
    PRIMARY KEY (workspace, id),
    UNIQUE (fingerprint, workspace)
);

CREATE TABLE checkpoint_links (
    workspace TEXT NOT NULL,
    repository TEXT NOT NULL,
    checkpoint_id TEXT NOT NULL,
    commit_sha TEXT NOT NULL,
    branch TEXT,
    user_name TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (workspace, repository, checkpoint_id, commit_sha)
);

-- The answers to writes, for a client that did not get one and asks again.
CREATE TABLE receipts (
    request TEXT /* bytewise */ NOT NULL,
    workspace TEXT /* bytewise */ NOT NULL,
    answer TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (request, workspace)
);
CREATE INDEX receipts_by_end ON receipts (expires_at);
