//! Tokens that their providers give a recognisable prefix.

use crate::random::looks_generated;
use crate::scan::{Found, run};

pub const AWS_SECRET: &str = "an AWS secret key";
const AWS_ID: &str = "an AWS access key";

struct Shape {
    kind: &'static str,
    /// Separated by spaces.
    prefixes: &'static str,
    alphabet: Alphabet,
    /// The least that follows the prefix in a real one.
    length: usize,
}

#[derive(Clone, Copy)]
enum Alphabet {
    Capitals,
    Letters,
    Url,
    Dotted,
    Path,
}

use Alphabet::*;

/// The first shape that fits wins.
const SHAPES: &[Shape] = &[
    shape(AWS_ID, "AKIA ASIA", Capitals, 16),
    shape("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", Letters, 34),
    shape("a GitHub token", "github_pat_", Url, 50),
    shape("a GitLab token", "glpat- gldt- glrt- glptt-", Dotted, 20),
    shape("a Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp-", Url, 30),
    shape("a Slack webhook", "hooks.slack.com/services/", Path, 40),
    shape("a live Stripe key", "sk_live_ rk_live_", Letters, 20),
    shape("a Stripe webhook secret", "whsec_", Letters, 32),
    shape("an Anthropic key", "sk-ant-", Url, 36),
    shape("an OpenRouter key", "sk-or-v1-", Letters, 48),
    shape("an OpenAI key", "sk-proj- sk-svcacct- sk-admin-", Url, 32),
    shape("an OpenAI key", "sk-", Letters, 32),
    shape("a Google API key", "AIza", Url, 35),
    shape("a Google OAuth secret", "GOCSPX-", Url, 28),
    shape("a Google access token", "ya29.", Dotted, 50),
    shape("an npm token", "npm_", Letters, 36),
    shape("a PyPI token", "pypi-AgE", Url, 40),
    shape("a RubyGems key", "rubygems_", Letters, 48),
    shape("a Docker Hub token", "dckr_pat_", Url, 27),
    shape("a Hugging Face token", "hf_", Letters, 30),
    shape("a Groq key", "gsk_", Letters, 48),
    shape("an xAI key", "xai-", Letters, 60),
    shape("a Perplexity key", "pplx-", Letters, 48),
    shape("a Replicate token", "r8_", Letters, 37),
    shape("a SendGrid key", "SG.", Dotted, 60),
    shape("a DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", Letters, 64),
    shape("a Shopify token", "shpat_ shpca_ shppa_ shpss_", Letters, 32),
    shape("a Supabase key", "sbp_ sb_secret_", Url, 30),
    shape("a Linear key", "lin_api_", Letters, 40),
    shape("a Vault token", "hvs.", Url, 24),
    shape("a Tailscale key", "tskey-", Url, 40),
    shape("an age key", "AGE-SECRET-KEY-1", Capitals, 58),
    shape("an interlinked token", "ilk_", Letters, 64),
    // Redacted, but too harmless or too vague to stop a write for.
    shape("a test Stripe key", "sk_test_ rk_test_", Letters, usize::MAX),
    shape("an API key", "sk-", Url, usize::MAX),
];

/// What follows a prefix is redacted from this length on, so that a key cut short is too.
const REDACTED_FROM: usize = 16;

/// Which second bytes follow each first byte among the prefixes. Most words stop here.
static OPENINGS: [u128; 128] = {
    let mut openings = [0; 128];
    let mut index = 0;
    while index < SHAPES.len() {
        let prefixes = SHAPES[index].prefixes.as_bytes();
        let mut at = 0;
        while at < prefixes.len() {
            if at == 0 || prefixes[at - 1] == b' ' {
                openings[prefixes[at] as usize] |= 1 << prefixes[at + 1];
            }
            at += 1;
        }
        index += 1;
    }
    openings
};

const fn shape(
    kind: &'static str,
    prefixes: &'static str,
    alphabet: Alphabet,
    length: usize,
) -> Shape {
    Shape { kind, prefixes, alphabet, length }
}

/// Adds the token that starts at `at`, if one does.
pub fn find(bytes: &[u8], at: usize, found: &mut Vec<Found>) {
    match bytes[at..] {
        [b'e', b'y', b'J', ..] => found.extend(json_web_token(bytes, at)),
        [first @ 0..128, second @ 0..128, ..]
            if OPENINGS[usize::from(first)] >> second & 1 == 1 =>
        {
            let Some((shape, token)) = SHAPES.iter().find_map(|s| Some((s, s.at(bytes, at)?)))
            else {
                return;
            };
            let secret = (shape.kind == AWS_ID).then(|| aws_secret_near(bytes, token.span.end));
            found.push(token);
            found.extend(secret.flatten());
        }
        _ => {}
    }
}

impl Shape {
    fn at(&self, bytes: &[u8], at: usize) -> Option<Found> {
        let starts = |prefix: &&str| bytes[at..].starts_with(prefix.as_bytes());
        let prefix = self.prefixes.split(' ').find(starts)?;
        let mut body = run(bytes, at + prefix.len(), |byte| self.alphabet.has(byte));
        if bytes[body.end - 1] == b'.' && !body.is_empty() {
            body.end -= 1;
        }
        let fits = match self.alphabet {
            Capitals => body.len() == self.length,
            _ => body.len() >= self.length,
        };
        let is_real = fits && looks_generated(&bytes[body.clone()]);
        (body.len() >= REDACTED_FROM)
            .then_some(Found { span: at..body.end, real: is_real.then_some(self.kind) })
    }
}

impl Alphabet {
    fn has(self, byte: u8) -> bool {
        match self {
            Capitals => byte.is_ascii_uppercase() || byte.is_ascii_digit(),
            Letters => byte.is_ascii_alphanumeric(),
            Url => Letters.has(byte) || byte == b'-' || byte == b'_',
            Dotted => Url.has(byte) || byte == b'.',
            Path => Letters.has(byte) || byte == b'/',
        }
    }
}

pub fn is_base64(byte: u8) -> bool {
    Path.has(byte) || byte == b'+'
}

pub fn has_aws_secret_shape(value: &[u8]) -> bool {
    value.len() == 40
        && value.iter().all(|&byte| is_base64(byte))
        && value.iter().any(u8::is_ascii_uppercase)
}

/// The secret half has no prefix, but follows its id in downloads and argument lists.
fn aws_secret_near(bytes: &[u8], id_end: usize) -> Option<Found> {
    let gap = run(bytes, id_end, |byte| b" \t\r\n,:\"'".contains(&byte));
    let near = &bytes[..bytes.len().min(gap.end + 41)];
    let span = run(near, gap.end, is_base64);
    let secret = &bytes[span.clone()];
    has_aws_secret_shape(secret)
        .then(|| Found { span, real: looks_generated(secret).then_some(AWS_SECRET) })
}

/// Never counted as real: most that are written to files are expired or public.
fn json_web_token(bytes: &[u8], at: usize) -> Option<Found> {
    const LONGEST_HEADER: usize = 1024;
    let near = &bytes[..bytes.len().min(at + LONGEST_HEADER)];
    let header = run(near, at, |byte| Url.has(byte));
    (header.len() >= 10 && bytes.get(header.end) == Some(&b'.'))
        .then(|| Found { span: run(bytes, at, |byte| Dotted.has(byte)), real: None })
}
