//! Lets a client repeat a write whose answer it never got. The answer is committed together with
//! the write, so no crash can leave one without the other.

use jiff::SignedDuration;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::{Any, Transaction};

use crate::sql::after;
use crate::{Error, Result, Workspace};

const KEPT: SignedDuration = SignedDuration::from_hours(24);

impl Workspace {
    /// The same workspace, for one write that takes effect once however often `request` comes.
    /// The write goes through [`Self::once`].
    pub fn for_request(&self, request: Option<String>) -> Self {
        Self { request, ..self.clone() }
    }

    /// The same, for a further write that belongs to the request.
    pub fn for_next_write(&self) -> Self {
        self.for_request(self.request.as_ref().map(|request| format!("{request}+")))
    }

    /// What `write` answers, unless its request has been answered before.
    pub async fn once<T: DeserializeOwned>(
        &self,
        write: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let failure = match write.await {
            Ok(answer) => return Ok(answer),
            Err(failure @ Error::Database(_)) => return Err(failure),
            // A repeated claim, for one, fails on its own first success.
            Err(failure) => failure,
        };
        self.earlier_answer().await?.ok_or(failure)
    }

    pub(crate) async fn earlier_answer<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let Some(request) = &self.request else { return Ok(None) };
        let answer =
            sqlx::query_scalar("SELECT answer FROM receipts WHERE request = $1 AND workspace = $2");
        let answer: Option<String> =
            answer.bind(request).bind(&self.id).fetch_optional(&self.pool).await?;
        Ok(answer.map(|answer| serde_json::from_str(&answer)).transpose()?)
    }

    /// Ends a write that answers `answer`. If the request has been answered, the write is undone.
    pub(crate) async fn commit<T: Serialize>(
        &self,
        mut transaction: Transaction<'static, Any>,
        answer: T,
    ) -> Result<T> {
        if let Some(request) = &self.request {
            let receipt = sqlx::query(
                "INSERT INTO receipts (request, workspace, answer, expires_at)
                 VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
            );
            let receipt = receipt.bind(request).bind(&self.id);
            let receipt = receipt.bind(serde_json::to_string(&answer)?).bind(after(KEPT));
            if receipt.execute(&mut *transaction).await?.rows_affected() == 0 {
                transaction.rollback().await?;
                return Err(Error::Repeated);
            }
        }
        transaction.commit().await?;
        Ok(answer)
    }
}
