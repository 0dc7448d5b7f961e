//! Connections for the most frequent read. sqlx's pool pings a connection each time it comes back,
//! which doubles the cost of a read that is one statement.

use sqlx::{AnyConnection, AnyPool, Connection};
use tokio::sync::{Mutex, Semaphore, SemaphorePermit};

use crate::{Error, Result};

#[derive(Debug)]
pub struct Kept {
    idle: Mutex<Vec<AnyConnection>>,
    turns: Semaphore,
}

/// Unless it is given back, as after a failure, its connection is closed.
pub struct Borrowed<'a> {
    pub connection: AnyConnection,
    from: &'a Kept,
    _turn: SemaphorePermit<'a>,
}

impl Kept {
    pub fn new(most: usize) -> Self {
        Self { idle: Mutex::default(), turns: Semaphore::new(most) }
    }

    pub async fn borrow(&self, source: &AnyPool) -> Result<Borrowed<'_>> {
        let turn =
            self.turns.acquire().await.map_err(|error| Error::Database(error.to_string()))?;
        let idle = self.idle.lock().await.pop();
        let connection = match idle {
            Some(connection) => connection,
            None => source.acquire().await?.detach(),
        };
        Ok(Borrowed { connection, from: self, _turn: turn })
    }

    pub async fn close(&self) {
        for connection in self.idle.lock().await.drain(..) {
            drop(connection.close().await);
        }
    }
}

impl Borrowed<'_> {
    pub async fn give_back(self) {
        self.from.idle.lock().await.push(self.connection);
    }
}
