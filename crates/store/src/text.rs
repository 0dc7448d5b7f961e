//! The limits on what is stored.

use interlinked_model::text::printable;
use interlinked_secrets::redact;

use crate::{Error, Result};

/// Of a message, or a task's description.
pub const MAX_TEXT_BYTES: usize = 64 << 10;
/// The most rows that one question returns.
pub const MAX_PAGE: u32 = 1000;
const DEFAULT_PAGE: u32 = 50;
const MAX_TITLE_CHARACTERS: usize = 200;
const MAX_NAME_CHARACTERS: usize = 64;

/// Fails unless `name` can be an agent's.
pub fn check_name(name: &str) -> Result<()> {
    line("agent's name", name, MAX_NAME_CHARACTERS)?;
    require(name.trim() == name, "agent's name", "starts or ends with a space")
}

/// Fails unless `name` can be a user's or a workspace's. Both appear in addresses.
pub fn check_handle(what: &'static str, name: &str) -> Result<()> {
    line(what, name, MAX_NAME_CHARACTERS)?;
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_handle =
        name.starts_with(is_plain) && name.chars().all(|c| is_plain(c) || ".-".contains(c));
    require(
        is_handle,
        what,
        "takes only small letters and digits, and after the first also . and -",
    )
}

/// Fails unless `text`, if given, can name a machine, a repository or the like.
pub fn check_label(what: &'static str, text: Option<&str>) -> Result<()> {
    text.map_or(Ok(()), |text| line(what, text, MAX_TITLE_CHARACTERS))
}

pub fn title(text: &str) -> Result<String> {
    line("title", text.trim(), MAX_TITLE_CHARACTERS)?;
    Ok(redact(text.trim()).into_owned())
}

/// Any number of lines, without their secrets.
pub fn prose(what: &'static str, text: &str) -> Result<String> {
    require(!text.trim().is_empty(), what, "is empty")?;
    require(text.len() <= MAX_TEXT_BYTES, what, format!("is over {} KiB", MAX_TEXT_BYTES >> 10))?;
    // PostgreSQL cannot store one.
    require(!text.contains('\0'), what, "holds a NUL character")?;
    Ok(redact(text.trim_end()).into_owned())
}

pub fn page(limit: Option<u32>) -> Result<i64> {
    let limit = limit.unwrap_or(DEFAULT_PAGE);
    require((1..=MAX_PAGE).contains(&limit), "limit", format!("is not from 1 to {MAX_PAGE}"))?;
    Ok(limit.into())
}

fn line(what: &'static str, text: &str, most: usize) -> Result<()> {
    require(!text.trim().is_empty(), what, "is empty")?;
    require(text.chars().count() <= most, what, format!("is over {most} characters"))?;
    require(printable(text) == text, what, "is not one line of plain text")
}

pub fn require(holds: bool, what: &'static str, problem: impl Into<String>) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Invalid { what, problem: problem.into() }) }
}
