//! What each program does with its arguments.
//!
//! Most programs are rows of data: `wrappers` run another command, `filters` print what they read,
//! and `catalog` lists the forms of a tool that do harm. The rest have a function in [`PROGRAMS`].
//! A program that is in none of these has no effect that we know of.

mod archives;
mod builtins;
mod catalog;
mod containers;
pub mod databases;
mod encoders;
mod files;
mod filters;
mod find;
mod git;
mod interpreters;
mod masks;
mod network;
mod printing;
mod processes;
mod regex;
pub mod sql;
mod system;
pub mod transfers;
pub mod windows;
mod wrappers;
mod xargs;

use interlinked_model::text::is_listed;
use interlinked_model::{Effect, Hazard};

use crate::holes::{self, Origin};
use crate::machine::Shell;
use crate::options::{Options, Syntax};

/// One run of a program.
pub struct Call<'a> {
    /// Without its folder or version.
    pub name: &'a str,
    pub args: &'a [&'a str],
    pub stdin: &'a str,
}

enum Program {
    /// Prints nothing that matters.
    Acts(fn(&mut Shell, &Call)),
    Prints(fn(&mut Shell, &Call) -> String),
}

use Program::{Acts, Prints};

/// Names that start with `g` are Homebrew's for the GNU programs.
static PROGRAMS: &[(&str, Program)] = &[
    ("git", Prints(git::run)),
    ("cd pushd popd", Acts(builtins::change_dir)),
    ("echo printf", Prints(printing::echo)),
    ("export declare typeset local readonly unset", Prints(builtins::declare)),
    ("set shopt shift trap", Prints(builtins::configure)),
    ("read mapfile readarray", Acts(builtins::read)),
    ("eval source .", Prints(builtins::evaluate)),
    ("pwd dirname basename realpath readlink which date seq", Prints(printing::compute)),
    ("test [", Acts(|shell, call| shell.note_test(call.args))),
    ("printenv", Prints(printing::printenv)),
    ("ls", Prints(printing::list)),
    ("rm grm unlink rimraf del-cli del trash trash-put shred srm", Acts(files::remove)),
    ("mkdir touch truncate", Acts(files::create)),
    ("mktemp", Prints(files::mktemp)),
    ("tee sponge", Prints(files::tee)),
    ("dd gdd", Prints(files::dd)),
    ("chmod chown chgrp", Acts(files::change_modes)),
    ("mkfs mke2fs mkswap newfs wipefs blkdiscard", Acts(system::format)),
    ("crontab", Prints(system::crontab)),
    ("apply_patch applypatch", Acts(files::apply_patch)),
    ("cp gcp mv gmv ln gln install", Acts(transfers::copy)),
    ("rsync scp", Acts(transfers::sync)),
    ("tar gtar bsdtar zip", Prints(archives::pack)),
    ("unzip", Acts(archives::unzip)),
    ("gzip gunzip bzip2 xz zstd", Prints(encoders::compress)),
    ("openssl", Prints(encoders::openssl)),
    ("patch", Acts(git::patch)),
    ("find gfind", Prints(find::find)),
    ("fd fdfind", Prints(find::fd)),
    ("xargs gxargs parallel", Prints(xargs::run)),
    ("sh bash zsh dash ksh ash fish", Prints(interpreters::shell)),
    ("python py pypy node nodejs bun deno tsx ts-node ruby perl php", Prints(interpreters::script)),
    ("pwsh powershell cmd remove-item rd taskkill", Prints(windows::run)),
    ("curl wget http https xh", Prints(network::request)),
    ("nc ncat netcat socat telnet mail mailx sendmail mutt", Acts(network::stream)),
    ("kill pkill killall pgrep pidof ps", Prints(processes::run)),
    (databases::SQL_CLIENTS, Acts(databases::sql_client)),
    ("mongo mongosh", Acts(databases::mongo)),
    ("redis-cli valkey-cli keydb-cli", Prints(databases::redis)),
];

/// Programs whose mention makes a command that does not parse worth asking about.
const DESTRUCTIVE: &str = "rm rimraf shred truncate dd mkfs wipefs mv rsync chmod chown crontab kill \
    pkill killall shutdown reboot dropdb psql mysql sqlite3 mongosh redis-cli terraform tofu pulumi \
    kubectl helm aws gcloud gsutil az docker podman prisma wrangler heroku interlinked -delete --hard --force clean restore checkout stash";

pub fn destructive_name_in(text: &str) -> Option<String> {
    let mut words = text.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
    let known: Vec<&str> = DESTRUCTIVE.split(' ').collect();
    words.find(|word| known.contains(word)).map(Into::into)
}

