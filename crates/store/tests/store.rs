//! What the commands cannot reach: several workspaces, and readers that share no lock.

use interlinked_store::{
    Cursor, Database, Error, InboxQuery, NewMessage, NewTask, Reach, TaskCounts, TaskQuery,
};
use sqlx::SqlSafeStr;
use sqlx::migrate::{Migration, MigrationType, Migrator};

fn with_database(test: impl AsyncFnOnce(&Database) -> Result<(), Error>) {
    let folder = tempfile::tempdir().unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    runtime.block_on(async {
        let database = Database::embedded(&folder.path().join("store.sqlite")).await.unwrap();
        test(&database).await.unwrap();
    });
}

fn task(title: &str) -> NewTask {
    NewTask { title: title.into(), ..NewTask::default() }
}

fn to_bo(body: &str) -> NewMessage {
    NewMessage { to: vec!["bo".into()], body_md: body.into(), ..NewMessage::default() }
}

#[test]
fn a_workspace_neither_sees_nor_changes_another() {
    with_database(async |database| {
        let (ours, theirs) = (database.workspace("ours"), database.workspace("theirs"));
        theirs.create_task("ada", &task("theirs")).await?;
        let their_task = theirs.claim_task(1, "ada").await?;
        let their_mail = theirs.send("ada", &to_bo("theirs")).await?;

        let all = InboxQuery { with_read: true, ..InboxQuery::default() };
        assert!(matches!(ours.task(1).await, Err(Error::NoSuchTask(1))));
        assert!(matches!(ours.release_task(1, "bo", Reach::Any).await, Err(Error::NoSuchTask(1))));
        assert!(ours.tasks(&TaskQuery::default()).await?.tasks.is_empty());
        assert!(ours.inbox("bo", &all).await?.messages.is_empty());
        assert!(ours.outbox().await?.is_empty());
        assert_eq!(ours.task_counts().await?, TaskCounts::default());
        assert_eq!((ours.unread_count("bo").await?, ours.cursor().await?), (0, Cursor::default()));

        assert_eq!(ours.create_task("ada", &task("ours")).await?.id, 1);
        ours.complete_task(1, "ada", Reach::Any).await?;
        assert_eq!(ours.hand_off("ada", ("ada", "bo"), "").await?.message.id, 1);
        ours.mark_posted("bo", 1, None).await?;
        ours.take(&mut ours.inbox("bo", &all).await?).await?;
        let changes = ours.changes(Cursor::default()).await?;
        assert_eq!((changes.tasks.len(), changes.messages.len()), (1, 1));
        assert_eq!((theirs.task(1).await?, theirs.outbox().await?), (their_task, their_mail));
        Ok(())
    });
}

#[test]
fn of_two_readers_that_saw_a_message_one_takes_it() {
    with_database(async |database| {
        let store = database.workspace("ours");
        store.send("ada", &to_bo("hello")).await?;
        let mut first = store.inbox("bo", &InboxQuery::default()).await?;
        let mut second = first.clone();
        store.take(&mut first).await?;
        store.take(&mut second).await?;
        assert_eq!((first.messages.len(), second.messages.len()), (1, 0));
        Ok(())
    });
}

#[test]
fn what_fails_halfway_changes_nothing() {
    with_database(async |database| {
        let store = database.workspace("ours");
        store.create_task("ada", &task("work")).await?;
        let (claimed, before) = (store.claim_task(1, "ada").await?, store.cursor().await?);
        let half = NewMessage { to: vec!["bo".into(), String::new()], ..to_bo("hello") };
        assert!(store.send("ada", &half).await.is_err());
        assert!(store.hand_off("ada", ("ada", "bo"), "\0").await.is_err());
        assert!(store.claim_task(1, "bo").await.is_err());
        assert_eq!((store.task(1).await?, store.cursor().await?), (claimed, before));
        assert_eq!(store.unread_count("bo").await?, 0);
        Ok(())
    });
}

#[test]
fn a_store_of_the_first_version_keeps_its_tasks() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.sqlite");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    runtime.block_on(async {
        let url = format!("sqlite://{}?mode=rwc", path.display());
        let old = sqlx::SqlitePool::connect(&url).await.unwrap();
        let sql = include_str!("../migrations/0001_tasks_and_messages.sql").into_sql_str();
        let first = Migration::new(1, "".into(), MigrationType::Simple, sql, false);
        Migrator::with_migrations(vec![first]).run(&old).await.unwrap();
        let insert =
            "INSERT INTO tasks VALUES ('local', 1, 'old', NULL, 'open', 'low', 'ada', NULL, 0, 0, 1)";
        sqlx::query(insert).execute(&old).await.unwrap();
        old.close().await;

        let store = Database::embedded(&path).await.unwrap().workspace("local");
        assert_eq!(store.claim_task(1, "bo").await.unwrap().title, "old");
    });
}
