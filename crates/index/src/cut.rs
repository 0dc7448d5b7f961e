//! Reads text into blocks, on one thread, while SQLite takes them on another.

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::mpsc::SyncSender;

use interlinked_reader::lines::Chunk;
use interlinked_reader::{Budget, Form, Problem, Span};

use crate::block::{Block, Draft};
use crate::layout::Layout;

/// Breaks if the budget ran out, or nobody takes blocks any more.
pub fn cut(
    layout: &Layout,
    spans: &[Span],
    budget: &mut Budget,
    blocks: SyncSender<Block>,
) -> (ControlFlow<()>, Vec<Problem>) {
    let mut problems = Vec::new();
    let flow = spans.iter().try_for_each(|span| {
        let start = layout.start_of(span.part);
        let draft = Draft::at(start + span.range.start);
        let mut cutter = Cutter { layout, span, budget, blocks: &blocks, draft };
        let flow = cutter.read().unwrap_or_else(|error| {
            problems.push(Problem::of_file(&layout.stream.parts[span.part].path, error));
            Continue(())
        });
        cutter.send()?;
        flow
    });
    (flow, problems)
}

struct Cutter<'a> {
    layout: &'a Layout<'a>,
    span: &'a Span,
    budget: &'a mut Budget,
    blocks: &'a SyncSender<Block>,
    draft: Draft,
}

impl Cutter<'_> {
    fn read(&mut self) -> io::Result<ControlFlow<()>> {
        let Self { layout, span, .. } = *self;
        let part = &layout.stream.parts[span.part];
        let is_live = part.form == Form::Live;
        part.read_chunks(span.member, span.range.clone(), |offset, chunk| match chunk {
            Chunk::Lines(text) => {
                // The rest of a live file's last line may be on its way.
                let lines = text.split_inclusive(|&byte| byte == b'\n');
                let mut whole = lines.filter(|line| !is_live || line.ends_with(b"\n"));
                whole.try_for_each(|line| self.add(line.len() as u64, |draft| draft.add(line)))
            }
            Chunk::TooLong(bytes) => {
                let start = layout.start_of(span.part) + offset;
                let crc = layout.crc(start..start + bytes).unwrap_or_default();
                self.add(bytes, |draft| draft.add_unread(bytes, crc))
            }
        })
    }

    fn add(&mut self, bytes: u64, add: impl FnOnce(&mut Draft)) -> ControlFlow<()> {
        if self.budget.bytes == 0 || self.budget.records == 0 {
            return Break(());
        }
        self.budget.bytes = self.budget.bytes.saturating_sub(bytes);
        self.budget.records -= 1;
        add(&mut self.draft);
        if self.draft.is_full() { self.send() } else { Continue(()) }
    }

    fn send(&mut self) -> ControlFlow<()> {
        match self.draft.cut().map(|block| self.blocks.send(block)) {
            Some(Err(_)) => Break(()),
            _ => Continue(()),
        }
    }
}
