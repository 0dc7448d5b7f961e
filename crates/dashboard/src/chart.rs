//! Amounts over time, in columns that begin at round local times.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Serialize;

const MINUTE: i64 = 60_000;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
const STEPS: [i64; 12] = [
    10_000,
    30_000,
    MINUTE,
    2 * MINUTE,
    5 * MINUTE,
    10 * MINUTE,
    30 * MINUTE,
    HOUR,
    2 * HOUR,
    4 * HOUR,
    12 * HOUR,
    DAY,
];
const FEWEST: i64 = 24;
const MOST: i64 = 60;

/// In milliseconds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Axis {
    start: i64,
    step: i64,
    length: usize,
}

#[derive(Debug, Serialize)]
pub struct Chart {
    #[serde(flatten)]
    axis: Axis,
    series: Vec<Series>,
}

#[derive(Debug, Serialize)]
struct Series {
    name: String,
    values: Vec<u64>,
}

impl Axis {
    /// From `first` to `now`, for a reader who is `utc_offset` seconds east of UTC.
    pub fn spanning(first: Timestamp, now: Timestamp, utc_offset: i32) -> Self {
        let (first, now) = (first.min(now).as_millisecond(), now.as_millisecond());
        let finest = (now - first) / (MOST - 1) + 1;
        let step = STEPS.into_iter().find(|&step| step >= finest);
        let step = step.unwrap_or((finest / DAY + 1) * DAY);
        let floor = |time: i64| time - (time + i64::from(utc_offset) * 1000).rem_euclid(step);
        let length = ((floor(now) - floor(first)) / step + 1).max(FEWEST);
        Self { start: floor(now) - (length - 1) * step, step, length: length as usize }
    }

    /// A series for each name that has any amount. One from a clock that runs ahead counts as now.
    pub fn chart<'a>(self, amounts: impl Iterator<Item = (&'a str, Timestamp, u64)>) -> Chart {
        let mut series = BTreeMap::<_, Vec<u64>>::new();
        for (name, at, amount) in amounts.filter(|(.., amount)| *amount > 0) {
            let column = ((at.as_millisecond() - self.start) / self.step).max(0) as usize;
            let values = series.entry(name).or_insert_with(|| vec![0; self.length]);
            let value = &mut values[column.min(self.length - 1)];
            *value = value.saturating_add(amount);
        }
        let series = series.into_iter().map(|(name, values)| Series { name: name.into(), values });
        Chart { axis: self, series: series.collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_span_fits_and_days_begin_at_local_midnight() {
        let now: Timestamp = "2026-03-10T12:34:56Z".parse().unwrap();
        let before = |ms| Timestamp::from_millisecond(now.as_millisecond() - ms).unwrap();
        for span in [-HOUR, 0, 59 * MINUTE, HOUR, DAY, 7 * DAY, 59 * DAY, 20_000 * DAY] {
            let Axis { start, step, length } = Axis::spanning(before(span), now, 19_800);
            let covered = start..start + step * length as i64;
            assert!(covered.contains(&now.as_millisecond()), "{span}");
            assert!(start <= before(span).as_millisecond(), "{span}");
            assert!((FEWEST..=MOST).contains(&(length as i64)), "{span}");
        }
        let start = Axis::spanning(before(40 * DAY), now, 7200).start;
        assert_eq!(Timestamp::from_millisecond(start).unwrap().to_string(), "2026-01-28T22:00:00Z");
    }
}
