//! Leases across checkouts. Each change first takes its repository's counter, whose row is the
//! lock under which overlapping paths are compared.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Row};

use crate::sql::{Counter, after, now, places, time};
use crate::{MAX_PAGE, Result, Workspace, check_label, check_name, text};

pub const MAX_TERM: SignedDuration = SignedDuration::from_hours(1);
/// With the rest of its key, this fits into an entry of PostgreSQL's index.
const MAX_PATH_BYTES: usize = 1024;

/// A claim to a file, or to a folder with all that is in it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lease {
    /// From the top of the repository. It is never a glob, whatever the TypeScript client calls it.
    #[serde(rename = "path_pattern")]
    pub path: String,
    #[serde(flatten)]
    pub holder: Holder,
    pub since: Timestamp,
    pub expires_at: Timestamp,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Holder {
    pub agent_name: String,
    pub owner: String,
    /// Tells one work tree from all others.
    pub checkout: Option<String>,
    /// For people to read.
    pub machine: Option<String>,
}

/// All of the paths, or none.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reservation {
    pub ok: bool,
    pub reserved: Vec<String>,
    pub conflicts: Vec<Lease>,
}

impl Holder {
    /// A checkout settles the claims of its own agents, since only it knows parent from child.
    fn yields_to(&self, other: &Self) -> bool {
        let checkouts = self.checkout.as_ref().zip(other.checkout.as_ref());
        self.owner == other.owner
            && checkouts.map_or(self.agent_name == other.agent_name, |(a, b)| a == b)
    }

    fn check(&self, repository: &str) -> Result<()> {
        check_name(&self.agent_name)?;
        check_label("repository", Some(repository))?;
        check_label("checkout", self.checkout.as_deref())?;
        check_label("machine", self.machine.as_deref())
    }
}

