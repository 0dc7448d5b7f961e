use sqlx::migrate::MigrateError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the {what} {problem}")]
    Invalid { what: &'static str, problem: String },
    #[error("there is no task {0}")]
    NoSuchTask(i64),
    #[error("task {id} is assigned to {holder}")]
    Assigned { id: i64, holder: String },
    #[error("task {id} is already claimed by {holder}")]
    Claimed { id: i64, holder: String },
    #[error("task {id} is already claimed by {holder}, which is your own name")]
    ClaimedByCaller { id: i64, holder: String },
    #[error("task {0} is already completed")]
    Completed(i64),
    #[error("{0} is the name of another person's agent")]
    NotYours(String),
    #[error("there is no {0} {1}")]
    NoSuch(&'static str, String),
    #[error("there is already a {0} {1}")]
    Exists(&'static str, String),
    /// [`Workspace::once`](crate::Workspace::once) turns it into the first answer.
    #[error("the request has already been carried out")]
    Repeated,
    #[error("the store has version {0}, which a later release wrote")]
    TooNew(i64),
    #[error("{0}")]
    Database(String),
}

/// sqlx repeats each cause in the message of its effect, so only the text is kept.
impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(match error.as_database_error() {
            Some(refusal) => refusal.message().into(),
            None => error.to_string(),
        })
    }
}

impl From<MigrateError> for Error {
    fn from(error: MigrateError) -> Self {
        match error {
            MigrateError::VersionMissing(version) => Self::TooNew(version),
            MigrateError::Execute(error) => error.into(),
            other => Self::Database(other.to_string()),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Database(error.to_string())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Database(error.to_string())
    }
}
