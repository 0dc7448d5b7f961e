//! How often each caller may come. Each replica counts for itself.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use interlinked_protocol::Code;

use crate::locked;
use crate::refusal::{Refusal, Result};

pub struct Rates {
    /// By user.
    pub requests: Rate,
    /// Of the routes that need no login, by address.
    pub strangers: Rate,
    /// By address. Each is stored for a day.
    pub registrations: Rate,
    /// By the name that was entered and the address, so that one guesser locks nobody else out.
    pub passwords: Rate,
    /// By the name alone, against a guesser with many addresses.
    pub passwords_anywhere: Rate,
}

impl Rates {
    pub fn new(per_second: NonZeroU32) -> Self {
        let (second, per_second) = (Duration::from_secs(1), per_second.get());
        Self {
            requests: Rate::new("requests", second / per_second, per_second.saturating_mul(5)),
            strangers: Rate::new("requests to log in", second / 5, 100),
            registrations: Rate::new("registrations", second * 60, 50),
            passwords: Rate::new("wrong passwords for this name", second * 60, 10),
            passwords_anywhere: Rate::new("wrong passwords for this name", second * 6, 100),
        }
    }

    pub fn sweep(&self) {
        let now = Instant::now();
        let Self { requests, strangers, registrations, passwords, passwords_anywhere } = self;
        for rate in [requests, strangers, registrations, passwords, passwords_anywhere] {
            locked(&rate.paid_until).retain(|_, until| *until > now);
        }
    }
}

/// Each request costs one interval, and a caller may be a burst of them in debt.
pub struct Rate {
    what: &'static str,
    interval: Duration,
    credit: Duration,
    paid_until: Mutex<HashMap<String, Instant>>,
}

impl Rate {
    fn new(what: &'static str, interval: Duration, burst: u32) -> Self {
        Self { what, interval, credit: interval * burst, paid_until: Mutex::default() }
    }

    pub fn admit(&self, key: &str) -> Result<()> {
        self.charge(key, Instant::now()).map_err(|wait| {
            Refusal::new(Code::TooMany, format!("too many {}", self.what)).retry_after(wait)
        })
    }

    pub fn forgive(&self, key: &str) {
        locked(&self.paid_until).remove(key);
    }

    /// Fails with how long to wait.
    fn charge(&self, key: &str, now: Instant) -> Result<(), Duration> {
        let mut callers = locked(&self.paid_until);
        let until = callers.entry(key.into()).or_insert(now);
        let debt = until.saturating_duration_since(now) + self.interval;
        if debt > self.credit {
            return Err(debt - self.credit);
        }
        *until = now + debt;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_passes_and_then_one_each_interval() {
        let (second, start) = (Duration::from_secs(1), Instant::now());
        let rate = Rate::new("", second, 3);
        let passing =
            |key, at| (0..10).filter(|_| rate.charge(key, start + second * at).is_ok()).count();
        assert_eq!(
            [passing("a", 0), passing("b", 0), passing("a", 1), passing("a", 60)],
            [3, 3, 1, 3]
        );
        assert_eq!(rate.charge("a", start + second * 60), Err(second));
    }
}
