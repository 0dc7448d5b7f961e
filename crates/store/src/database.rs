use std::io;
use std::path::Path;
use std::time::Duration;

use interlinked_project::files;
use sqlx::any::{AnyConnectOptions, AnyPoolOptions};
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyPool, ConnectOptions, Executor, SqlSafeStr};
use url::Url;

use crate::{Error, Result};

/// In order. A migration's version is its place here, from 1.
const MIGRATIONS: &[(&str, &str)] =
    &[("tasks and messages", include_str!("../migrations/0001_tasks_and_messages.sql"))];

/// How long an operation waits for other processes' writes.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Debug, Clone)]
pub struct Database {
    pool: AnyPool,
}

/// One team's part of a [`Database`].
#[derive(Debug, Clone)]
pub struct Workspace {
    pub(crate) pool: AnyPool,
    pub(crate) id: String,
}

impl Database {
    /// Opens or creates a SQLite file, private to the user. `path` is absolute, and its folder
    /// exists.
    pub async fn embedded(path: &Path) -> Result<Self> {
        // SQLite fails a race to enter WAL mode or to migrate, rather than wait. The lock is on
        // a file of its own, since closing any descriptor of a database drops SQLite's locks.
        let turn = files::open_append(&path.with_extension("lock"))?;
        let locking = tokio::task::spawn_blocking(|| turn.lock().map(|()| turn));
        let _turn = locking.await.map_err(io::Error::other)??;
        if !path.symlink_metadata().is_ok_and(|found| found.is_file()) {
            // SQLite would follow a symlink, and let others read a new file.
            files::open_append(path)?;
        }

        sqlx::any::install_default_drivers();
        let pool = AnyPoolOptions::new()
            .max_connections(1)
            .acquire_timeout(PATIENCE)
            .after_connect(|connection, _| {
                let wait = format!("PRAGMA busy_timeout = {}", PATIENCE.as_millis());
                Box::pin(async { connection.execute(sqlx::AssertSqlSafe(wait)).await.map(drop) })
            })
            .connect_with(sqlite_options(path)?)
            .await?;
        pool.execute("PRAGMA journal_mode = WAL").await?;
        Self::migrated(pool).await
    }

    /// Brings the database behind `pool` up to this release's version.
    pub async fn migrated(pool: AnyPool) -> Result<Self> {
        let migrations = MIGRATIONS.iter().zip(1..).map(|(&(name, sql), version)| {
            Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
        });
        Migrator::with_migrations(migrations.collect()).run(&pool).await?;
        Ok(Self { pool })
    }

    pub fn workspace(&self, id: &str) -> Workspace {
        Workspace { pool: self.pool.clone(), id: id.into() }
    }

    /// Waits for the connections to end. SQLite's last one folds its journal into the file.
    pub async fn close(&self) {
        self.pool.close().await;
    }
}

fn sqlite_options(path: &Path) -> Result<AnyConnectOptions> {
    let not_absolute = |()| Error::Database(format!("{} is not absolute", path.display()));
    let file = Url::from_file_path(path).map_err(not_absolute)?;
    let options: AnyConnectOptions = format!("sqlite://{}", file.path()).parse()?;
    Ok(options.disable_statement_logging())
}
