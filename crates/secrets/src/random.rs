//! Tells what a generator made from what a person typed in its place.

const PLACEHOLDER_WORDS: &str = "changeme dummy example fake here insert passw placeholder \
    redacted replace sample secret test xxxx your";
/// Enough to tell by, and few enough to compare each part with all before it.
const SAMPLE: usize = 128;

pub fn looks_generated(value: &[u8]) -> bool {
    let sample = value[..value.len().min(SAMPLE)].to_ascii_lowercase();
    let says = |word: &str| memchr::memmem::find(&sample, word.as_bytes()).is_some();
    let separators = sample.iter().filter(|byte| b"-_.".contains(byte)).count();
    separators * 5 < sample.len() && !PLACEHOLDER_WORDS.split(' ').any(says) && is_irregular(value)
}

/// Whether much of `value` is neither a repetition nor a count such as `abcd` or `a1b2c3`.
pub fn is_irregular(value: &[u8]) -> bool {
    let sample = value[..value.len().min(SAMPLE)].to_ascii_lowercase();
    let step =
        |at: usize, back: usize| Some(sample[at].wrapping_sub(sample[at.checked_sub(back)?]));
    let follows = |at: usize| {
        matches!(step(at, 1), Some(0 | 1 | u8::MAX))
            || matches!((step(at, 2), step(at, 3)), (Some(1), _) | (_, Some(1)))
            || at > 2 && sample[..at].windows(3).any(|seen| seen == &sample[at - 2..=at])
    };
    let surprises = (0..sample.len()).filter(|&at| !follows(at)).count();
    surprises >= 20 || surprises * 2 >= sample.len()
}
