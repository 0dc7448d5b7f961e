use jiff::civil::DateTime;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is neither a duration nor a date")]
pub struct BadTime(String);

/// The moment that `90m`, `1.5h` or `2d` lies before `now`, or that a date names. A date with
/// no offset is in `now`'s time zone.
pub fn parse_since(text: &str, now: &ZonedDateTime) -> Result<Timestamp, BadTime> {
    let ago = |span| now.timestamp().checked_sub(span).unwrap_or(Timestamp::MIN);
    let local = || text.parse::<DateTime>().ok()?.to_zoned_datetime(now.time_zone().clone()).ok();
    duration(text)
        .map(ago)
        .or_else(|| text.parse().ok())
        .or_else(|| Some(local()?.timestamp()))
        .ok_or_else(|| BadTime(text.into()))
}

fn duration(text: &str) -> Option<SignedDuration> {
    let (count, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.')?);
    let seconds = match unit.trim_start() {
        "d" | "day" | "days" => 86_400.0,
        "w" | "week" | "weeks" => 604_800.0,
        _ => return text.parse().ok().filter(|span: &SignedDuration| !span.is_negative()),
    };
    SignedDuration::try_from_secs_f64(count.parse::<f64>().ok()? * seconds).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn since_takes_durations_and_dates() {
        let now: ZonedDateTime = "2026-03-10T12:00+02:00[+02:00]".parse().unwrap();
        let since = |text| parse_since(text, &now).map(|time| time.to_string()).ok();
        for (text, expected) in [
            ("90m", "2026-03-10T08:30:00Z"),
            ("1.5h", "2026-03-10T08:30:00Z"),
            ("1h30m", "2026-03-10T08:30:00Z"),
            ("2d", "2026-03-08T10:00:00Z"),
            ("0.5w", "2026-03-06T22:00:00Z"),
            ("2026-03-04", "2026-03-03T22:00:00Z"),
            ("2026-03-04 09:15", "2026-03-04T07:15:00Z"),
            ("2026-03-04T09:15:02Z", "2026-03-04T09:15:02Z"),
        ] {
            assert_eq!(since(text).as_deref(), Some(expected), "{text}");
        }
        for text in ["", "5", "-1h", "d", "1.2.3d", "soon", "2026-13-01"] {
            assert_eq!(since(text), None, "{text}");
        }
    }
}
