/// Words that make a name a secret's when it ends in them.
const SECRET: &str = "apikey auth credential credentials dsn pass passphrase passwd password pat \
    pgpassword pwd secret secrets token";
/// `KEY` alone is as often a lookup key, so it counts unless one of these comes before it.
const NOT_A_CREDENTIAL: &str = "cache foreign hash idempotency partition primary project pub public \
    publishable row sort workspace";
/// A URL of one of these carries its password.
const STORES: &str = "amqp database db mongo mongodb mysql postgres postgresql redis";

/// Whether a variable or field of this name holds a secret, as `STRIPE_SECRET_KEY` and `apiKey` do.
pub fn is_secret_name(name: &str) -> bool {
    let words = words(name);
    let has = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["pwd" | "pass" | "auth" | "pat"] => false,
        [.., before, "key"] => !has(NOT_A_CREDENTIAL, before),
        [.., "secret", "key", "base"] => true,
        [.., store, "url" | "uri"] => has(STORES, store),
        [.., last] => has(SECRET, last),
        [] => false,
    }
}

/// Splits at separators and where lower case turns to upper.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(name.len() + 4);
    let mut after_lower = false;
    for c in name.chars() {
        if after_lower && c.is_ascii_uppercase() {
            spaced.push('_');
        }
        after_lower = c.is_ascii_lowercase();
        spaced.push(c.to_ascii_lowercase());
    }
    let parts = spaced.split(|c: char| !c.is_ascii_alphanumeric());
    parts.filter(|word| !word.is_empty()).map(Into::into).collect()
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