impl Workspace {
    /// Takes or renews `paths`, to end `term` from now. Of any number that race, one gets a path.
    pub async fn reserve(
        &self,
        repository: &str,
        holder: &Holder,
        paths: &[String],
        term: SignedDuration,
    ) -> Result<Reservation> {
        holder.check(repository)?;
        let most = MAX_TERM.as_secs();
        text::require(
            (1..=most).contains(&term.as_secs()),
            "term",
            format!("is not from 1 to {most} seconds"),
        )?;
        let paths = tidy(paths)?;

        let mut transaction = self.begin().await?;
        let counter = Counter::LeaseRevision(repository);
        let first = self.next_run(&mut transaction, counter, paths.len()).await?;
        let mut conflicts = BTreeMap::new();
        for path in &paths {
            let held = self.overlapping(&mut transaction, repository, path).await?.into_iter();
            let others = held.filter(|lease| !lease.holder.yields_to(holder));
            conflicts.extend(others.map(|lease| (lease.path.clone(), lease)));
        }
        if !conflicts.is_empty() {
            transaction.rollback().await?;
            let conflicts = conflicts.into_values().take(MAX_PAGE as usize).collect();
            return Ok(Reservation { ok: false, reserved: Vec::new(), conflicts });
        }

        for (path, revision) in paths.iter().zip(first..) {
            let grant = sqlx::query(
                "INSERT INTO leases (workspace, repository, path, agent, owner, checkout, machine,
                                     since, expires_at, revision)
                 VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
                 ON CONFLICT (workspace, repository, path) DO UPDATE SET
                     since = CASE WHEN leases.expires_at > $8 AND leases.agent = $4
                         THEN leases.since ELSE $8 END,
                     agent = $4, owner = $5, checkout = $6, machine = $7, expires_at = $9,
                     revision = $10",
            );
            let Holder { agent_name, owner, checkout, machine } = holder;
            let grant = grant.bind(&self.id).bind(repository).bind(path).bind(agent_name);
            let grant = grant.bind(owner).bind(checkout).bind(machine).bind(now());
            grant.bind(after(term)).bind(revision).execute(&mut *transaction).await?;
        }
        let reserved = paths.into_iter().collect();
        self.commit(transaction, Reservation { ok: true, reserved, conflicts: Vec::new() }).await
    }

    /// Ends the holder's leases on and under `paths`, or all that it has, and gives their paths.
    pub async fn release(
        &self,
        repository: &str,
        holder: &Holder,
        paths: Option<&[String]>,
    ) -> Result<Vec<String>> {
        holder.check(repository)?;
        let paths = paths.map(tidy).transpose()?;
        let is_named = |lease: &Lease| {
            let is_in = |folder: &String| Path::new(&lease.path).starts_with(folder);
            paths.as_ref().is_none_or(|paths| paths.iter().any(is_in))
        };

        let mut transaction = self.begin().await?;
        let counter = Counter::LeaseRevision(repository);
        let first = self.next(&mut transaction, counter).await?;
        let held = sqlx::query(
            "SELECT * FROM leases
             WHERE workspace = $1 AND agent = $2 AND repository = $3 AND expires_at > $4",
        );
        let held = held.bind(&self.id).bind(&holder.agent_name).bind(repository).bind(now());
        let held = Lease::all(held.fetch_all(&mut *transaction).await?)?.into_iter();
        let ended = held.filter(|lease| lease.holder.yields_to(holder) && is_named(lease));
        let ended: BTreeSet<_> = ended.map(|lease| lease.path).collect();
        if ended.len() > 1 {
            self.next_run(&mut transaction, counter, ended.len() - 1).await?;
        }
        for (path, revision) in ended.iter().zip(first..) {
            let end = sqlx::query(
                "UPDATE leases SET expires_at = $4, revision = $5
                 WHERE workspace = $1 AND repository = $2 AND path = $3",
            );
            let end = end.bind(&self.id).bind(repository).bind(path).bind(now()).bind(revision);
            end.execute(&mut *transaction).await?;
        }
        self.commit(transaction, ended.into_iter().collect()).await
    }

    /// The leases in force on `path`, on what is in it, and on the folders above it.
    async fn overlapping(
        &self,
        within: &mut AnyConnection,
        repository: &str,
        path: &str,
    ) -> Result<Vec<Lease>> {
        let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
        let exact: Vec<_> = folders.chain([path]).collect();
        // `0` is the character after `/`.
        let rows = sqlx::query(AssertSqlSafe(format!(
            "SELECT * FROM leases WHERE workspace = $1 AND repository = $2 AND expires_at > $3
                 AND path > $4 AND path < $5
             UNION ALL
             SELECT * FROM leases WHERE workspace = $1 AND repository = $2 AND expires_at > $3
                 AND path IN ({})",
            places(6, exact.len())
        )));
        let rows = rows.bind(&self.id).bind(repository).bind(now());
        let rows = rows.bind(format!("{path}/")).bind(format!("{path}0"));
        let rows = exact.into_iter().fold(rows, sqlx::query::Query::bind);
        Lease::all(rows.fetch_all(within).await?)
    }
}

impl Lease {
    pub(crate) fn all(rows: Vec<AnyRow>) -> Result<Vec<Self>> {
        let lease = |row: AnyRow| {
            Ok(Self {
                path: row.try_get("path")?,
                holder: Holder {
                    agent_name: row.try_get("agent")?,
                    owner: row.try_get("owner")?,
                    checkout: row.try_get("checkout")?,
                    machine: row.try_get("machine")?,
                },
                since: time(row.try_get("since")?)?,
                expires_at: time(row.try_get("expires_at")?)?,
            })
        };
        rows.into_iter().map(lease).collect()
    }
}

/// One spelling for each path. The TypeScript client's absolute ones keep their first slash.
fn tidy(paths: &[String]) -> Result<BTreeSet<String>> {
    let is_counted = (1..=MAX_PAGE as usize).contains(&paths.len());
    text::require(is_counted, "list of paths", format!("needs 1 to {MAX_PAGE} of them"))?;
    let tidy = |path: &String| {
        let check = |holds, problem| text::require(holds, "path", format!("{path:?} {problem}"));
        text::require(
            path.len() <= MAX_PATH_BYTES,
            "path",
            format!("is over {MAX_PATH_BYTES} bytes"),
        )?;
        let parts: Vec<_> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        check(!parts.is_empty() && !parts.contains(&".."), "is not inside the repository")?;
        check(!path.contains('\0'), "holds a NUL character")?;
        Ok(format!("{}{}", if path.starts_with('/') { "/" } else { "" }, parts.join("/")))
    };
    paths.iter().map(tidy).collect()
}
