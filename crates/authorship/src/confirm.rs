//! Compares a note with the disk, and records what its call changed.

use std::{io, mem};

use interlinked_checkpoint::TreePath;
use jiff::Timestamp;

use crate::forecast::Gist;
use crate::heritage::Heritage;
use crate::journal::{Change, Entry};
use crate::note::{Note, Noted, covers};
use crate::others::Author;
use crate::record::Record;
use crate::state::{Budget, look};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Ran,
    /// A command that fails may still have changed files.
    Failed,
    /// The call may be running, over, or refused.
    Unreported,
}

/// Returns whether anything had changed. `others` are the other open calls.
pub fn confirm(
    record: &Record,
    note: &mut Note,
    ending: Ending,
    others: &mut [Note],
) -> io::Result<bool> {
    if ending == Ending::Unreported && note.is_asked {
        return Ok(false);
    }
    let skipped = if ending == Ending::Unreported { Vec::new() } else { add_new(record, note) };
    let changed = |file| change(record, note, file, ending, others);
    let (mut changes, spelled_out): (Vec<_>, Vec<_>) =
        note.files.iter().filter_map(changed).unzip();
    if changes.is_empty() && skipped.is_empty() {
        return Ok(false);
    }
    if note.sources.has_move {
        find_moves(&mut changes);
    }

    let author = Author { session: note.session.clone(), subagent: note.subagent.clone() };
    // A file may take its lineage from one whose own is about to end, so all are found first.
    let heritage = Heritage::new(record, note, &changes);
    let lineages: Vec<_> = changes.iter().map(|change| heritage.lineage(change)).collect();
    for (change, is_spelled_out) in changes.iter().zip(spelled_out) {
        let is_seen = change.is_sure && heritage.is_seen(change, is_spelled_out);
        if let Some(after) = change.after.as_ref().filter(|_| is_seen) {
            record.mark_seen(&note.session, &change.name, &after.digest);
        }
        if let Some(after) = change.after.as_ref().filter(|_| change.is_sure) {
            record.mark_glimpsed(&author, &change.name, &after.digest);
        }
    }
    for (change, lineage) in changes.iter().zip(lineages) {
        record.claim(&author, &change.name, change.after.clone().zip(lineage));
        let open = others.iter_mut().chain([&mut *note]);
        for open in open.filter(|open| covers(&open.roots, &change.name)) {
            let is_rival = open.session != author.session;
            let file = open.entry(&change.name);
            (file.before, file.expected) = (change.after.clone(), None);
            file.is_contested |= is_rival;
        }
    }
    record.list_confirmed(note, &changes);
    if !note.is_literal || ending != Ending::Ran {
        record.announce(note, &changes);
    }
    let Author { session, subagent } = author;
    record.append(&Entry {
        session,
        subagent,
        at: Timestamp::now(),
        changes,
        skipped,
        ..Entry::default()
    })?;
    Ok(true)
}

/// Closes a note whose call will never report an end. An undo names what stays unexplained.
pub fn give_up(record: &Record, mut note: Note, others: &mut [Note]) -> io::Result<()> {
    if note.is_asked {
        return Ok(());
    }
    confirm(record, &mut note, Ending::Unreported, others)?;
    let is_changed = |file: &Noted| look(&record.path(&file.name)).state != file.before;
    let unconfirmed: Vec<_> = note.files.into_iter().filter(is_changed).map(|it| it.name).collect();
    if !unconfirmed.is_empty() {
        record.append(&Entry { session: note.session, unconfirmed, ..Entry::default() })?;
    }
    Ok(())
}

/// Adds the files that have appeared below the roots, and returns the folders that are too large.
fn add_new(record: &Record, note: &mut Note) -> Vec<TreePath> {
    let (mut skipped, mut budget) = (mem::take(&mut note.skipped), Budget::new());
    for root in note.roots.clone() {
        match budget.list(&record.path(&root)) {
            Some(files) => {
                files
                    .iter()
                    .filter_map(|file| record.name(file))
                    .for_each(|name| _ = note.entry(&name));
            }
            None => skipped.push(root),
        }
    }
    skipped
}

/// What the call did to one file, and whether the call spelled out all that the file now holds.
fn change(
    record: &Record,
    note: &Note,
    file: &Noted,
    ending: Ending,
    others: &[Note],
) -> Option<(Change, bool)> {
    if ending == Ending::Unreported && file.expected.is_none() {
        return None;
    }
    let now = look(&record.path(&file.name));
    let is_expected = file.expected.as_ref().is_some_and(|gist| gist.describes(&now));
    let is_changed = now.state != file.before || file.is_contested;
    if !is_changed || ending == Ending::Unreported && !is_expected {
        return None;
    }
    // A call that the person was asked about counts only once it has ended, as contested.
    let is_rival =
        |other: &Note| other.session != note.session && !other.is_asked && other.covers(&file.name);
    let is_surprise = note.is_literal && (file.expected.is_some() || ending == Ending::Failed);
    let is_sure = is_expected || !(is_surprise || file.is_contested || others.iter().any(is_rival));
    record.keep(&file.name, &now);
    let (name, before) = (file.name.clone(), file.before.clone());
    let is_spelled_out = is_expected && matches!(file.expected, Some(Gist::Written(_)));
    Some((Change { name, before, after: now.state, moved_from: None, is_sure }, is_spelled_out))
}

/// Pairs each file that vanished with one that has its content now, or with the only one that
/// appeared.
fn find_moves(changes: &mut [Change]) {
    let all = |is_chosen: fn(&Change) -> bool| -> Vec<usize> {
        (0..changes.len()).filter(|&at| changes[at].is_sure && is_chosen(&changes[at])).collect()
    };
    let (gone, mut arrived) = (all(|it| it.after.is_none()), all(|it| it.after.is_some()));
    let is_only_pair =
        matches!((&gone[..], &arrived[..]), ([_], &[to]) if changes[to].before.is_none());
    for from in gone {
        let (old, name) = (&changes[from].before, &changes[from].name);
        let same =
            (0..arrived.len()).filter(|&at| is_only_pair || changes[arrived[at]].after == *old);
        // Of equal files, the one whose path ends most alike.
        let likeness = |&at: &usize| {
            let ends = changes[arrived[at]].name.iter().rev().zip(name.iter().rev());
            ends.take_while(|(a, b)| a == b).count()
        };
        if let Some(at) = same.max_by_key(likeness) {
            changes[arrived.swap_remove(at)].moved_from = Some(name.clone());
        }
    }
}
