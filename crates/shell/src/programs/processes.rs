//! Finding and killing processes. Picking them by a program's bare name takes other people's too.

use interlinked_model::Hazard;

use super::Call;
use crate::holes::{self, Origin};
use crate::machine::Shell;
use crate::options::{Options, Syntax};

pub fn run(shell: &mut Shell, call: &Call) -> String {
    // `-9` and `-KILL` are signals, not bundles of options.
    let is_signal = |arg: &str| {
        arg.strip_prefix('-').is_some_and(|name| {
            name.starts_with(|c: char| c.is_ascii_digit())
                || name.len() > 2 && name == name.to_ascii_uppercase()
        })
    };
    let args: Vec<_> = call.args.iter().copied().filter(|arg| !is_signal(arg)).collect();
    let options = Options::parse(
        &args,
        Syntax::Gnu("-s= -u= -U= -g= -G= -P= -t= -F= -d= --signal= --parent= --pidfile="),
    );
    let only_probes = call.args.first() == Some(&"-0") || options.value("-s --signal") == Some("0");
    let broad = match (call.name, options.operands.first()) {
        ("kill", _) => {
            let is_everyone = |pid: &&str| matches!(*pid, "-1" | "1");
            let pids = &call.args
                [usize::from(call.args.first().is_some_and(|first| first.starts_with('-')))..];
            let pids = if call.args.first() == Some(&"-s") {
                pids.get(1..).unwrap_or_default()
            } else {
                pids
            };
            pids.iter().any(|pid| {
                is_everyone(pid) || shell.has_origin(pid, &Origin::Processes { broad: true })
            })
        }
        ("ps", _) => !call.args.iter().any(|arg| matches!(*arg, "-p" | "--pid" | "--ppid")),
        ("killall" | "pidof", name) => name.is_some() || options.has("-u"),
        _ if options.has("-P --parent -F --pidfile -g") => false,
        (_, Some(pattern)) => {
            !options.has("-f --full") || options.has("-v --inverse") || is_broad(pattern)
        }
        (_, None) => options.has("-u -U -t -G"),
    };
    if !call.name.contains("kill") {
        return call.output(shell, Origin::Processes { broad });
    }
    if broad && !only_probes && !options.has("-l --help") {
        call.hazard(shell, Hazard::BroadKill);
    }
    String::new()
}

/// Whether a pattern for command lines says no more than a program's name.
pub fn is_broad(pattern: &str) -> bool {
    let pattern = holes::plain(pattern).replace(".*", " ").replace(".+", " ");
    pattern.replace(['^', '$', '[', ']', '(', ')', '\\'], "").split('|').map(str::trim).any(
        |choice| {
            let system = ["/usr/bin/", "/usr/local/bin/", "/bin/", "/opt/homebrew/bin/"];
            let name = system.iter().find_map(|dir| choice.strip_prefix(dir)).unwrap_or(choice);
            let is_script =
                name.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
            holes::is_known(name)
                && !name.trim_matches('/').contains([' ', '/', ':', '='])
                && !is_script
        },
    )
}
