//! The password in `scheme://user:password@host`.

use crate::code::is_reference;
use crate::random::looks_generated;
use crate::scan::{Found, run};

/// The password of the URL whose `://` is at `at`.
pub fn password(text: &str, at: usize) -> Option<Found> {
    text[at..].strip_prefix("://")?;
    let bytes = text.as_bytes();
    let in_url = |byte: u8| !byte.is_ascii_whitespace() && !b"\"'`\\".contains(&byte);
    let user = run(bytes, at + 3, |byte| in_url(byte) && !b":/?#[".contains(&byte));
    text[user.end..].strip_prefix(':')?;

    // People leave `@` and `/` in passwords unescaped, so the last `@` before the path counts,
    // and a `/` starts the path only after a port or an `@`.
    let start = user.end + 1;
    let port = run(bytes, start, |byte| byte.is_ascii_digit());
    if matches!(bytes.get(port.end), Some(b'/' | b'?')) && !port.is_empty() {
        return None;
    }
    let near = &bytes[..bytes.len().min(start + 512)];
    let first_at = run(near, start, |byte| in_url(byte) && byte != b'@').end;
    near.get(first_at).filter(|&&byte| byte == b'@')?;
    let authority = run(bytes, first_at, |byte| in_url(byte) && !b"/?,".contains(&byte));
    let end = first_at + text[authority].rfind('@')?;

    let password = &text[start..end];
    let host = run(bytes, end + 1, |byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte));
    let is_real = is_strong(password) && !is_local(&text[host]);
    (!password.is_empty() && !is_reference(password))
        .then_some(Found { span: start..end, real: is_real.then_some("a password in a URL") })
}

fn is_strong(password: &str) -> bool {
    let bytes = password.as_bytes();
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    // Words with a year behind them change class seldom; generated text does all the time.
    let changes = bytes.windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count();
    bytes.len() >= 12
        && changes * 4 >= bytes.len()
        && !password.contains(['{', '<', '['])
        && looks_generated(bytes)
}

/// A name without a dot is this machine or a container beside it.
fn is_local(host: &str) -> bool {
    !host.contains('.')
        || host.starts_with("127.")
        || host == "0.0.0.0"
        || [".localhost", ".local", ".test", ".docker.internal"].iter().any(|e| host.ends_with(e))
}
