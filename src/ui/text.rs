//! How numbers, times, lists and tables are written.

use std::fmt;
use std::sync::LazyLock;

use interlinked_model::text::printable;
use jiff::Timestamp;
use jiff::tz::TimeZone;

/// Rows as lines whose cells line up.
pub fn columns(rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>) -> String {
    let cell = |text: &str| printable(text).into_owned();
    let rows = rows.into_iter().map(|row| row.into_iter().map(|it| cell(it.as_ref())).collect());
    let rows: Vec<Vec<_>> = rows.collect();
    let width =
        |at| rows.iter().filter_map(|row| row.get(at)).map(|it: &String| it.chars().count()).max();
    let widths: Vec<_> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(text, &width)| format!("{text:width$}  "));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

pub fn count<N: fmt::Display + PartialEq + From<u8>>(number: N, noun: &str) -> String {
    format!("{number} {noun}{}", if number == N::from(1) { "" } else { "s" })
}

pub fn size(bytes: u64) -> String {
    let units = [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    match units.into_iter().find(|(unit, _)| bytes as f64 >= *unit) {
        Some((unit, name)) => format!("{:.1} {name}", bytes as f64 / unit),
        None => format!("{bytes} bytes"),
    }
}

pub fn local_time(time: Timestamp) -> String {
    // `TimeZone::system` first lists every zone there is, and takes a millisecond over it.
    static ZONE: LazyLock<TimeZone> = LazyLock::new(|| {
        let read = || TimeZone::tzif("Local", &std::fs::read("/etc/localtime").ok()?).ok();
        std::env::var_os("TZ").is_none().then(read).flatten().unwrap_or_else(TimeZone::system)
    });
    time.to_zoned_datetime(ZONE.clone()).strftime("%F %T").to_string()
}

pub fn time(at: Option<Timestamp>) -> String {
    at.map_or("-".into(), local_time)
}

/// The time from `start` to `end`, in the largest unit that fits.
pub fn lapse(start: Timestamp, end: Timestamp) -> String {
    match end.duration_since(start).as_secs().max(0) {
        seconds @ ..120 => format!("{seconds} s"),
        seconds @ ..7200 => format!("{} min", seconds / 60),
        seconds => format!("{} h", seconds / 3600),
    }
}

pub fn or_dash(text: &Option<String>) -> String {
    text.as_deref().unwrap_or("-").into()
}

/// As much of a session's id as `--session` needs.
pub fn session(id: Option<&str>) -> String {
    let id = id.unwrap_or("-");
    let first_group = id.split_once('-').filter(|(group, _)| id.len() == 36 && group.len() == 8);
    first_group.map_or(id, |(group, _)| group).into()
}

/// The first few names, and how many more there are.
pub fn some_of<'a>(names: impl IntoIterator<Item = &'a String>, most: usize) -> String {
    let names: Vec<_> = names.into_iter().map(String::as_str).collect();
    match names.split_at_checked(most) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

/// The same JSON, with JSON's own escapes for the characters that a terminal would obey.
pub fn inert_json(json: &str) -> String {
    let mut inert = String::with_capacity(json.len());
    for c in json.trim_end().chars() {
        if c < '\x7f' || printable(c.encode_utf8(&mut [0; 4])).starts_with(c) {
            inert.push(c);
        } else {
            inert.push_str(&format!("\\u{:04x}", u32::from(c)));
        }
    }
    inert
}