/// Runs a program, and returns what it prints.
pub fn run(shell: &mut Shell, argv: &[&str], stdin: &str) -> String {
    let Some((program, args)) = argv.split_first() else { return String::new() };
    if !shell.note_command(argv, stdin) {
        return String::new();
    }
    if let Some(script) = program.contains('/').then(|| shell.written_to(program)).flatten() {
        return shell
            .nested(|shell| interpreters::executable(shell, program, &script, args, stdin));
    }
    let name = program_name(program);
    let call = Call { name: &name, args, stdin };
    if !holes::is_known(&name) {
        return run_unknown(shell, &call, program);
    }
    let tables = [wrappers::run, filters::run, catalog::run];
    if let Some(output) = tables.iter().find_map(|run| run(shell, &call)) {
        return output;
    }
    match PROGRAMS.iter().find(|(names, _)| is_listed(names, &name)) {
        Some((_, Prints(run))) => run(shell, &call),
        Some((_, Acts(run))) => {
            run(shell, &call);
            String::new()
        }
        None => call.unknown_output(shell),
    }
}

/// Runs a program for another one.
pub fn run_nested(shell: &mut Shell, argv: &[&str], stdin: &str) -> String {
    shell.nested(|shell| run(shell, argv, stdin))
}

/// `/usr/bin/python3.12` is `python`, `prisma@latest` is `prisma`, and `mkfs.ext4` is `mkfs`.
/// Case is dropped because macOS finds `RM`.
fn program_name(program: &str) -> String {
    let file = program.rsplit('/').next().unwrap_or(program).to_ascii_lowercase();
    let name = file.split('@').next().unwrap_or(&file);
    let name = name.strip_suffix(".exe").or(name.strip_suffix(".cmd")).unwrap_or(name);
    let family = ["python", "pypy", "mkfs", "newfs"].into_iter().find(|family| {
        let starts_variant = |c: char| c.is_ascii_digit() || c == '.' || c == '_';
        name.strip_prefix(family).is_some_and(|rest| rest.starts_with(starts_variant))
    });
    family.unwrap_or(name).to_owned()
}

fn run_unknown(shell: &mut Shell, call: &Call, program: &str) -> String {
    let choices = shell.choices(program);
    if choices != [program] {
        let run_choice = |choice: &String| {
            if !shell.skim(call.args.len()) {
                return String::new();
            }
            let argv: Vec<_> = choice.split_whitespace().chain(call.args.iter().copied()).collect();
            run_nested(shell, &argv, call.stdin)
        };
        return choices.iter().map(run_choice).collect();
    }
    if shell.has_origin(program, &Origin::Download) {
        shell.hazard(Hazard::RunDownload, &[program]);
    } else {
        shell.emit(Effect::RunUnknown { what: shell.quote(&[program]) });
    }
    call.unknown_output(shell)
}

impl<'a> Call<'a> {
    pub fn options(&self, syntax: Syntax) -> Options<'a> {
        Options::parse(self.args, syntax)
    }

    pub fn words(&self) -> Vec<&'a str> {
        [&[self.name], self.args].concat()
    }

    pub fn hazard(&self, shell: &mut Shell, hazard: Hazard) {
        shell.hazard(hazard, &self.words());
    }

    pub fn output(&self, shell: &mut Shell, origin: Origin) -> String {
        let shown = format!("$({})", shell.quote(&self.words()));
        shell.hole(&[&shown], origin)
    }

    /// For a program that we do not follow, which may also make a folder that it names.
    pub fn unknown_output(&self, shell: &mut Shell) -> String {
        let args = self.args.iter().take(16);
        args.clone().for_each(|arg| shell.may_make(arg));
        let mut inputs: Vec<_> = args.map(|arg| shell.absolute(arg)).collect();
        inputs.extend(shell.files_in(self.stdin).iter().take(16).map(ToString::to_string));
        self.output(shell, Origin::Processed(inputs))
    }

    /// What the program reads from `files`, where `-` or none at all means its input.
    pub fn input(&self, shell: &mut Shell, files: &[&str]) -> String {
        let read = |file: &&str| match *file {
            "-" | "/dev/stdin" | "/dev/fd/0" if shell.skim(self.stdin.len()) => {
                self.stdin.to_owned()
            }
            "/dev/null" => String::new(),
            file => shell.contents(file),
        };
        if files.is_empty() { self.stdin.to_owned() } else { files.iter().map(read).collect() }
    }
}
