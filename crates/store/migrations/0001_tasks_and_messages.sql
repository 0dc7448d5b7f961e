-- Never edit a migration that was released: its checksum is stored. Add the next one.
-- This runs on SQLite and PostgreSQL alike. Times are milliseconds since the Unix epoch.

-- The last id of each kind, so that a workspace's ids say nothing of another's.
CREATE TABLE counters (
    workspace TEXT NOT NULL,
    kind TEXT NOT NULL,
    last_id BIGINT NOT NULL,
    PRIMARY KEY (workspace, kind)
);

CREATE TABLE tasks (
    workspace TEXT NOT NULL,
    id BIGINT NOT NULL,
    title TEXT NOT NULL,
    description TEXT,
    status TEXT NOT NULL,
    priority TEXT NOT NULL,
    creator TEXT NOT NULL,
    assignee TEXT,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    -- Counts the workspace's changes to tasks, in the order of their commits.
    revision BIGINT NOT NULL,
    PRIMARY KEY (workspace, id)
);
CREATE INDEX tasks_by_status ON tasks (workspace, status);
CREATE INDEX tasks_by_revision ON tasks (workspace, revision);

-- One row for each recipient.
CREATE TABLE messages (
    workspace TEXT NOT NULL,
    id BIGINT NOT NULL,
    sender TEXT NOT NULL,
    recipient TEXT NOT NULL,
    body TEXT NOT NULL,
    importance TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    -- When it was handed to the recipient's hook.
    posted_at BIGINT,
    read_at BIGINT,
    PRIMARY KEY (workspace, id)
);
CREATE INDEX messages_by_recipient ON messages (workspace, recipient, id);
CREATE INDEX unread_messages ON messages (workspace, recipient, id) WHERE read_at IS NULL;
CREATE INDEX outbox ON messages (workspace, id) WHERE posted_at IS NULL AND read_at IS NULL;
