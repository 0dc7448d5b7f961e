//! Reads the `apply_patch` format, which Codex sends both as a tool and through the shell.

use std::path::PathBuf;

use crate::{FileChange, Replacement};

/// Every file that the patch adds, changes, moves or deletes, in order.
///
/// Reads more than `apply_patch` accepts (no envelope, stray lines, padded headers), since a
/// header that it honours and we skip would be a change that nobody judged.
pub fn parse(patch: &str) -> Vec<FileChange> {
    let mut changes = Vec::new();
    let mut moved_to = None;
    for line in patch.lines() {
        let header = |name: &str| Some(PathBuf::from(line.trim().strip_prefix(name)?.trim()));
        let next = if let Some(path) = header("*** Add File:") {
            FileChange::Write { path, content: String::new() }
        } else if let Some(path) = header("*** Update File:") {
            FileChange::Edit { path, replacements: vec![Replacement::default()] }
        } else if let Some(path) = header("*** Delete File:") {
            FileChange::Delete { path }
        } else {
            match (header("*** Move to:"), changes.last_mut()) {
                // Only the first counts, and a line of context may look like another.
                (Some(to), _) if moved_to.is_none() => moved_to = Some(to),
                (_, Some(change)) => add_line(change, line),
                (_, None) => {}
            }
            continue;
        };
        finish_move(&mut changes, moved_to.take());
        changes.push(next);
    }
    finish_move(&mut changes, moved_to);
    changes
}

fn add_line(change: &mut FileChange, line: &str) {
    let push = |text: &mut String, line: &str| text.extend([line, "\n"]);
    match change {
        FileChange::Write { content, .. } => {
            if let Some(added) = line.strip_prefix('+') {
                push(content, added);
            }
        }
        FileChange::Edit { replacements, .. } => {
            let Some(hunk) = replacements.last_mut() else { return };
            match line.split_at_checked(1) {
                Some(("+", added)) => push(&mut hunk.new, added),
                Some(("-", removed)) => push(&mut hunk.old, removed),
                Some((" ", context)) => {
                    push(&mut hunk.old, context);
                    push(&mut hunk.new, context);
                }
                Some(("@", _)) if *hunk != Replacement::default() => {
                    replacements.push(Replacement::default());
                }
                _ => {}
            }
        }
        FileChange::Move { .. } | FileChange::Delete { .. } => {}
    }
}

fn finish_move(changes: &mut Vec<FileChange>, to: Option<PathBuf>) {
    if let (Some(FileChange::Edit { path, .. }), Some(to)) = (changes.last(), to) {
        changes.push(FileChange::Move { from: path.clone(), to });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yields_every_file() {
        let patch = "*** Begin Patch\r\n*** Add File: new file.txt\r\n+a\r\n+*** Delete File: data\n\
            *** Update File: old\n*** Move to: new\n@@ fn a\n keep\n-x\n+y\n@@\n+z\n\
            \t*** Delete File: /gone \n*** End Patch";
        let hunk = |old: &str, new: &str| Replacement { old: old.into(), new: new.into() };
        assert_eq!(
            parse(patch),
            [
                FileChange::Write {
                    path: "new file.txt".into(),
                    content: "a\n*** Delete File: data\n".into()
                },
                FileChange::Edit {
                    path: "old".into(),
                    replacements: vec![hunk("keep\nx\n", "keep\ny\n"), hunk("", "z\n")]
                },
                FileChange::Move { from: "old".into(), to: "new".into() },
                FileChange::Delete { path: "/gone".into() },
            ]
        );
    }

    #[test]
    fn context_does_not_replace_a_move() {
        let changes = parse("*** Update File: a\n*** Move to: b\n *** Move to: c\n");
        assert_eq!(changes.last(), Some(&FileChange::Move { from: "a".into(), to: "b".into() }));
    }
}
