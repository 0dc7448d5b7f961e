//! BERT's uncased WordPiece, as the `tokenizers` library has it, except that `[SEP]` and the like
//! are plain text when they occur in a text.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::Error;

/// A longer word is unknown.
const MAX_WORD_CHARS: usize = 100;

pub(crate) struct Tokenizer {
    /// The pieces that start a word, and those that continue one.
    pieces: [HashMap<Box<str>, usize>; 2],
    start: usize,
    end: usize,
    unknown: usize,
}

impl Tokenizer {
    pub fn new(vocabulary: &str) -> Result<Self, Error> {
        let (mut first, mut later) = (HashMap::new(), HashMap::new());
        for (id, piece) in vocabulary.lines().enumerate() {
            match piece.strip_prefix("##") {
                Some(rest) => later.insert(rest.into(), id),
                None => first.insert(piece.into(), id),
            };
        }
        let id = |name| first.get(name).copied().ok_or(Error::Vocabulary(name));
        let (start, end, unknown) = (id("[CLS]")?, id("[SEP]")?, id("[UNK]")?);
        Ok(Self { pieces: [first, later], start, end, unknown })
    }

    /// At most `limit` ids, with those that mark the start and the end.
    pub fn ids(&self, text: &str, limit: usize) -> Vec<usize> {
        let text = spaced(text);
        let words = text.split_whitespace();
        let ids = words.flat_map(|word| self.split(word).unwrap_or_else(|| vec![self.unknown]));
        [self.start].into_iter().chain(ids).take(limit - 1).chain([self.end]).collect()
    }

    /// Takes the longest piece each time.
    fn split(&self, mut word: &str) -> Option<Vec<usize>> {
        if word.chars().count() > MAX_WORD_CHARS {
            return None;
        }
        let mut ids = Vec::new();
        while !word.is_empty() {
            let pieces = &self.pieces[usize::from(!ids.is_empty())];
            let mut splits = (1..=word.len()).rev().filter_map(|at| word.split_at_checked(at));
            let (&id, rest) = splits.find_map(|(piece, rest)| Some((pieces.get(piece)?, rest)))?;
            ids.push(id);
            word = rest;
        }
        Some(ids)
    }
}

/// In lower case and without accents, with spaces around each character that is a word by itself.
fn spaced(text: &str) -> String {
    let is_noise = |c: char| {
        use GeneralCategory::{Control, Format, PrivateUse};
        let is_unseen = matches!(c.general_category(), Control | Format | PrivateUse);
        is_unseen && !matches!(c, '\t' | '\n' | '\r') || c == char::REPLACEMENT_CHARACTER
    };
    let bare = text.chars().filter(|&c| !is_noise(c)).nfd();
    let bare = bare.filter(|c| c.general_category() != GeneralCategory::NonspacingMark);
    let mut spaced = String::with_capacity(text.len());
    for c in bare.flat_map(char::to_lowercase) {
        if stands_alone(c) { spaced.extend([' ', c, ' ']) } else { spaced.push(c) }
    }
    spaced
}

fn stands_alone(c: char) -> bool {
    let is_ideograph = matches!(
        u32::from(c),
        0x3400..=0x4dbf | 0x4e00..=0x9fff | 0xf900..=0xfaff | 0x20000..=0x2a6df
            | 0x2a700..=0x2b81f | 0x2b920..=0x2ceaf | 0x2f800..=0x2fa1f
    );
    is_ideograph
        || c.is_ascii_punctuation()
        || c.general_category_group() == GeneralCategoryGroup::Punctuation
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_as_bert_does() {
        let pieces: Vec<_> = "[UNK] [CLS] [SEP] cafe un una ##ble ##b _ 日 本".split(' ').collect();
        let tokenizer = Tokenizer::new(&pieces.join("\n")).unwrap();
        let check = |text: &str, limit, expected: &str| {
            let found: Vec<_> = tokenizer.ids(text, limit).iter().map(|&id| pieces[id]).collect();
            assert_eq!(found.join(" "), format!("[CLS] {expected}[SEP]"));
        };
        check("", 9, "");
        check("CAF\u{200b}É_unable", 9, "cafe _ una ##ble ");
        check("日本\tunx", 9, "日 本 [UNK] ");
        check("un un un", 4, "un un ");
        check(&format!("un{}", "b".repeat(99)), 9, "[UNK] ");
    }
}
