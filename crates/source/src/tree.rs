//! A syntax tree laid out flat, each node before its descendants.
//!
//! tree-sitter finds a node's parent by walking down from the root. Here a parent is an index and
//! a subtree is a range, so no walk needs recursion or a cursor.

use std::collections::HashSet;
use std::ops::Range;
use std::{fmt, iter};

use crate::language::{Kind, Language, Role};

const MAX_BYTES: usize = 4 << 20;
/// Some checks look at a node's ancestors, so their work is the file's size times this.
const MAX_DEPTH: usize = 2000;

/// tree-sitter-python 0.25 overruns a buffer at some hundreds of levels. Python allows 100.
const MAX_INDENTATIONS: usize = 250;

/// Why a file was not read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Size,
    Depth,
}

#[derive(Debug, Default)]
pub(crate) struct Tree {
    text: String,
    slots: Vec<Slot>,
}

#[derive(Debug)]
struct Slot {
    kind: &'static Kind,
    field: &'static str,
    bytes: Range<u32>,
    lines: Range<u32>,
    parent: Option<u32>,
    previous: Option<u32>,
    /// The first node that is not a descendant.
    after: u32,
    is_missing: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    tree: &'a Tree,
    index: u32,
}

impl Tree {
    pub fn parse(language: Language, text: &str) -> Result<Self, Limit> {
        if text.len() > MAX_BYTES {
            return Err(Limit::Size);
        }
        if language == Language::Python && indentations(text) > MAX_INDENTATIONS {
            return Err(Limit::Depth);
        }
        // Lines end in a lone CR, as Python still allows.
        let text = if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") };
        let grammar = language.grammar();
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&grammar.parser).expect("the grammars are built with the parser");
        let parsed = parser.parse(&text, None).expect("nothing cancels the parser");

        let mut slots = Vec::<Slot>::with_capacity(parsed.root_node().descendant_count());
        let mut cursor = parsed.walk();
        let (mut open, mut previous) = (Vec::new(), None);
        loop {
            let node = cursor.node();
            slots.push(Slot {
                kind: grammar.kind(node.kind_id()),
                field: grammar.field(cursor.field_id().map_or(0, u16::from)),
                bytes: node.start_byte() as u32..node.end_byte() as u32,
                lines: node.start_position().row as u32 + 1..node.end_position().row as u32 + 1,
                parent: open.last().copied(),
                previous: previous.take(),
                after: 0,
                is_missing: node.is_missing(),
            });
            open.push(slots.len() as u32 - 1);
            if open.len() > MAX_DEPTH {
                return Err(Limit::Depth);
            }
            if cursor.goto_first_child() {
                continue;
            }
            while let Some(closed) = open.pop() {
                slots[closed as usize].after = slots.len() as u32;
                if cursor.goto_next_sibling() {
                    previous = Some(closed);
                    break;
                }
                if !cursor.goto_parent() {
                    return Ok(Self { text, slots });
                }
            }
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.slots.len() as u32).map(|index| Node { tree: self, index })
    }
}

/// How many different indentations there are, which no nesting of blocks can exceed.
fn indentations(text: &str) -> usize {
    let lines = text.split(['\n', '\r']);
    lines.map(|line| &line[..line.len() - line.trim_start().len()]).collect::<HashSet<_>>().len()
}

impl<'a> Node<'a> {
    pub fn kind(self) -> &'static str {
        &self.slot().kind.name
    }

    pub fn role(self) -> Role {
        self.slot().kind.role
    }

    /// What the node is to its parent, such as `body`; or nothing.
    pub fn field(self) -> &'static str {
        self.slot().field
    }

    pub fn is_named(self) -> bool {
        self.slot().kind.is_named
    }

    pub fn is_comment(self) -> bool {
        self.role() == Role::Comment
    }

    pub fn is_leaf(self) -> bool {
        self.slot().after == self.index + 1
    }

    /// The parser supplied it, to get past an error.
    pub fn is_missing(self) -> bool {
        self.slot().is_missing
    }

    pub fn is_error(self) -> bool {
        self.is_missing() || self.kind() == "ERROR"
    }

    pub fn contains(self, other: Self) -> bool {
        (self.index..self.slot().after).contains(&other.index)
    }

    pub fn bytes(self) -> Range<usize> {
        self.slot().bytes.start as usize..self.slot().bytes.end as usize
    }

    pub fn text(self) -> &'a str {
        self.tree.text.get(self.bytes()).unwrap_or_default()
    }

    pub fn line(self) -> u32 {
        self.slot().lines.start
    }

    pub fn end_line(self) -> u32 {
        self.slot().lines.end
    }

    /// In characters, from 1.
    pub fn column(self) -> u32 {
        let before = self.tree.text.get(..self.bytes().start).unwrap_or_default();
        let line = before.rsplit('\n').next().unwrap_or_default();
        line.trim_start_matches('\u{feff}').chars().count() as u32 + 1
    }

    pub fn parent(self) -> Option<Self> {
        self.slot().parent.map(|index| self.at(index))
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        iter::successors(self.parent(), |node| node.parent())
    }

    /// The siblings before it, nearest first.
    pub fn earlier(self) -> impl Iterator<Item = Self> {
        let previous = |node: &Self| node.slot().previous.map(|index| node.at(index));
        iter::successors(previous(&self), previous)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let child = move |index| (index < self.slot().after).then(|| self.at(index));
        iter::successors(child(self.index + 1), move |node| child(node.slot().after))
    }

    /// The children that are not keywords, punctuation or comments.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is_named() && !child.is_comment())
    }

    pub fn get(self, field: &str) -> Option<Self> {
        self.children().find(|child| child.field() == field)
    }

    /// The text of a field, or nothing.
    pub fn text_of(self, field: &str) -> &'a str {
        self.get(field).map_or("", Self::text)
    }

    /// The node itself and all below it.
    pub fn walk(self) -> impl Iterator<Item = Self> {
        self.walk_into(|_| true)
    }

    /// As [`walk`](Self::walk), but below only those descendants that `enters` accepts.
    pub fn walk_into(self, enters: impl Fn(Self) -> bool) -> impl Iterator<Item = Self> {
        iter::successors(Some(self), move |&node| {
            let is_entered = node == self || enters(node);
            let next = if is_entered { node.index + 1 } else { node.slot().after };
            (next < self.slot().after).then(|| self.at(next))
        })
    }

    /// All that starts before the node, nearest first.
    pub fn preceding(self) -> impl Iterator<Item = Self> {
        (0..self.index).rev().map(move |index| self.at(index))
    }

    /// All that follows the node in the file.
    pub fn rest(self) -> impl Iterator<Item = Self> {
        (self.slot().after..self.tree.slots.len() as u32).map(move |index| self.at(index))
    }

    fn at(self, index: u32) -> Self {
        Self { tree: self.tree, index }
    }

    fn slot(self) -> &'a Slot {
        &self.tree.slots[self.index as usize]
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size => write!(f, "it is larger than {} MiB", MAX_BYTES >> 20),
            Self::Depth => f.write_str("it is nested too deeply"),
        }
    }
}
