//! Programs that format disks or replace the crontab.

use interlinked_model::{Extent, Hazard};

use super::Call;
use crate::holes;
use crate::machine::Shell;
use crate::options::Syntax;

/// Formatting replaces what it is given, be that a disk or an image file.
pub fn format(shell: &mut Shell, call: &Call) {
    let options = call.options(Syntax::Gnu("-t= -L= -b= -U= -E= -O= -m= --type="));
    let only_looks = call.name == "wipefs"
        && (!options.has("-a --all -o --offset") || options.has("-n --no-act"));
    let disk = options
        .operands
        .iter()
        .find(|operand| operand.starts_with("/dev/") || !holes::is_known(operand));
    match (disk, options.operands.first()) {
        _ if only_looks => {}
        (Some(_), _) => call.hazard(shell, Hazard::WipeDisk),
        (None, Some(image)) => shell.write(image, Extent::Whole, ""),
        (None, None) => {}
    }
}

/// Installing a table replaces the old one, unless it was made from it.
pub fn crontab(shell: &mut Shell, call: &Call) -> String {
    let options = call.options(Syntax::Gnu("-u="));
    let current = "/var/spool/cron/crontab";
    if options.has("-l") {
        return shell.contents(current);
    }
    let table = call.input(shell, &options.operands);
    let is_fed = !options.operands.is_empty() || !table.is_empty();
    if options.has("-r") || is_fed && !shell.derives_from(&table, current) {
        call.hazard(shell, Hazard::ClearCrontab);
    }
    String::new()
}
