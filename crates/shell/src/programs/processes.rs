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
            pids.iter().any(|pid| is_everyone(pid) || are_in(shell, pid))
        }
        ("ps", _) => !call.args.iter().any(|arg| matches!(*arg, "-p" | "--pid" | "--ppid")),
        ("killall" | "pidof", name) => name.is_some() || options.has("-u"),
        _ if options.has("-P --parent -F --pidfile -g") => false,
        (_, Some(pattern)) => {
            !options.has("-f --full")
                || options.has("-v --inverse")
                || !bare_names(pattern).is_empty()
        }
        (_, None) => options.has("-u -U -t -G"),
    };
    if !call.name.contains("kill") {
        let picks = call.name != "ps" && !options.has("-v --inverse");
        let names = options.operands.iter().filter(|_| picks).flat_map(|it| bare_names(it));
        let origin = if broad { Origin::Processes(names.collect()) } else { Origin::Unknown };
        return call.output(shell, origin);
    }
    if broad && !only_probes && !options.has("-l --help") {
        call.hazard(shell, Hazard::BroadKill);
    }
    String::new()
}

/// Whether `text` lists processes that were picked by no more than a program's name.
pub fn are_in(shell: &Shell, text: &str) -> bool {
    shell.holes.within(text).any(|hole| matches!(hole.origin, Origin::Processes(_)))
}

/// What a search for `patterns` leaves of the processes that were picked by `names`. Two different
/// words say as much as `pkill -f 'node.*vite'` does, unless one of them is the `user`.
pub fn narrow(names: &[String], patterns: &[&str], user: &str) -> Origin {
    const MAX_NAMES: usize = 16;
    let sought: Vec<_> = patterns.iter().flat_map(|it| bare_names(it)).take(MAX_NAMES).collect();
    let is_word = |name: &String| {
        let is_range = matches!(name.as_bytes(), [_, b'-', _]);
        name.starts_with(char::is_alphanumeric)
            && !name.contains(['*', '+', '?', '{'])
            && !is_range
            && !name.eq_ignore_ascii_case(user)
            && name != "root"
    };
    let overlaps = |new: &String| {
        names.iter().take(MAX_NAMES).any(|old| old.contains(new) || new.contains(old))
    };
    if sought.is_empty() {
        Origin::Unknown
    } else if !sought.iter().all(is_word) {
        Origin::Processes(names.to_vec())
    } else if names.is_empty() || sought.iter().any(overlaps) {
        Origin::Processes(sought)
    } else {
        Origin::Unknown
    }
}

/// The choices in a pattern for command lines that say no more than a program's name.
fn bare_names(pattern: &str) -> Vec<String> {
    const SYSTEM: [&str; 4] = ["/usr/bin/", "/usr/local/bin/", "/bin/", "/opt/homebrew/bin/"];
    let pattern = holes::plain(pattern).replace(".*", " ").replace(".+", " ");
    let pattern = pattern.replace(['^', '$', '[', ']', '(', ')', '\\'], "");
    let bare = |choice: &str| {
        let name = SYSTEM.iter().find_map(|dir| choice.strip_prefix(dir)).unwrap_or(choice);
        let is_script =
            name.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
        let name = name.trim_matches('/');
        (holes::is_known(name) && !name.contains([' ', '/', ':', '=']) && !is_script)
            .then(|| name.to_ascii_lowercase())
    };
    pattern.split('|').map(str::trim).filter_map(bare).collect()
}
