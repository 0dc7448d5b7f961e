//! Making secrets, and the hashes that are stored in their place.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use interlinked_model::text::sha256_hex;
use interlinked_store::Purpose;
use interlinked_store::accounts::NewToken;
use jiff::SignedDuration;
use sha2::{Digest, Sha256};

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

/// PKCE's S256.
pub fn challenge(verifier: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(verifier))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_challenge_is_that_of_rfc_7636() {
        let challenge = super::challenge("dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk");
        assert_eq!(challenge, "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM");
    }
}
