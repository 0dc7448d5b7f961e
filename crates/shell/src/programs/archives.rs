//! Packing and unpacking. What unpacking replaces is in the archive, which we do not read, so only
//! the folder is judged.

use interlinked_model::Extent;

use super::{Call, run_nested};
use crate::holes::{Origin, UNKNOWN};
use crate::machine::Shell;
use crate::options::{Options, Syntax};

pub fn pack(shell: &mut Shell, call: &Call) -> String {
    if call.name == "zip" {
        let args: Vec<_> = call.args.iter().copied().take_while(|arg| *arg != "-x").collect();
        let options = Options::parse(&args, Syntax::Gnu("-P= -b="));
        let Some((archive, files)) = options.split_first() else { return String::new() };
        return archive_of(
            shell,
            call,
            files,
            Some(archive),
            Extent::Part,
            options.has("-m --move"),
        );
    }
    // The first argument may be options without their dash, as in `tar czf`.
    let first =
        call.args.first().map(|first| format!("-{}", first.strip_prefix('-').unwrap_or(first)));
    let args: Vec<_> =
        first.as_deref().into_iter().chain(call.args.iter().skip(1).copied()).collect();
    let options = Options::parse(
        &args,
        Syntax::Gnu("-f= -C= -T= -X= --file= --directory= --exclude= --create"),
    );
    let dir = options.value("-C --directory").unwrap_or(".");
    if options.has("-x --extract") && !options.has("-O --to-stdout") {
        unpack_into(shell, dir);
        if dir == "." && shell.has_origin(call.stdin, &Origin::Committed) {
            run_nested(shell, &["git", "checkout", "HEAD", "--", "."], "");
        }
    }
    if !options.has("-c --create") {
        return call.unknown_output(shell);
    }
    let in_dir =
        |file: &&str| if file.starts_with('/') { (*file).into() } else { format!("{dir}/{file}") };
    let files: Vec<String> = options.operands.iter().map(in_dir).collect();
    let files: Vec<&str> = files.iter().map(String::as_str).collect();
    archive_of(
        shell,
        call,
        &files,
        options.value("-f --file"),
        Extent::Whole,
        options.has("--remove-files"),
    )
}

pub fn unzip(shell: &mut Shell, call: &Call) {
    let options = call.options(Syntax::Gnu("-d= -P="));
    if !options.has("-l -p -t -v -Z") {
        unpack_into(shell, options.value("-d").unwrap_or("."));
    }
    call.unknown_output(shell);
}

fn unpack_into(shell: &mut Shell, dir: &str) {
    shell.write(&format!("{dir}/{UNKNOWN}"), Extent::Part, "");
}

fn archive_of(
    shell: &mut Shell,
    call: &Call,
    files: &[&str],
    archive: Option<&str>,
    extent: Extent,
    removes: bool,
) -> String {
    let contents = call.input(shell, files);
    let packed = shell.derived(&contents);
    for file in files.iter().filter(|_| removes) {
        shell.delete(file, true);
    }
    let Some(archive) = archive.filter(|archive| *archive != "-") else { return packed };
    shell.write(archive, extent, &packed);
    String::new()
}
