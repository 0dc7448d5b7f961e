//! Our lines in a person's text file, whose line ends and encoding an editor may have changed.

use std::ops::Range;

use memchr::memmem;

/// Where `content` has `lines`, with either line end. The last line may have lost its own.
pub fn find(content: &[u8], lines: &str) -> Option<Range<usize>> {
    [lines.to_owned(), with_crlf(lines)].iter().find_map(|lines| {
        let (whole, unended) = (lines.as_bytes(), lines.trim_end().as_bytes());
        let at_end = || Some(content.strip_suffix(unended)?.len()..content.len());
        memmem::find(content, whole).map(|at| at..at + whole.len()).or_else(at_end)
    })
}

pub fn without(content: &[u8], range: Option<Range<usize>>) -> Vec<u8> {
    let Range { start, end } = range.unwrap_or_default();
    [&content[..start], &content[end..]].concat()
}

/// `content` and then `lines`, with the line end that `content` has.
pub fn appended(content: &[u8], lines: &str) -> Vec<u8> {
    let is_ended = content.last().is_none_or(|&last| last == b'\n');
    let lines = if is_ended { lines.to_owned() } else { format!("\n{lines}") };
    let lines = if memmem::find(content, b"\r\n").is_some() { with_crlf(&lines) } else { lines };
    [content, lines.as_bytes()].concat()
}

fn with_crlf(lines: &str) -> String {
    lines.replace('\n', "\r\n")
}
