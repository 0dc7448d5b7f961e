//! Programs that delete, empty or make files.

use interlinked_model::{Effect, Extent, FileChange, patch};

use super::{Call, transfers};
use crate::holes;
use crate::machine::Shell;
use crate::options::Syntax;

pub fn remove(shell: &mut Shell, call: &Call) {
    let known = match call.name {
        "shred" => "-n= -s= --iterations= --size= --random-source=",
        _ => "--recursive --dry-run",
    };
    let options = call.options(Syntax::Gnu(known));
    let is_node = matches!(call.name, "rimraf" | "del-cli" | "del");
    let recursive = is_node || call.name.starts_with("trash") || options.has("-r -R --recursive");
    if is_node && options.has("-d --dry-run") {
        return;
    }
    let removes_too = options.has("-u --remove");
    for operand in options.operands {
        // The Node programs expand wildcards themselves.
        let operand = if is_node { holes::live(operand) } else { operand.to_owned() };
        if call.name == "shred" {
            shell.write(&operand, Extent::Whole, "");
        }
        if call.name != "shred" || removes_too {
            shell.delete(&operand, recursive);
        }
    }
}

pub fn create(shell: &mut Shell, call: &Call) {
    let options =
        call.options(Syntax::Gnu("-s= -r= -d= -t= -m= --size= --reference= --date= --mode="));
    let grows = options.value("-s --size").is_some_and(|size| size.starts_with(['+', '>', '%']));
    for operand in options.operands {
        match call.name {
            "mkdir" => shell.may_make(operand),
            "truncate" if !grows => shell.write(operand, Extent::Whole, ""),
            _ => shell.write(operand, Extent::Part, ""),
        }
    }
}

/// The new file gets a name that nothing has, in the folder that it would be in.
pub fn mktemp(shell: &mut Shell, call: &Call) -> String {
    let options = call.options(Syntax::Gnu("-p= --tmpdir=? --suffix="));
    let template = options.operands.first().filter(|_| !options.has("-t --tmpdir"));
    let dir = match (options.value("-p --tmpdir"), template) {
        (Some(dir), _) => dir,
        (None, Some(template)) => template.rsplit_once('/').map_or(".", |(dir, _)| dir),
        (None, None) => "/tmp",
    };
    shell.new_temp_path(dir) + "\n"
}

pub fn tee(shell: &mut Shell, call: &Call) -> String {
    let options = call.options(Syntax::Gnu("--append"));
    for file in &options.operands {
        let is_edit = call.name == "sponge" && shell.derives_from(call.stdin, file);
        let extent =
            if is_edit || options.has("-a --append") { Extent::Part } else { Extent::Whole };
        shell.write(file, extent, call.stdin);
    }
    if call.name == "tee" { call.stdin.into() } else { String::new() }
}

pub fn dd(shell: &mut Shell, call: &Call) -> String {
    let operand = |name: &str| call.args.iter().rev().find_map(|arg| arg.strip_prefix(name));
    let data = call.input(shell, operand("if=").as_slice());
    let Some(file) = operand("of=") else { return data };
    let appends = operand("oflag=").is_some_and(|flags| flags.contains("append"));
    shell.write(file, if appends { Extent::Part } else { Extent::Whole }, &data);
    String::new()
}

pub fn change_modes(shell: &mut Shell, call: &Call) {
    let options = call.options(Syntax::Gnu("--recursive --reference= --from="));
    // A mode such as `-x` looks like an option, and then no operand is the mode.
    let has_mode = !options.has("--reference") && !options.has("-r -w -x");
    for operand in options.operands.iter().skip(usize::from(has_mode)) {
        let recursive = options.has("-R --recursive");
        shell.affect(operand, |target| Effect::ChangeModes { target, recursive });
    }
}

pub fn apply_patch(shell: &mut Shell, call: &Call) {
    for change in patch::parse(call.args.first().unwrap_or(&call.stdin)) {
        let paths: Vec<String> =
            change.paths().iter().map(|path| path.to_string_lossy().into()).collect();
        match change {
            FileChange::Write { content, .. } => shell.write(&paths[0], Extent::Whole, &content),
            FileChange::Edit { replacements, .. } => {
                for target in shell.targets(&paths[0]) {
                    if shell.spend(replacements.iter().map(|it| it.old.len() + it.new.len()).sum())
                    {
                        let text = replacements.clone();
                        shell.emit(Effect::Write { target, extent: Extent::Part, text });
                    }
                }
            }
            FileChange::Move { .. } => transfers::rename(shell, &paths[0], &paths[1]),
            FileChange::Delete { .. } => shell.delete(&paths[0], false),
        }
    }
}
