use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use interlinked_project::files;
use sqlx::any::{AnyConnectOptions, AnyPoolOptions};
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyPool, AssertSqlSafe, ConnectOptions, Connection, Executor, SqlSafeStr};
use url::Url;

use crate::kept::Kept;
use crate::{Error, Result};

/// In order. A migration's version is its place here, from 1.
const MIGRATIONS: &[(&str, &str)] = &[
    ("tasks and messages", include_str!("../migrations/0001_tasks_and_messages.sql")),
    ("team server", include_str!("../migrations/0002_team_server.sql")),
];

/// How long an operation on SQLite waits for other processes' writes.
const PATIENCE: Duration = Duration::from_secs(30);
/// How long one on PostgreSQL waits for a connection, as when the database is down.
const SHORT_PATIENCE: Duration = Duration::from_secs(5);
const SQLITE_READERS: u32 = 4;
const POSTGRES_CONNECTIONS: u32 = 8;
/// Planning costs more than running our statements, so each is planned once, and for tables that
/// will not stay small. The timeout frees the locks of a replica that vanished with its machine.
const POSTGRES_SESSION: &str = "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off;
    SET jit = off; SET idle_in_transaction_session_timeout = '15s'";

#[derive(Debug, Clone)]
pub struct Database {
    pub(crate) pool: AnyPool,
    /// Apart from the readers, so that writes which wait for each other hold up no read.
    pub(crate) writer: AnyPool,
    pollers: Arc<Kept>,
}

/// One team's part of a [`Database`].
#[derive(Debug, Clone)]
pub struct Workspace {
    pub(crate) pool: AnyPool,
    pub(crate) writer: AnyPool,
    pub(crate) pollers: Arc<Kept>,
    pub(crate) id: String,
    /// See [`Self::for_request`].
    pub(crate) request: Option<String>,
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

        let pool = sqlite_pool(path, 1)?;
        pool.execute("PRAGMA journal_mode = WAL").await?;
        migrate(&pool, str::to_owned).await?;
        Ok(Self::of(pool.clone(), pool))
    }

    /// As [`Self::embedded`], for a process that serves many at once.
    pub async fn sqlite(path: &Path) -> Result<Self> {
        let Self { writer, .. } = Self::embedded(path).await?;
        // Most writes dirty the same few pages, and each checkpoint writes a page only once.
        writer.execute("PRAGMA cache_size = -65536; PRAGMA wal_autocheckpoint = 8000").await?;
        Ok(Self::of(sqlite_pool(path, SQLITE_READERS)?, writer))
    }

    /// Any number of processes may do this at once, since migrations take a lock.
    pub async fn postgres(url: &str) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let options = url.parse::<AnyConnectOptions>()?.disable_statement_logging();
        // A pool would retry until its time is up, and then not say what went wrong.
        options.connect().await?.close().await?;
        let database = Self::of(postgres_pool(&options), postgres_pool(&options));
        migrate(&database.writer, |sql| sql.replace("/* bytewise */", r#"COLLATE "C""#)).await?;
        Ok(database)
    }

    fn of(pool: AnyPool, writer: AnyPool) -> Self {
        let pollers = Kept::new(pool.options().get_max_connections().div_ceil(2) as usize).into();
        Self { pool, writer, pollers }
    }

    pub fn workspace(&self, id: &str) -> Workspace {
        let Self { pool, writer, pollers } = self.clone();
        Workspace { pool, writer, pollers, id: id.into(), request: None }
    }

    pub async fn ping(&self) -> Result<()> {
        Ok(self.pool.execute("SELECT 1").await.map(drop)?)
    }

    /// Waits for the connections to end. SQLite's last one folds its journal into the file.
    pub async fn close(&self) {
        self.pollers.close().await;
        self.pool.close().await;
        self.writer.close().await;
    }
}

async fn migrate(pool: &AnyPool, in_dialect: fn(&str) -> String) -> Result<()> {
    let migrations = MIGRATIONS.iter().zip(1..).map(|(&(name, sql), version)| {
        let sql = AssertSqlSafe(in_dialect(sql)).into_sql_str();
        Migration::new(version, name.into(), MigrationType::Simple, sql, false)
    });
    let migrator = Migrator::with_migrations(migrations.collect());
    Ok(migrator.run(pool).await?)
}

fn sqlite_pool(path: &Path, connections: u32) -> Result<AnyPool> {
    sqlx::any::install_default_drivers();
    let not_absolute = |()| Error::Database(format!("{} is not absolute", path.display()));
    let file = Url::from_file_path(path).map_err(not_absolute)?;
    let options: AnyConnectOptions = format!("sqlite://{}", file.path()).parse()?;
    let pool = AnyPoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(PATIENCE)
        .test_before_acquire(false)
        .idle_timeout(None)
        .max_lifetime(None)
        .after_connect(|connection, _| {
            let wait = format!("PRAGMA busy_timeout = {}", PATIENCE.as_millis());
            Box::pin(async { connection.execute(AssertSqlSafe(wait)).await.map(drop) })
        });
    Ok(pool.connect_lazy_with(options.disable_statement_logging()))
}

fn postgres_pool(options: &AnyConnectOptions) -> AnyPool {
    AnyPoolOptions::new()
        .max_connections(POSTGRES_CONNECTIONS)
        .acquire_timeout(SHORT_PATIENCE)
        // A connection was tested when it was last given back, so a busy one is not tested again.
        .test_before_acquire(false)
        .before_acquire(|connection, age| {
            let is_fresh = age.idle_for < Duration::from_millis(250);
            Box::pin(async move { Ok(is_fresh || connection.ping().await.is_ok()) })
        })
        .after_connect(|connection, _| {
            Box::pin(async move { connection.execute(POSTGRES_SESSION).await.map(drop) })
        })
        .connect_lazy_with(options.clone())
}
