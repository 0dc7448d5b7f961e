//! How a request fails.

use std::time::Duration;

use axum::http::StatusCode;
use axum::http::header::RETRY_AFTER;
use axum::response::{IntoResponse, Response};
use interlinked_protocol::{Code, Failure, FailureBody};
use interlinked_store::Error as StoreError;

use crate::http::Json;

pub type Result<T, E = Refusal> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct Refusal {
    pub failure: Failure,
    retry_after: Option<Duration>,
}

impl Refusal {
    pub fn new(code: Code, message: impl std::fmt::Display) -> Self {
        Self { failure: code.because(message), retry_after: None }
    }

    pub fn invalid(message: impl std::fmt::Display) -> Self {
        Self::new(Code::Invalid, message)
    }

    /// The cause goes to the log alone.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!(%cause, "a request failed");
        Self::new(Code::Internal, "the server failed")
    }

    pub fn hint(mut self, next_step: &str) -> Self {
        self.failure.hint = next_step.into();
        self
    }

    pub fn retry_after(self, wait: Duration) -> Self {
        Self { retry_after: Some(wait), ..self }
    }

    pub fn status(&self) -> StatusCode {
        StatusCode::from_u16(self.failure.code.status()).unwrap_or(StatusCode::BAD_REQUEST)
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        let code = match error {
            StoreError::Invalid { .. } | StoreError::Exists(..) => Code::Invalid,
            StoreError::NoSuchTask(_) => Code::NoTask,
            StoreError::NoSuch(..) => Code::NotFound,
            StoreError::Assigned { .. } | StoreError::Claimed { .. } => Code::Claimed,
            StoreError::ClaimedByCaller { .. } => Code::ClaimedByCaller,
            StoreError::Completed(_) => Code::Completed,
            StoreError::NotYours(_) => Code::NotYours,
            StoreError::Repeated | StoreError::TooNew(_) | StoreError::Database(_) => {
                tracing::error!(cause = %error, "the database failed");
                let refusal = Self::new(Code::Unavailable, "the server cannot use its database");
                return refusal.retry_after(Duration::from_secs(1));
            }
        };
        Self::new(code, error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let seconds = self.retry_after.map(|wait| wait.as_secs_f64().ceil().to_string());
        let retry_after = seconds.map(|seconds| [(RETRY_AFTER, seconds)]);
        (self.status(), retry_after, Json(FailureBody { error: self.failure })).into_response()
    }
}
