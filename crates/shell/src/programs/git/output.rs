//! What git's reading commands print, where that matters later.

use std::path::Path;

use interlinked_model::Target;
use interlinked_model::text::is_listed;

use crate::holes::{self, Origin};
use crate::machine::Shell;
use crate::options::{Options, Syntax};
use crate::programs::Call;

pub fn of(shell: &mut Shell, call: &Call, name: &str, args: &[&str]) -> String {
    let options = Options::parse(args, Syntax::Gnu(""));
    let is_summary = options.has("--stat --name-only --name-status --quiet -s -e -t -l -c -q");
    match name {
        "rev-parse" if args == ["--show-toplevel"] => top_level(shell).map(|top| top + "\n"),
        "diff" | "grep" if options.has("--no-index") && !is_summary => {
            Some(call.input(shell, &options.operands))
        }
        "diff" | "ls-files" | "status" if name != "diff" || options.has("--name-only") => {
            let names = Target::unknown(format!("$({})", shell.quote(&call.words())));
            Some(call.output(shell, Origin::Names(names)))
        }
        "branch" | "for-each-ref" if options.has("--merged") && !options.has("--no-merged") => {
            let is_mainline = |name: &&str| {
                is_listed(
                    "main master HEAD develop heads",
                    name.trim_matches('/').rsplit('/').next().unwrap_or(name),
                )
            };
            let mut others = options.operands.iter().copied().chain(options.values("--merged"));
            others.all(|name| is_mainline(&name)).then(|| call.output(shell, Origin::Merged))
        }
        "archive" => Some(call.output(shell, Origin::Committed)),
        "diff" if !is_summary => Some(call.output(shell, Origin::Patch)),
        "show" | "cat-file" if !is_summary => {
            let files: Vec<_> = options
                .operands
                .iter()
                .filter_map(|object| Some(object.split_once(':')?.1))
                .collect();
            let stored =
                |file: &&str| Target::Remote { path: holes::plain(file), place: "git".into() };
            Some(
                files
                    .iter()
                    .map(|file| call.output(shell, Origin::Contents(stored(file))))
                    .collect(),
            )
        }
        _ => None,
    }
    .filter(|output| !output.is_empty())
    .unwrap_or_else(|| call.unknown_output(shell))
}

fn top_level(shell: &mut Shell) -> Option<String> {
    let dir =
        Some(shell.variable("PWD")).filter(|dir| holes::is_known(dir) && dir.starts_with('/'))?;
    let top = Path::new(&dir).ancestors().find(|dir| shell.around.exists(&dir.join(".git")))?;
    Some(top.to_string_lossy().into())
}
