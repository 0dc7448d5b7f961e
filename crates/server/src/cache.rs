//! Copies of what the database holds, which spare it a question for a while.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::locked;

/// An entry lasts for `SECONDS` after it was put.
pub struct Cache<K, V, const SECONDS: u64>(Mutex<HashMap<K, (Instant, V)>>);

impl<K: Eq + Hash, V: Clone, const SECONDS: u64> Cache<K, V, SECONDS> {
    const TERM: Duration = Duration::from_secs(SECONDS);

    pub fn get(&self, key: &K) -> Option<V> {
        let entries = locked(&self.0);
        entries.get(key).filter(|(at, _)| at.elapsed() < Self::TERM).map(|(_, it)| it.clone())
    }

    pub fn put(&self, key: K, value: V) {
        locked(&self.0).insert(key, (Instant::now(), value));
    }

    pub fn remove(&self, key: &K) {
        locked(&self.0).remove(key);
    }

    /// Frees the memory of those that have ended.
    pub fn sweep(&self) {
        locked(&self.0).retain(|_, (at, _)| at.elapsed() < Self::TERM);
    }
}

impl<K, V, const SECONDS: u64> Default for Cache<K, V, SECONDS> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}
