//! Making secrets, and the hashes that are stored in their place.

use interlinked_model::text::sha256_hex;
use interlinked_store::Purpose;
use interlinked_store::accounts::NewToken;
use jiff::SignedDuration;

/// Lets a scanner tell our tokens from other text.
const PREFIX: &str = "ilk_";

/// Lowercase hex, of at most 64 digits.
pub fn random(digits: usize) -> String {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    sha256_hex(&bytes)[..digits].into()
}

/// The secret to hand out, and what to store. The secret ends with `suffix`.
pub fn token(
    purpose: Purpose,
    term: SignedDuration,
    binding: &str,
    suffix: &str,
) -> (String, NewToken) {
    let secret = format!("{PREFIX}{}{suffix}", random(64));
    let stored = NewToken { hash: hash(&secret), purpose, binding: binding.into(), term };
    (secret, stored)
}

/// A token is too random to guess, so its hash need be neither slow nor salted.
pub fn hash(token: &str) -> String {
    sha256_hex(token.as_bytes())
}
