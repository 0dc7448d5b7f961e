//! lcov's tracefiles, of which only the files (`SF`) and their lines (`DA`) are read.

use crate::Hits;
use crate::report::Raw;

pub fn parse(text: &str) -> Result<Raw, String> {
    let (mut raw, mut is_in_record) = (Raw::default(), false);
    let lines = text.lines().flat_map(|line| line.split('\r'));
    for (line, number) in lines.map(str::trim).zip(1..) {
        let is_tag = |tag: &str| tag.bytes().all(|byte| byte.is_ascii_uppercase());
        let is_understood = match line.split_once(':') {
            Some(("SF", name)) if !is_in_record => {
                raw.files.push((name.trim().into(), Hits::new()));
                is_in_record = true;
                true
            }
            Some(("SF", _)) => false,
            Some(("DA", fields)) => {
                // A checksum may follow.
                let mut fields = fields.split(',');
                let pair = fields.next().zip(fields.next()).filter(|_| is_in_record);
                pair.and_then(|(line, hits)| raw.count(line, hits)).is_some()
            }
            None if line == "end_of_record" => std::mem::take(&mut is_in_record),
            _ if line.is_empty() || line.starts_with('#') => true,
            other => other.is_some_and(|(tag, _)| is_tag(tag)),
        };
        if !is_understood {
            return Err(format!("line {number} is not lcov"));
        }
    }
    // The lines that are missing would pass for lines that need no test.
    if is_in_record { Err("it is cut short".into()) } else { Ok(raw) }
}
