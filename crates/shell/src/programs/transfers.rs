//! Programs that copy, move and link.

use interlinked_model::{Effect, Extent, Placement, Transfer, TransferKind};

use super::Call;
use crate::holes::{self, STAR};
use crate::machine::{Place, Shell};
use crate::options::Syntax;

const COPY: &str = "-t= -S= -m= -o= -g= --target-directory= --no-target-directory --suffix= \
    --no-clobber --interactive --backup=? --force --update=? --mode= --owner= --group=";
const RSYNC: &str = "-e= -f= -T= --rsh= --filter= --exclude= --include= --exclude-from= \
    --include-from= --files-from= --chmod= --chown= --port= --timeout= --bwlimit= --rsync-path= \
    --backup-dir= --link-dest= --log-file= --password-file= --max-size= --min-size=";
const SCP: &str = "-c= -F= -i= -J= -l= -o= -P= -S=";

pub fn copy(shell: &mut Shell, call: &Call) {
    let options = call.options(Syntax::Gnu(COPY));
    let kind = match call.name.trim_start_matches('g') {
        "mv" => TransferKind::Move,
        "ln" => TransferKind::Link,
        _ => TransferKind::Copy,
    };
    let (sources, to, placement) =
        match (options.value("-t --target-directory"), options.operands.split_last()) {
            _ if call.name == "install" && options.has("-d") => return,
            (Some(dir), _) => (&options.operands[..], dir, Placement::Into),
            (None, Some((to, sources))) if options.has("-T --no-target-directory") => {
                (sources, *to, Placement::Onto)
            }
            (None, Some((to, [source]))) if !to.ends_with('/') => {
                (std::slice::from_ref(source), *to, Placement::Auto)
            }
            (None, Some((to, sources))) => (sources, *to, Placement::Into),
            (None, None) => return,
        };
    let spares = options.has("-n --no-clobber -b --backup") && kind != TransferKind::Link
        || options.has("-i --interactive") && !options.has("-f --force");
    let replaces = !spares && (kind != TransferKind::Link || options.has("-f --force"));
    for source in sources {
        // A relative symlink starts from the folder that it is in.
        let beside = to.rsplit_once('/').filter(|_| options.has("-s") && !source.starts_with('/'));
        let source = beside.map_or((*source).to_owned(), |(dir, _)| format!("{dir}/{source}"));
        transfer(shell, kind, (&source, to), placement, replaces);
    }
}

pub fn rename(shell: &mut Shell, from: &str, to: &str) {
    transfer(shell, TransferKind::Move, (from, to), Placement::Onto, true);
}

pub fn transfer(
    shell: &mut Shell,
    kind: TransferKind,
    (from, to): (&str, &str),
    placement: Placement,
    replaces: bool,
) {
    transfer_except(shell, kind, (from, to), placement, replaces, &[]);
}

fn transfer_except(
    shell: &mut Shell,
    kind: TransferKind,
    (from, to): (&str, &str),
    placement: Placement,
    replaces: bool,
    excluded: &[String],
) {
    let replaces = !shell.fills_absent(to) && replaces;
    shell.may_make(to);
    if let Some(text) = shell.written_to(from).filter(|_| placement != Placement::Into) {
        // `sed … file > tmp && mv tmp file` is an edit.
        if shell.derives_from(&text, to) {
            return shell.write(to, Extent::Part, &text);
        }
        shell.remember(to, text);
    }
    // `dir/.` is what the folder holds, which lands in the destination itself.
    let (from, placement) = match from.strip_suffix("/.").or((from == ".").then_some(".")) {
        Some(dir) => (dir, Placement::Onto),
        None => (from, placement),
    };
    let destinations = shell.targets(to);
    for from in shell.targets(from) {
        for to in destinations.iter().cloned() {
            if !shell.spend(1) {
                return;
            }
            shell.emit(Effect::Transfer(Transfer {
                kind,
                from: from.clone(),
                to,
                placement,
                replaces,
                excluded: excluded.to_vec(),
            }));
        }
    }
}

/// rsync and scp, either end of which may be `host:path`.
pub fn sync(shell: &mut Shell, call: &Call) {
    let options = call.options(Syntax::Gnu(if call.name == "scp" { SCP } else { RSYNC }));
    let Some((to, sources)) = options.operands.split_last() else { return };
    if options.has("-n --dry-run --list-only") {
        return;
    }
    let mirrors = call.args.iter().any(|arg| arg.starts_with("--delete") || *arg == "--del");
    if let Some((host, path)) = remote(to) {
        let local: Vec<_> =
            sources.iter().copied().filter(|source| remote(source).is_none()).collect();
        let sent = call.input(shell, &local);
        shell.send(&sent);
        if mirrors {
            let place = Place::Remote(shell.quote(&[host]));
            shell.elsewhere(place, |shell| {
                shell.delete(&format!("{}/{STAR}", if path.is_empty() { "~" } else { path }), true);
                String::new()
            });
        }
        return;
    }
    let kind = match mirrors {
        true => TransferKind::Mirror,
        false if options.has("--remove-source-files") => TransferKind::Move,
        false => TransferKind::Copy,
    };
    let replaces = !options.has("--ignore-existing -b --backup");
    let mut excluded: Vec<_> = options.values("--exclude").into_iter().map(holes::plain).collect();
    excluded.retain(|_| !options.has("--delete-excluded --include"));
    for source in sources {
        let (fetched, path) = remote(source).map_or((false, *source), |(_, path)| (true, path));
        let name = path.rsplit('/').next().unwrap_or(path);
        let placement = match sources.len() {
            _ if name.is_empty() && call.name == "rsync" => Placement::Onto,
            1 if !to.ends_with('/') => Placement::Auto,
            _ => Placement::Into,
        };
        let from = if fetched { format!("{}/{name}", holes::UNKNOWN) } else { path.into() };
        transfer_except(shell, kind, (&from, to), placement, replaces, &excluded);
    }
}

/// A file that is fetched from a bucket or a container, of which we know only the name.
pub fn fetch(shell: &mut Shell, source: &str, to: &str) {
    let name = source.rsplit(['/', ':']).next().unwrap_or(source);
    let from = format!("{}/{name}", holes::UNKNOWN);
    transfer(shell, TransferKind::Copy, (&from, to), Placement::Auto, true);
}

fn remote(operand: &str) -> Option<(&str, &str)> {
    operand.split_once(':').filter(|(host, _)| !host.contains('/'))
}
