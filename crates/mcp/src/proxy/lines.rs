//! Cuts a stream into MCP's messages, which are lines.

use std::mem;

/// A longer line is passed on like any other, but only its length is recorded.
const MAX_LINE: usize = 32 << 20;

#[derive(Debug, Default, PartialEq)]
pub struct Line {
    /// Empty if the line is too long.
    pub text: Vec<u8>,
    pub bytes: usize,
}

#[derive(Default)]
pub struct Lines(Line);

impl Lines {
    pub fn feed(&mut self, chunk: &[u8], mut each: impl FnMut(Line)) {
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            self.0.bytes += piece.len();
            match self.0.bytes > MAX_LINE {
                true => self.0.text = Vec::new(),
                false => self.0.text.extend_from_slice(piece),
            }
            if piece.ends_with(b"\n") {
                self.finish(&mut each);
            }
        }
    }

    /// Ends the current line. A blank one is dropped.
    pub fn finish(&mut self, mut each: impl FnMut(Line)) {
        let line = mem::take(&mut self.0);
        if line.bytes > MAX_LINE || !line.text.trim_ascii().is_empty() {
            each(line);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_do_not_depend_on_where_chunks_end() {
        let stream = b"one\r\n\n  \ntwo\nthree";
        for size in 1..stream.len() {
            let (mut lines, mut found) = (Lines::default(), Vec::new());
            stream.chunks(size).for_each(|chunk| lines.feed(chunk, |line| found.push(line.text)));
            lines.finish(|line| found.push(line.text));
            assert_eq!(found, [&b"one\r\n"[..], b"two\n", b"three"]);
        }
    }

    #[test]
    fn a_long_line_is_only_measured() {
        let mut lines = Lines(Line { text: b"start".into(), bytes: MAX_LINE });
        let mut found = Vec::new();
        lines.feed(b"end\nnext\n", |line| found.push((line.text, line.bytes)));
        assert_eq!(found, [(Vec::new(), MAX_LINE + 4), (b"next\n".into(), 5)]);
    }
}
