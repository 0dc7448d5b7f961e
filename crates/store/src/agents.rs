//! Whose each name is, and when it was last heard from.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use sqlx::Row;
use sqlx::any::AnyRow;

use crate::sql::{after, now, time};
use crate::{Error, MAX_PAGE, Result, Workspace, check_label, check_name, text};

/// How long a silent name stays its owner's. Sessions draw four hex digits, so names do recur.
const HELD: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Agent {
    pub name: String,
    /// Empty where the server asks for no login.
    pub owner: String,
    #[serde(flatten)]
    pub presence: Presence,
    pub created_at: Timestamp,
    pub last_active_ts: Timestamp,
    /// Messages from before this time were for an earlier owner.
    #[serde(skip)]
    pub owned_since: Timestamp,
}

/// What an agent says of itself. What it leaves out stays as it was.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Presence {
    pub client: Option<String>,
    pub machine: Option<String>,
    pub status: Option<String>,
}

impl Workspace {
    /// Notes that `owner` acts as `name`, unless that is another person's. A name is free if it is
    /// new, or has long been silent with no work or mail waiting. An empty `owner` takes no name,
    /// and is refused none.
    pub async fn sign_in(&self, owner: &str, name: &str, presence: &Presence) -> Result<Agent> {
        let Presence { client, machine, status } = presence;
        check_name(name)?;
        for (what, label) in [("client", client), ("machine", machine), ("status", status)] {
            check_label(what, label.as_deref())?;
        }
        let row = sqlx::query(
            "INSERT INTO agents (workspace, name, owner, owned_since, client, machine, status,
                                 created_at, last_seen)
             VALUES ($1, $2, $3, 0, $4, $5, $6, $7, $7)
             ON CONFLICT (workspace, name) DO UPDATE SET
                 owner = CASE WHEN $3 = '' THEN agents.owner ELSE $3 END,
                 owned_since = CASE WHEN $3 = '' OR agents.owner IN ($3, '')
                     THEN agents.owned_since ELSE $7 END,
                 summary = CASE WHEN $3 = '' OR agents.owner IN ($3, '') THEN agents.summary END,
                 client = COALESCE($4, agents.client), machine = COALESCE($5, agents.machine),
                 status = COALESCE($6, NULLIF(agents.status, 'ended')), last_seen = $7
             WHERE $3 = '' OR agents.owner IN ($3, '') OR agents.last_seen < $8
                 AND NOT EXISTS (SELECT 1 FROM tasks
                     WHERE workspace = $1 AND assignee = $2 AND status <> 'completed')
                 AND NOT EXISTS (SELECT 1 FROM messages
                     WHERE workspace = $1 AND recipient = $2 AND read_at IS NULL)
             RETURNING *",
        );
        let row = row.bind(&self.id).bind(name).bind(owner).bind(client).bind(machine).bind(status);
        // Outside a transaction, only reading to the end waits for the commit.
        let rows = row.bind(now()).bind(after(-HELD)).fetch_all(&self.writer).await?;
        Agent::of(rows.first().ok_or_else(|| Error::NotYours(name.into()))?)
    }

    pub async fn agent(&self, name: &str) -> Result<Option<Agent>> {
        check_name(name)?;
        let row = sqlx::query("SELECT * FROM agents WHERE workspace = $1 AND name = $2");
        let row = row.bind(&self.id).bind(name).fetch_optional(&self.pool).await?;
        row.as_ref().map(Agent::of).transpose()
    }

    /// A page of those that were heard from within `term`, the latest first.
    pub async fn agents(&self, term: SignedDuration) -> Result<Vec<Agent>> {
        let rows = sqlx::query(
            "SELECT * FROM agents WHERE workspace = $1 AND last_seen >= $2
             ORDER BY last_seen DESC, name LIMIT $3",
        );
        let rows = rows.bind(&self.id).bind(after(-term)).bind(i64::from(MAX_PAGE));
        rows.fetch_all(&self.pool).await?.iter().map(Agent::of).collect()
    }

    /// Where the agent's work stands, in its own words.
    pub async fn summary(&self, name: &str) -> Result<Option<String>> {
        let summary =
            sqlx::query_scalar("SELECT summary FROM agents WHERE workspace = $1 AND name = $2");
        let summary = summary.bind(&self.id).bind(name).fetch_optional(&self.pool).await?;
        Ok(summary.flatten())
    }

    pub async fn set_summary(&self, name: &str, summary: &str) -> Result<()> {
        let summary = text::prose("summary", summary)?;
        let mut transaction = self.begin().await?;
        let set = sqlx::query("UPDATE agents SET summary = $3 WHERE workspace = $1 AND name = $2");
        set.bind(&self.id).bind(name).bind(summary).execute(&mut *transaction).await?;
        self.commit(transaction, ()).await
    }
}

impl Agent {
    fn of(row: &AnyRow) -> Result<Self> {
        Ok(Self {
            name: row.try_get("name")?,
            owner: row.try_get("owner")?,
            presence: Presence {
                client: row.try_get("client")?,
                machine: row.try_get("machine")?,
                status: row.try_get("status")?,
            },
            created_at: time(row.try_get("created_at")?)?,
            last_active_ts: time(row.try_get("last_seen")?)?,
            owned_since: time(row.try_get("owned_since")?)?,
        })
    }
}
