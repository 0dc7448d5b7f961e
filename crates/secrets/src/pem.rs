//! Private key blocks, also as they look in a JSON string, in source code or with line numbers.

use memchr::memmem;

use crate::random::is_irregular;
use crate::scan::{Found, run};
use crate::tokens::is_base64;

const DASHES: &[u8] = b"-----";
/// A shorter run of base64 is a word, a line number or the last line.
const LINE: usize = 32;
/// What may lie between two lines: quotes, indentation, or the headers of an encrypted key.
const GAP: usize = 160;
/// Nearly all of the shortest key, an Ed25519 one.
const SHORTEST: usize = 60;

/// The block that starts at `at`. A header with no body, as in a parser's source, is not one.
pub fn private_key(bytes: &[u8], at: usize) -> Option<Found> {
    let body = after_armor(bytes, at, b"-----BEGIN ")?;
    let mut material = Vec::new();
    let (mut end, mut next) = (body, body);
    while next < bytes.len().min(end + GAP) && !bytes[next..].starts_with(DASHES) {
        let line = run(bytes, next, |byte| is_base64(byte) || byte == b'=');
        let ends_the_body = !material.is_empty() && !line.is_empty() && next <= end + 2;
        if line.len() >= LINE || ends_the_body && bytes[end] != b' ' {
            material.extend_from_slice(&bytes[line.clone()]);
            end = line.end;
        }
        next += line.len().max(1);
    }
    let end = after_armor(bytes, next, b"-----END ").unwrap_or(end);
    let is_real = material.len() >= SHORTEST && is_irregular(&material);
    (end > body).then_some(Found { span: at..end, real: is_real.then_some("a private key") })
}

fn after_armor(bytes: &[u8], at: usize, opening: &[u8]) -> Option<usize> {
    bytes[at..].strip_prefix(opening)?;
    let label = run(bytes, at + opening.len(), |b| b == b' ' || b.is_ascii_alphanumeric());
    memmem::find(&bytes[label.clone()], b"PRIVATE KEY")?;
    bytes[label.end..].starts_with(DASHES).then_some(label.end + DASHES.len())
}
