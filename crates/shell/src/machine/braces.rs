//! Brace expansion, on text in which quoted characters and expansions are already masked.

use crate::holes::STAR;

/// Past this many results a group stands for anything, which matches no less.
const MAX_RESULTS: usize = 1024;
const MAX_SEQUENCE: i64 = 64;
const MAX_GROUPS: usize = 64;

/// One piece of a word: an unquoted character, or the index of a part that braces do not see into.
#[derive(Clone, Copy, PartialEq)]
pub enum Piece {
    Char(char),
    Part(usize),
}

impl Piece {
    pub fn as_char(&self) -> Option<char> {
        if let Self::Char(c) = self { Some(*c) } else { None }
    }
}

/// The words that `word` stands for, and the work that it took. `None` when there are too many to
/// follow.
pub fn expand(word: Vec<Piece>, fuel: usize) -> Option<(Vec<Vec<Piece>>, usize)> {
    let budget = (word.len() * MAX_GROUPS).max(1 << 16).min(fuel);
    let (mut done, mut pending, mut work) = (Vec::new(), vec![word], 0);
    while let Some(word) = pending.pop() {
        let Some((open, close, choices)) = first_group(&word) else {
            done.push(word);
            continue;
        };
        work += word.len() * choices.len();
        if work > budget || done.len() > MAX_RESULTS {
            return None;
        }
        let choices = choices.iter().rev();
        pending.extend(choices.map(|choice| [&word[..open], choice, &word[close + 1..]].concat()));
    }
    Some((done, work))
}

/// The leftmost group that has choices, from its `{` to its `}`.
fn first_group(word: &[Piece]) -> Option<(usize, usize, Vec<Vec<Piece>>)> {
    let mut open: Vec<(usize, Vec<usize>)> = Vec::new();
    let mut first: Option<(usize, usize, Vec<usize>)> = None;
    for (at, piece) in word.iter().enumerate() {
        match piece {
            Piece::Char('{') => open.push((at, Vec::new())),
            Piece::Char(',') => open.last_mut().into_iter().for_each(|(_, commas)| commas.push(at)),
            Piece::Char('}') => {
                let Some((start, commas)) = open.pop() else { continue };
                let is_group = !commas.is_empty() || sequence(&word[start + 1..at]).is_some();
                if is_group && first.as_ref().is_none_or(|(earliest, ..)| start < *earliest) {
                    first = Some((start, at, commas));
                }
            }
            _ => {}
        }
    }
    let (start, end, commas) = first?;
    if commas.is_empty() {
        return Some((start, end, sequence(&word[start + 1..end])?));
    }
    let edges = [&[start], commas.as_slice(), &[end]].concat();
    Some((start, end, edges.windows(2).map(|edge| word[edge[0] + 1..edge[1]].to_vec()).collect()))
}

/// `1..5` or `a..e`. A long, padded or stepped one stands for anything.
fn sequence(inside: &[Piece]) -> Option<Vec<Vec<Piece>>> {
    let text: String = inside.iter().take(40).map(Piece::as_char).collect::<Option<_>>()?;
    let (from, rest) = text.split_once("..")?;
    let to = rest.split("..").next()?;
    let letter = |text: &str| text.parse::<char>().ok().filter(char::is_ascii_alphabetic);
    let items: Vec<String> = match (from.parse::<i32>(), to.parse::<i32>()) {
        (Ok(first), Ok(last)) => {
            let is_plain = to == rest && first.to_string() == from && first <= last;
            match is_plain && i64::from(last) - i64::from(first) < MAX_SEQUENCE {
                true => (first..=last).map(|n| n.to_string()).collect(),
                false => vec![STAR.into()],
            }
        }
        _ => (letter(from)?.min(letter(to)?)..=letter(from)?.max(letter(to)?))
            .map(Into::into)
            .collect(),
    };
    Some(items.iter().map(|item| item.chars().map(Piece::Char).collect()).collect())
}
