//! Shells and language runtimes, when their code is in the command.
//!
//! A script that is already on disk is not read: it is the project's, like any program.

use interlinked_model::{Effect, Extent, Hazard};

use super::{Call, run_nested};
use crate::holes::{self, Origin};
use crate::inline::{self, Language};
use crate::machine::Shell;
use crate::options::{Options, Syntax};

pub fn shell(shell: &mut Shell, call: &Call) -> String {
    let args: Vec<_> = call.args.iter().map(|arg| if *arg == "+o" { "-o" } else { arg }).collect();
    let options = Options::parse(&args, Syntax::Leading("-o= -O= --rcfile= --init-file="));
    let (code, arguments, stdin) = match options.split_first() {
        _ if options.has("-n --version --help") => return String::new(),
        Some((code, rest)) if options.has("-c") => {
            (code.to_owned(), rest.get(1..).unwrap_or_default(), call.stdin)
        }
        Some((file, rest)) if !options.has("-s") && file != "-" => {
            (call.input(shell, &[file]), rest, call.stdin)
        }
        _ => (call.stdin.to_owned(), &options.operands[..], ""),
    };
    if refuses_download(shell, &code) {
        return String::new();
    }
    if matches!(shell.holes.only(&code).map(|hole| &hole.origin), Some(Origin::Contents(_))) {
        return call.unknown_output(shell);
    }
    shell.nested(|shell| shell.run_process(&code, arguments, stdin))
}

/// Notes code that is nothing but a download, and says whether it was.
pub fn refuses_download(shell: &mut Shell, code: &str) -> bool {
    let first = code.trim_start().chars().next().and_then(|c| shell.holes.get(c));
    let Some(hole) = first.filter(|hole| hole.origin == Origin::Download) else { return false };
    shell.emit(Effect::hazard(Hazard::RunDownload, hole.shown.clone()));
    true
}

/// A file that this command wrote, run by its path.
pub fn executable(
    shell: &mut Shell,
    path: &str,
    script: &str,
    args: &[&str],
    stdin: &str,
) -> String {
    let shebang = script.strip_prefix("#!").and_then(|line| line.lines().next()).unwrap_or("sh");
    let argv: Vec<_> =
        shebang.split_whitespace().chain([path]).chain(args.iter().copied()).collect();
    run_nested(shell, &argv, stdin)
}

pub fn script(shell: &mut Shell, call: &Call) -> String {
    let (language, known, inline) = match call.name {
        "python" | "py" | "pypy" => (Language::Python, "-c= -m= -W= -X=", "-c"),
        "ruby" | "perl" => (Language::Other, "-e= -E= -i=? -I= -M=? -r= -F=? -0=?", "-e -E"),
        "php" => (Language::Other, "-r= -d=", "-r"),
        _ => (
            Language::JavaScript,
            "-e= -r= --eval= --require= --import= --input-type= --env-file=",
            "-e --eval",
        ),
    };
    // Everything after Python's `-m module` is the module's.
    if let Some(at) =
        call.args.iter().position(|arg| *arg == "-m").filter(|_| language == Language::Python)
        && call.args[..at].iter().all(|arg| arg.starts_with('-'))
    {
        return match &call.args[at + 1..] {
            ["json.tool" | "base64", rest @ ..] => {
                run_nested(shell, &[&["nl"], rest].concat(), call.stdin)
            }
            module => run_nested(shell, module, call.stdin),
        };
    }
    let options = call.options(Syntax::Leading(known));
    if options.has("-i") && language == Language::Other {
        options.operands.iter().for_each(|file| shell.write(file, Extent::Part, ""));
    }
    let prints = language == Language::JavaScript && options.has("-p --print");
    let code = match (options.values(inline).join("\n"), &options.operands[..]) {
        (code, _) if !code.is_empty() => code,
        (_, ["eval", code, ..]) if call.name == "deno" => (*code).into(),
        (_, [code, ..]) if prints => (*code).into(),
        (_, ["run", rest @ ..]) if matches!(call.name, "deno" | "bun") => {
            return script(shell, &Call { args: rest, name: "node", ..*call });
        }
        (_, [file, ..]) if file.starts_with("https://") || file.starts_with("http://") => {
            call.output(shell, Origin::Download)
        }
        (_, [] | ["-" | "/dev/stdin", ..]) => call.stdin.into(),
        (_, argv @ [file, ..]) => match shell.written_to(file) {
            Some(code) => code,
            // `python manage.py flush` and `php artisan db:wipe` are in the catalog by those names.
            None => return run_nested(shell, argv, call.stdin),
        },
    };
    if refuses_download(shell, &code) {
        return String::new();
    }
    let is_filter = language == Language::Other && options.has("-n -p") && !options.has("-i");
    let input = call.input(shell, if is_filter { &options.operands } else { &[] });
    let code = if prints { format!("console.log({code})") } else { code };
    // The code itself, or its file, comes before the arguments.
    let given_inline = options.value(inline).map(|_| "-");
    let argv: Vec<_> = given_inline.into_iter().chain(options.operands.iter().copied()).collect();
    let output = shell.nested(|shell| {
        shell.subshell(|shell| inline::run(shell, language, &holes::plain(&code), &input, &argv))
    });
    output + &shell.derived(if is_filter { &input } else { "" })
}

pub fn awk(shell: &mut Shell, program: &str) {
    if program.contains("system") {
        shell.nested(|shell| inline::run(shell, Language::Other, program, "", &[]));
    }
}
