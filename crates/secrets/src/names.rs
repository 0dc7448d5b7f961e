/// Whether a variable or field of this name holds a secret, as `STRIPE_SECRET_KEY` and `apiKey` do.
pub fn is_secret_name(name: &str) -> bool {
    let (rest, last) = last_word(name.as_bytes());
    let (rest, before) = last_word(rest);
    match (before.text(), last.text()) {
        (b"", b"auth" | b"key" | b"pass" | b"pat" | b"pwd") => false,
        // `KEY` is as often a lookup key.
        (
            b"cache" | b"foreign" | b"hash" | b"idempotency" | b"partition" | b"primary"
            | b"project" | b"pub" | b"public" | b"publishable" | b"row" | b"sort" | b"workspace",
            b"key",
        ) => false,
        (b"key", b"base") => last_word(rest).1.text() == b"secret",
        // A URL of one of these stores carries its password.
        (
            b"amqp" | b"database" | b"db" | b"mongo" | b"mongodb" | b"mysql" | b"postgres"
            | b"postgresql" | b"redis",
            b"url" | b"uri",
        ) => true,
        (
            _,
            b"auth" | b"credential" | b"credentials" | b"dsn" | b"key" | b"pass" | b"passphrase"
            | b"passwd" | b"pat" | b"pwd" | b"secrets",
        ) => true,
        // These also end names that are run together, such as `PGPASSWORD`.
        (_, last) => ["apikey", "password", "secret", "token"]
            .iter()
            .any(|end| last.ends_with(end.as_bytes())),
    }
}

/// As [`is_secret_name`], and the HTTP headers that carry a credential.
pub fn is_secret_field(name: &str) -> bool {
    is_secret_name(name) || is_secret_header(name) || name == "_auth"
}

pub(crate) fn is_secret_header(name: &str) -> bool {
    matches!(last_word(name.as_bytes()).1.text(), b"authorization" | b"cookie")
}

/// The end of a word in lower case. It stays off the heap, since redaction asks about every
/// name in a tool's output.
struct Word {
    bytes: [u8; Self::LONGEST],
    len: usize,
}

impl Word {
    const LONGEST: usize = 16;

    fn text(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

/// Splits off the last word. Words end at separators and where lower case turns to upper.
fn last_word(name: &[u8]) -> (&[u8], Word) {
    let end = name.iter().rposition(u8::is_ascii_alphanumeric).map_or(0, |last| last + 1);
    let is_break = |pair: &[u8]| {
        !pair[0].is_ascii_alphanumeric()
            || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
    };
    let start = name[..end].windows(2).rposition(is_break).map_or(0, |before| before + 1);
    let len = (end - start).min(Word::LONGEST);
    let mut bytes = [0; Word::LONGEST];
    bytes[..len].copy_from_slice(&name[end - len..end]);
    bytes.make_ascii_lowercase();
    (&name[..start], Word { bytes, len })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_words_decide() {
        for name in
            "PAYMENT_SECRET apiKey AWS_SECRET_ACCESS_KEY db-password DATABASE_URL token".split(' ')
        {
            assert!(is_secret_name(name), "{name}");
        }
        for name in
            "PWD PATH key SSH_AUTH_SOCK TOKEN_FILE max_tokens PUBLIC_KEY API_URL PASS".split(' ')
        {
            assert!(!is_secret_name(name), "{name}");
        }
    }
}
