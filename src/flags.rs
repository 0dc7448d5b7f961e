//! The values that several commands' flags take.

use std::time::Duration;

use jiff::SignedDuration;

/// A duration such as `90s` or `10m`. A bare number counts seconds.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    duration(text, 1.0)
}

/// As [`seconds`], for the flags whose bare number counts milliseconds.
pub fn milliseconds(text: &str) -> Result<Duration, &'static str> {
    duration(text, 0.001)
}

/// How often to look again.
pub fn interval(text: &str) -> Result<Duration, &'static str> {
    let range = Duration::from_millis(100)..=Duration::from_secs(3600);
    let interval = seconds(text).ok().filter(|interval| range.contains(interval));
    interval.ok_or("give a duration of at least 0.1s and at most 1h")
}

fn duration(text: &str, bare_unit: f64) -> Result<Duration, &'static str> {
    let duration = match text.parse::<f64>() {
        Ok(count) => Duration::try_from_secs_f64(count * bare_unit).ok(),
        Err(_) => text.parse::<SignedDuration>().ok().and_then(|it| it.try_into().ok()),
    };
    // A deadline that is further off could overflow the clock.
    let longest = Duration::from_secs(u32::MAX.into());
    let duration = duration.map(|it| it.min(longest));
    duration.ok_or("give a duration such as 500ms, 90s, 10m or 1h")
}
